//! Comparison as lines, as tokens or as bytes.

use compare::json::{Digest, Place, Rules};
use compare::plain::{self, Explained, Mode};
use games::Game;

use super::{Comparison, Decision, Explanation};
use crate::suite::Document;

pub struct TextComparison {
    pub mode: Mode,
    pub rules: Rules,
}

impl Comparison for TextComparison {
    fn decide(&self, expected: &Document, actual: &Document) -> Decision {
        let is_equal = plain::equal(self.mode, &self.rules, expected.bytes(), actual.bytes());
        if is_equal { Decision::Right } else { Decision::Differs }
    }

    fn explain(&self, _: Option<&dyn Game>, expected: &Document, actual: &Document) -> Explanation {
        let Explained { summary, help, line, diff } =
            plain::diff(self.mode, &self.rules, expected.bytes(), actual.bytes());
        let place = line.map(|line| start_of_line(&expected.text(), line));
        Explanation { summary, help, place, text_diff: Some(diff), ..Explanation::default() }
    }

    fn digest(&self, replies: &Document) -> Digest {
        plain::digest(self.mode, replies.bytes())
    }
}

fn start_of_line(text: &str, line: usize) -> Place {
    let start = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    Place::of(text, start..start)
}
