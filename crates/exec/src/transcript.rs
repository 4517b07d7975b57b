//! Who said what in a dialogue, in the order in which it was relayed.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

const FIRST_LINES: usize = 10;
const LAST_LINES: usize = 30;
const LINE_CHARACTERS: usize = 200;
/// Enough for one character more than is shown, so that a clipped line is marked as one.
const LINE_BYTES: usize = 4 * (LINE_CHARACTERS + 1);
const LONGEST_REPLAY: usize = 1 << 20;

/// The first and the last lines of a dialogue. It is part of the stored format of reports.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    pub turns: Vec<Turn>,
    /// How many lines are missing.
    pub left_out: usize,
    /// The index in `turns` of the first line after those, or 0 if none is missing.
    pub gap_at: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub speaker: Speaker,
    /// One line, clipped. It has no "\n" if it was unfinished when the other side spoke, or at the
    /// end.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Referee,
    Driver,
}

#[derive(Default)]
pub(super) struct Recorder {
    first: Vec<HeardLine>,
    last: VecDeque<HeardLine>,
    left_out: usize,
    from_referee: Vec<u8>,
}

struct HeardLine {
    speaker: Speaker,
    start: Vec<u8>,
    is_finished: bool,
}

impl Recorder {
    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        if speaker == Speaker::Referee && self.from_referee.len() <= LONGEST_REPLAY {
            self.from_referee.extend_from_slice(bytes);
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            let mut line = self.line_to_extend(speaker);
            let room = LINE_BYTES - line.start.len();
            line.start.extend_from_slice(&text[..text.len().min(room)]);
            line.is_finished = text.len() < piece.len();
            self.last.push_back(line);
        }
    }

    /// All that the referee said, unless that was too much to keep.
    pub fn take_replay(&mut self) -> Option<Vec<u8>> {
        Some(std::mem::take(&mut self.from_referee)).filter(|said| said.len() <= LONGEST_REPLAY)
    }

    pub fn last_speaker(&self) -> Option<Speaker> {
        self.last.back().map(|line| line.speaker)
    }

    /// Takes out the speaker's unfinished line, or makes room for a new one.
    fn line_to_extend(&mut self, speaker: Speaker) -> HeardLine {
        if self.last.back().is_some_and(|line| line.speaker == speaker && !line.is_finished)
            && let Some(line) = self.last.pop_back()
        {
            return line;
        }
        let mut start = Vec::new();
        if self.first.len() < FIRST_LINES {
            self.first.extend(self.last.pop_front());
        } else if self.last.len() == LAST_LINES
            && let Some(oldest) = self.last.pop_front()
        {
            self.left_out += 1;
            // A flood of short lines would otherwise allocate for each.
            start = oldest.start;
            start.clear();
        }
        HeardLine { speaker, start, is_finished: false }
    }

    pub fn finish(self) -> Transcript {
        let gap_at = if self.left_out > 0 { self.first.len() } else { 0 };
        let turns = self.first.into_iter().chain(self.last).map(HeardLine::into_turn).collect();
        Transcript { turns, left_out: self.left_out, gap_at }
    }
}

impl HeardLine {
    fn into_turn(self) -> Turn {
        let mut text = text::clip(&String::from_utf8_lossy(&self.start), LINE_CHARACTERS);
        if self.is_finished {
            text.push('\n');
        }
        Turn { speaker: self.speaker, text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_join_until_the_other_side_speaks() {
        let mut recorder = Recorder::default();
        recorder.record(Speaker::Referee, b"caf\xc3");
        recorder.record(Speaker::Referee, b"\xa9\n> ");
        recorder.record(Speaker::Driver, b"1\n");
        let stored = r#"{"turns":[{"speaker":"referee","text":"café\n"},{"speaker":"referee","text":"> "},{"speaker":"driver","text":"1\n"}],"left_out":0,"gap_at":0}"#;
        assert_eq!(serde_json::to_string(&recorder.finish()).unwrap(), stored);
    }

    #[test]
    fn the_middle_of_a_long_dialogue_is_counted() {
        let mut recorder = Recorder::default();
        for number in 1..=100 {
            recorder.record(Speaker::Driver, format!("{number}\n").as_bytes());
        }
        let Transcript { turns, left_out, gap_at } = recorder.finish();
        assert_eq!((turns.len(), left_out, gap_at), (40, 60, 10));
        assert_eq!([&turns[9].text, &turns[10].text, &turns[39].text], ["10\n", "71\n", "100\n"]);
    }

    #[test]
    fn a_replay_is_all_that_the_referee_said_or_nothing() {
        let mut recorder = Recorder::default();
        recorder.record(Speaker::Referee, b"a\n");
        recorder.record(Speaker::Driver, b"b\n");
        recorder.record(Speaker::Referee, b"c");
        assert_eq!(recorder.take_replay().unwrap(), b"a\nc");
        recorder.record(Speaker::Referee, &vec![b'x'; LONGEST_REPLAY + 1]);
        assert_eq!(recorder.take_replay(), None);
    }

    #[test]
    fn a_clipped_line_keeps_its_end_of_line() {
        let mut recorder = Recorder::default();
        recorder.record(Speaker::Driver, &[b'x'; 5000]);
        recorder.record(Speaker::Driver, b"x\n");
        let text = &recorder.finish().turns[0].text;
        assert!(text.len() < 210 && text.ends_with("…\n"), "{text}");
    }
}
