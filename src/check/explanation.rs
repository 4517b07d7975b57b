//! Says how wrong replies differ from the right ones. No verdict rests on it.

use std::cmp::Reverse;

use compare::json::{self, Change, Place, Rules, Step, Value};
use compare::plain::TextDiff;
use games::Game;

use crate::outcome::{Difference, Drawing};
use crate::report::boards;
use crate::suite::Document;

#[derive(Default)]
pub struct Explanation {
    /// One line. Empty if there is no difference.
    pub summary: String,
    pub help: String,
    pub differences: Box<[Difference]>,
    pub more: usize,
    pub drawing: Option<Drawing>,
    /// The first difference's reply, from 0, and its path.
    pub first: Option<(usize, Vec<Step>)>,
    pub text_diff: Option<TextDiff>,
    /// Where in the expected document the first difference is.
    pub place: Option<Place>,
}

impl Explanation {
    pub fn of(
        rules: &Rules,
        game: Option<&dyn Game>,
        document: &Document,
        actual: &[Value],
    ) -> Self {
        let expected = &document.values;
        let (found, total) = json::diff(rules, expected, actual);
        let differences: Box<[Difference]> = found.iter().map(Difference::of).collect();
        let Some(first) = differences.first() else { return Self::default() };
        let summary = if expected.len() == actual.len() {
            format!("{}: {}", first.place(), first.change())
        } else {
            format!("expected {}, got {}", text::count(expected.len(), "reply"), actual.len())
        };
        Self {
            summary,
            help: found.iter().find_map(quoting_hint).unwrap_or_default(),
            more: total - differences.len(),
            differences,
            drawing: game.and_then(|game| first_drawing(game, &found, expected, actual)),
            text_diff: None,
            place: Some(json::locate(&document.text(), found[0].reply - 1, &found[0].path, false)),
            first: Some((found[0].reply - 1, found[0].path.clone())),
        }
    }

    /// Smaller for fewer differences, and then for a deeper first one.
    pub fn distance(&self) -> (usize, Reverse<usize>) {
        let depth = self.first.as_ref().map_or(0, |(_, path)| path.len());
        (self.differences.len() + self.more, Reverse(depth))
    }

    /// Where in the actual document the first difference is.
    pub fn place_in(&self, actual: &Document) -> Option<Place> {
        let (reply, path) = self.first.as_ref()?;
        Some(json::locate(&actual.text(), *reply, path, false))
    }
}

/// The first wrong reply that is a board, beside the right one.
fn first_drawing(
    game: &dyn Game,
    found: &[json::Mismatch],
    expected: &[Value],
    actual: &[Value],
) -> Option<Drawing> {
    // With a reply missing or extra, the boards at one index do not belong together.
    if found.iter().any(|found| found.path.is_empty() && found.change() != Change::Changed) {
        return None;
    }
    let mut wrong_replies: Vec<usize> = found.iter().map(|found| found.reply).collect();
    wrong_replies.dedup();
    wrong_replies.into_iter().find_map(|reply| {
        let right = game.draw(expected.get(reply - 1)?)?;
        let wrong = game.draw(actual.get(reply - 1)?)?;
        boards::compared(reply, &right, &wrong)
    })
}

fn quoting_hint(found: &json::Mismatch) -> Option<String> {
    let (expected, actual) = found.expected.zip(found.actual)?;
    let right = expected.brief(30);
    let wrong = actual.brief(30);
    if is_quoted_form(actual, expected) {
        Some(format!("{wrong} is a string; drop the quotes and write {right}"))
    } else if is_quoted_form(expected, actual) {
        Some(format!("{right} is a string and {wrong} is not; check which one the protocol wants"))
    } else {
        None
    }
}

/// Whether `string` is `value` in quotes, as `"6"` is 6 and `"True"` is true.
fn is_quoted_form(string: &Value, value: &Value) -> bool {
    let (Some(text), None) = (string.as_str(), value.as_str()) else { return false };
    let reads_as_value =
        |text: &str| json::parse(text).is_ok_and(|inner| inner == std::slice::from_ref(value));
    reads_as_value(text) || reads_as_value(&text.to_lowercase())
}
