//! Where in a text a value or a mistake is, and the line to show for it.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Step;
use crate::text;

/// A line of a file, cut in three around the culprit and bounded in length.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub before: String,
    pub culprit: String,
    pub after: String,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub excerpt: Excerpt,
}

impl Place {
    pub fn of(text: &str, span: Range<usize>) -> Self {
        let (before, rest) = text.split_at(span.start);
        // Lone carriage returns end lines too, as editors show them.
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let rest = rest.split(['\n', '\r']).next().unwrap_or_default();
        let (culprit, after) = rest.split_at(span.len().min(rest.len()));
        let excerpt = Excerpt {
            before: text::clip_start(before, 50),
            culprit: text::clip(culprit, 70),
            after: if culprit.len() > 70 { String::new() } else { text::clip(after, 30) },
        };
        Self { line, column: before.chars().count() + 1, excerpt }
    }
}

/// Finds a value of a well-formed stream, or its key. A path that leads nowhere gives the last
/// value on the way, and a stream that is too short gives its end.
pub fn locate(text: &str, value: usize, path: &[Step], at_key: bool) -> Place {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let Some(Ok(mut raw)) = values.nth(value) else {
        let end = text.trim_end().len();
        return Place::of(text, end..end);
    };
    for step in path {
        let Some(inner) = child(raw, step) else { break };
        raw = inner;
    }
    let start = raw.get().as_ptr() as usize - text.as_ptr() as usize;
    if at_key {
        let end = text[..start].trim_end().trim_end_matches(':').trim_end().len();
        return Place::of(text, string_start(text, end)..end);
    }
    Place::of(text, start..start + raw.get().len())
}

fn child<'a>(parent: &'a RawValue, step: &Step) -> Option<&'a RawValue> {
    match step {
        Step::Index(index) => {
            serde_json::from_str::<Vec<_>>(parent.get()).ok()?.get(*index).copied()
        }
        Step::Key(key) => {
            serde_json::from_str::<BTreeMap<Box<str>, _>>(parent.get()).ok()?.remove(key)
        }
    }
}

/// Where the string that ends just before `end` opens.
pub(super) fn string_start(text: &str, end: usize) -> usize {
    let quotes = text[..end].rmatch_indices('"').skip(1).map(|(at, _)| at);
    quotes.into_iter().find(|&at| !text[..at].ends_with('\\')).unwrap_or(0)
}
