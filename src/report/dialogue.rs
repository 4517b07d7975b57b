//! Who said what to whom, in order.

use exec::{Speaker, Transcript};

use super::page::{Page, Tone};

pub fn show(page: &mut Page, transcript: &Transcript) {
    if !transcript.turns.is_empty() {
        page.line(Tone::Dim, "  dialogue:");
    }
    for (index, turn) in transcript.turns.iter().enumerate() {
        if index == transcript.gap_at && transcript.left_out > 0 {
            page.line(
                Tone::Dim,
                format!("          ┆ {} left out", text::count(transcript.left_out, "line")),
            );
        }
        let (tone, speaker) = match turn.speaker {
            Speaker::Referee => (Tone::Dim, "referee"),
            Speaker::Driver => (Tone::Strong, " driver"),
        };
        page.put(tone, format!("  {speaker}")).put(Tone::Dim, " │ ");
        match turn.text.strip_suffix('\n') {
            Some(line) => page.line(Tone::Plain, line),
            None => page.plain(&turn.text).line(Tone::Dim, " (no line break)"),
        }
    }
}
