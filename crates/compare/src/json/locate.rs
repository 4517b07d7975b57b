//! Where in a text a value or a mistake is, and the line to show for it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Step, tokens::Tokens};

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

/// An error that points into some text, such as a filter or a table.
#[derive(Debug, thiserror::Error)]
#[error("line {}, column {}: {message}", place.line, place.column)]
pub struct LocatedError {
    pub message: String,
    pub place: Place,
}

impl Place {
    /// A span that splits a character, or passes the end, is moved back until it fits.
    pub fn of(text: &str, span: Range<usize>) -> Self {
        let start = char_start(text, span.start);
        let (before, rest) = text.split_at(start);
        // Lone carriage returns end lines too, as editors show them.
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let rest = rest.split(['\n', '\r']).next().unwrap_or_default();
        let (culprit, after) = rest.split_at(char_start(rest, span.end.saturating_sub(start)));
        let excerpt = Excerpt {
            before: text::clip_start(before, 50),
            culprit: text::clip(culprit, 70),
            after: if culprit.len() > 70 { String::new() } else { text::clip(after, 30) },
        };
        Self { line, column: before.chars().count() + 1, excerpt }
    }
}

/// Where the character that holds this byte starts, or the end of a text that is shorter.
pub(super) fn char_start(text: &str, byte: usize) -> usize {
    (0..=byte.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// Finds a value of a well-formed stream, or its key. A path that leads nowhere gives the last
/// value on the way, and a stream that is too short gives its end.
pub fn locate(text: &str, value: usize, path: &[Step], at_key: bool) -> Place {
    let Some(mut tokens) = at_stream_value(text, value) else {
        let end = text.trim_end().len();
        return Place::of(text, end..end);
    };
    for step in path {
        let child = match step {
            Step::Index(index) => at_element(tokens.clone(), *index),
            Step::Key(key) => at_member(tokens.clone(), key),
        };
        let Some(child) = child else { break };
        tokens = child;
    }
    let start = text.len() - tokens.rest().len();
    if at_key {
        let end = text[..start].trim_end().trim_end_matches(':').trim_end().len();
        return Place::of(text, string_start(text, end)..end);
    }
    Place::of(text, start..start + tokens.next_value().map_or(0, str::len))
}

/// The tokens from one value of a stream on.
fn at_stream_value(text: &str, index: usize) -> Option<Tokens<'_>> {
    let mut tokens = Tokens::new(text);
    for _ in 0..index {
        tokens.next_value()?;
    }
    if tokens.rest().is_empty() { None } else { Some(tokens) }
}

/// Moves from the start of an array to one of its elements.
fn at_element(mut tokens: Tokens<'_>, index: usize) -> Option<Tokens<'_>> {
    tokens.expect('[')?;
    for _ in 0..index {
        tokens.next_value()?;
        tokens.expect(',')?;
    }
    if tokens.rest().starts_with(']') { None } else { Some(tokens) }
}

/// Moves from the start of an object to the value of one of its keys.
fn at_member<'a>(mut tokens: Tokens<'a>, wanted: &str) -> Option<Tokens<'a>> {
    tokens.expect('{')?;
    loop {
        let key: String = serde_json::from_str(tokens.next()?).ok()?;
        tokens.expect(':')?;
        if key == wanted {
            return Some(tokens);
        }
        tokens.next_value()?;
        tokens.expect(',')?;
    }
}

/// Where the string that ends just before `end` opens.
pub(super) fn string_start(text: &str, end: usize) -> usize {
    let quotes = text[..end].rmatch_indices('"').skip(1).map(|(at, _)| at);
    quotes.into_iter().find(|&at| !text[..at].ends_with('\\')).unwrap_or(0)
}
