//! Explains how two outputs differ, showing only what counts under the mode.

use super::align::{self, ChangedUnit, Unit};
use super::rows::{self, DiffRow};
use super::visible::Legend;
use super::{Mode, TextDiff, equal, help, hunks, split, summary};
use crate::json::Rules;

const KEPT_ROWS: usize = 8;

#[derive(Debug, Default)]
pub struct Explained {
    /// The first difference, in one line.
    pub summary: String,
    /// Empty if there is nothing to suggest.
    pub help: String,
    /// The expected file's line with the first difference, or its last if the output runs on.
    pub line: Option<usize>,
    pub diff: TextDiff,
}

/// All of it is empty exactly when the outputs are [`equal`].
pub fn diff(mode: Mode, rules: &Rules, expected: &[u8], actual: &[u8]) -> Explained {
    if equal(mode, rules, expected, actual) {
        return Explained::default();
    }
    let sides = [expected, actual];
    let unit = match mode {
        Mode::Text => Unit::TextLine,
        Mode::Tokens => Unit::Token(rules),
        Mode::Exact => Unit::ExactLine,
    };
    let changes = align::changes(unit, sides);
    let mut rest = &changes.found[..];
    let mut rows = Vec::new();
    while rows.len() < KEPT_ROWS
        && let Some(row) = next_row(mode, sides, rest)
    {
        rest = &rest[row.changes..];
        rows.push(row);
    }
    let (Some(first_change), Some(first_row)) = (changes.found.first(), rows.first()) else {
        return Explained::default();
    };

    let end = next_row(mode, sides, rest).map_or(expected.len(), |row| row.place.start);
    let mut legend = Legend::default();
    let hunks = hunks::of(mode, sides, &rows, end, &mut legend);
    let last_byte = expected.len().checked_sub(1);
    Explained {
        summary: summary::of(mode, sides, first_change),
        help: help::of(mode, rules, expected, actual),
        line: last_byte.map(|last| split::line_number(expected, first_row.place.start.min(last))),
        diff: TextDiff {
            hunks,
            legend: legend.0,
            more_differences: rest.len(),
            stopped_early: changes.stopped_early,
        },
    }
}

fn next_row(mode: Mode, sides: [&[u8]; 2], changes: &[ChangedUnit]) -> Option<DiffRow> {
    match mode {
        Mode::Tokens => rows::of_tokens(sides, changes),
        Mode::Text | Mode::Exact => Some(rows::of_line(sides, changes.first()?)),
    }
}
