//! Many cases in one file: a jq filter yields them, and this checks and names them.

mod extras;
mod fields;
pub mod formats;
mod names;
#[cfg(test)]
mod tests;
mod yaml;

use std::time::Duration;

use compare::jq::{self, StreamError};
use compare::json;
pub use extras::{Effects, Extras, Setup, SourceFile};

pub const LARGEST_TABLE: u64 = 256 << 20;

#[derive(Debug)]
pub struct TableRow {
    /// Unique within the file, and on one line.
    pub name: String,
    pub input: Box<str>,
    pub input_is_json: bool,
    pub expect: RowExpect,
    pub extras: Option<Box<Extras>>,
    pub skip: bool,
}

#[derive(Debug, PartialEq)]
pub enum RowExpect {
    AnyOf(Box<[Box<str>]>),
    Rejection,
    Unstated,
}

#[derive(Debug)]
pub struct TableError {
    pub message: String,
    /// Where the file is malformed.
    pub place: Option<json::Place>,
}

/// The cases that `each` finds in `text`, which is one JSON value or a stream of them. Each has a
/// name, but for a lone one that `may_be_nameless`.
pub fn read(
    each: &jq::Filter,
    text: &str,
    source: jq::Source,
    answers_are_text: bool,
    may_be_nameless: bool,
    limit: Duration,
) -> Result<Vec<TableRow>, TableError> {
    let mut rows = Vec::new();
    let mut is_malformed = false;
    let outcome = each.for_each_result(text, source, limit, |case| {
        let row = fields::row(case, answers_are_text).map_err(|problem| {
            is_malformed = true;
            let name = fields::name(case).unwrap_or_default();
            format!("{}: {problem}", label(rows.len() + 1, &name))
        })?;
        rows.push(row);
        Ok(())
    });
    match outcome {
        Ok(()) if may_be_nameless && rows.len() == 1 => Ok(rows),
        Ok(()) => {
            names::make_unique(&mut rows, answers_are_text);
            Ok(rows)
        }
        Err(StreamError::NotJson(error)) => {
            Err(TableError { message: error.message, place: Some(error.place) })
        }
        Err(StreamError::Failed(message)) if is_malformed => {
            Err(TableError { message, place: None })
        }
        Err(StreamError::Failed(message)) => {
            Err(TableError { message: format!("{}: {message}", label_of_next(&rows)), place: None })
        }
    }
}

fn label(number: usize, name: &str) -> String {
    if name.is_empty() {
        return format!("case {number}");
    }
    format!("case {number} (\"{}\")", text::printable(&text::clip(name, 80)))
}

/// A case that the filter failed to yield has no name yet, so its neighbour shows the way.
fn label_of_next(rows: &[TableRow]) -> String {
    let next = label(rows.len() + 1, "");
    match rows.last() {
        Some(last) if !last.name.is_empty() => {
            format!("{next}, after {}", label(rows.len(), &last.name))
        }
        _ => next,
    }
}
