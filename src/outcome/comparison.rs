//! How two streams of replies differ, in a bounded form that can be stored.

use compare::json::{self, Change, Value, Verbatim};
use serde::{Deserialize, Serialize};

use super::is_default;

/// A longer value is stored as a string that holds its start.
const LONGEST_VALUE: usize = 1024;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub reply: usize,
    pub path: String,
    pub kind: Change,
    pub expected: Verbatim,
    pub actual: Verbatim,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shortened: bool,
    #[serde(default)]
    pub shown: Shown,
}

/// A difference as text for people.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shown {
    pub place: String,
    pub expected: String,
    pub actual: String,
    pub before: String,
    pub after: String,
}

impl Shown {
    fn of(found: &json::Mismatch) -> Self {
        let [expected, actual] = found.shown();
        let [before, after] = found.context.clone();
        Self { place: found.place(), expected, actual, before, after }
    }
}

/// The value to store, and whether it had to be cut.
fn bounded(value: Option<&Value>) -> (Verbatim, bool) {
    let value = value.unwrap_or(&Value::Null);
    let brief = value.brief(LONGEST_VALUE);
    if brief.ends_with('…') {
        (Verbatim::from(&Value::from(&*brief)), true)
    } else {
        (Verbatim::from(value), false)
    }
}

impl Difference {
    pub fn of(found: &json::Mismatch) -> Self {
        let (expected, expected_is_cut) = bounded(found.expected);
        let (actual, actual_is_cut) = bounded(found.actual);
        Self {
            reply: found.reply,
            path: json::pointer(&found.path),
            kind: found.change(),
            expected,
            actual,
            shortened: expected_is_cut || actual_is_cut,
            shown: Shown::of(found),
        }
    }

    /// "reply 1, .black\[10\]".
    pub fn place(&self) -> String {
        let comma = if self.shown.place.is_empty() { "" } else { ", " };
        format!("reply {}{comma}{}", self.reply, self.shown.place)
    }

    /// "expected 5, got 6".
    pub fn change(&self) -> String {
        self.change_from("expected")
    }

    /// With another word than "expected".
    pub fn change_from(&self, word: &str) -> String {
        let Shown { expected, actual, .. } = &self.shown;
        match self.kind {
            Change::Changed => format!("{word} {expected}, got {actual}"),
            Change::Missing => format!("missing {expected}"),
            Change::Extra => format!("extra {actual}"),
        }
    }
}

/// Two boards line by line, with a `*` after each cell that differs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    pub reply: usize,
    pub legend: String,
    pub expected: Vec<String>,
    pub actual: Vec<String>,
}
