//! Comparison as lines, as tokens or as bytes.

use std::borrow::Cow;
use std::str::Utf8Chunk;

use compare::json::{Digest, Place, Rules};
use compare::plain::{self, Explained, Mode};
use games::Game;

use super::{Comparison, Decision, Explanation};
use crate::suite::Document;

pub struct TextComparison {
    pub mode: Mode,
    pub rules: Rules,
    pub ignores_case: bool,
}

impl TextComparison {
    fn bytes_of<'a>(&self, document: &'a Document) -> Cow<'a, [u8]> {
        if !self.ignores_case {
            return document.bytes().into();
        }
        let lower =
            |chunk: Utf8Chunk| [chunk.valid().to_lowercase().as_bytes(), chunk.invalid()].concat();
        document.bytes().utf8_chunks().flat_map(lower).collect()
    }
}

impl Comparison for TextComparison {
    fn decide(&self, expected: &Document, actual: &Document) -> Decision {
        let is_equal =
            plain::equal(self.mode, &self.rules, &self.bytes_of(expected), &self.bytes_of(actual));
        if is_equal { Decision::Right } else { Decision::Differs }
    }

    fn explain(&self, _: Option<&dyn Game>, expected: &Document, actual: &Document) -> Explanation {
        let Explained { summary, help, line, diff } =
            plain::diff(self.mode, &self.rules, &self.bytes_of(expected), &self.bytes_of(actual));
        let help = if help.is_empty() && self.ignores_case {
            "both sides are shown in lower case".into()
        } else {
            help
        };
        let place = line.map(|line| start_of_line(&expected.text(), line));
        Explanation { summary, help, place, text_diff: Some(diff), ..Explanation::default() }
    }

    fn digest(&self, replies: &Document) -> Digest {
        plain::digest(self.mode, &self.bytes_of(replies))
    }
}

fn start_of_line(text: &str, line: usize) -> Place {
    let start = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    Place::of(text, start..start)
}
