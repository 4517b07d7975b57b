//! A [`Page`] as the web pages set it.

use serde::Serialize;

use crate::report::page::{Layout, Page, Tone};

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Blocks(pub Vec<Block>);

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Block {
    pub layout: Layout,
    pub spans: Vec<(Tone, String)>,
}

impl Blocks {
    pub fn of(write: impl FnOnce(&mut Page)) -> Self {
        let mut page = Page::for_web();
        write(&mut page);
        Self(page.blocks().into_iter().map(|(layout, spans)| Block::new(layout, spans)).collect())
    }
}

impl Block {
    fn new(layout: Layout, spans: &[(Tone, String)]) -> Self {
        let mut split = Vec::new();
        for (tone, text) in spans {
            split.extend(directional_runs(text).into_iter().map(|run| (*tone, run.to_owned())));
        }
        Self { layout, spans: split }
    }

    pub fn line_count(&self) -> usize {
        self.spans.iter().map(|(_, text)| text.matches('\n').count()).sum()
    }
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefe}')
        || matches!(c, '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
}

/// Cuts out each phrase of Hebrew, Arabic and the like. The style sheet isolates every span, so the
/// phrase cannot draw the commas and numbers beside it into its own direction.
fn directional_runs(mut text: &str) -> Vec<&str> {
    let mut runs = Vec::new();
    while let Some(start) = text.find(is_right_to_left) {
        let (before, rest) = text.split_at(start);
        let end = rest.find(|c| !is_right_to_left(c) && c != ' ').unwrap_or(rest.len());
        let phrase = rest[..end].trim_end();
        runs.extend([before, phrase]);
        text = &rest[phrase.len()..];
    }
    runs.push(text);
    runs
}
