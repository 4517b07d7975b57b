//! How two streams of replies differ, in a bounded form that can be stored.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::is_default;
use crate::json::{self, Change, Value};

/// A longer value is stored as a string that holds its start.
const LONGEST_VALUE: usize = 1024;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub reply: usize,
    pub path: String,
    pub kind: Change,
    pub expected: Box<RawValue>,
    pub actual: Box<RawValue>,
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

impl Difference {
    pub fn of(found: &json::Difference) -> Self {
        let mut shortened = false;
        let [expected, actual] = [found.expected, found.actual].map(|value| {
            let brief = value.unwrap_or(&Value::Null).brief(LONGEST_VALUE);
            let is_cut = brief.ends_with('…');
            shortened |= is_cut;
            let json = if is_cut { Value::from(&*brief).to_string() } else { brief };
            RawValue::from_string(json).expect("a value prints as JSON")
        });
        let ([was, is], [before, after]) = (found.shown(), found.context.clone());
        let shown = Shown { place: found.place(), expected: was, actual: is, before, after };
        Self {
            reply: found.reply,
            path: json::pointer(&found.path),
            kind: found.change(),
            expected,
            actual,
            shortened,
            shown,
        }
    }

    /// "reply 1, .black\[10\]".
    pub fn place(&self) -> String {
        let comma = if self.shown.place.is_empty() { "" } else { ", " };
        format!("reply {}{comma}{}", self.reply, self.shown.place)
    }

    /// "expected 5, got 6".
    pub fn change(&self) -> String {
        let Shown { expected, actual, .. } = &self.shown;
        match self.kind {
            Change::Changed => format!("expected {expected}, got {actual}"),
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
