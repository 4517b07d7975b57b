//! How two streams of replies differ, in a bounded form that can be stored.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::is_default;
use crate::games::{Game, Picture};
use crate::json::{self, Change, Rules, Step, Value};
use crate::text;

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
    fn of(found: &json::Difference) -> Self {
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

impl Drawing {
    fn of(reply: usize, pictures: &[Picture; 2]) -> Option<Self> {
        let [expected, actual] = [0, 1].map(|side| lines(pictures, side));
        (expected != actual).then(|| Self {
            reply,
            legend: pictures[0].legend.into(),
            expected,
            actual,
        })
    }

    /// The lines of one board alone.
    pub fn plain(picture: Picture) -> Vec<String> {
        let same = Picture { rows: picture.rows.clone(), legend: picture.legend };
        lines(&[picture, same], 0)
    }
}

fn lines(pictures: &[Picture; 2], side: usize) -> Vec<String> {
    let all_rows = || pictures.iter().flat_map(|picture| &picture.rows);
    let label_width = all_rows().map(|(label, _)| label.len()).max().unwrap_or(0);
    let width = |column| {
        all_rows()
            .filter_map(|(_, cells)| cells.get(column))
            .map(|cell: &String| cell.chars().count())
            .max()
    };
    let line = |(row, (label, cells)): (usize, &(&str, Vec<String>))| {
        let other = pictures[1 - side].rows.get(row).map(|(_, cells)| cells);
        let cells = cells.iter().enumerate().map(|(column, cell)| {
            let mark =
                if other.and_then(|other| other.get(column)) == Some(cell) { ' ' } else { '*' };
            let cell = format!("{cell:>0$}", width(column).unwrap_or(0));
            format!("{}{mark}{}", cell.trim_end(), &cell[cell.trim_end().len()..])
        });
        format!("{label:label_width$} {}", cells.collect::<String>())
    };
    pictures[side].rows.iter().enumerate().map(line).collect()
}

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
}

impl Explanation {
    pub fn of(
        rules: &Rules,
        game: Option<&dyn Game>,
        expected: &[Value],
        actual: &[Value],
    ) -> Self {
        let (found, total) = json::diff(rules, expected, actual);
        let differences: Box<[Difference]> = found.iter().map(Difference::of).collect();
        let Some(first) = differences.first() else { return Self::default() };
        let summary = if expected.len() == actual.len() {
            format!("{}: {}", first.place(), first.change())
        } else {
            format!("expected {}, got {}", text::count(expected.len(), "reply"), actual.len())
        };
        // With a reply missing or extra, the boards at one index do not belong together.
        let is_in_step =
            found.iter().all(|found| !found.path.is_empty() || found.change() == Change::Changed);
        let draw = |found: &json::Difference| {
            let [a, b] =
                [expected, actual].map(|replies| game?.draw(replies.get(found.reply - 1)?));
            Drawing::of(found.reply, &[a?, b?])
        };
        let firsts = found.chunk_by(|a, b| a.reply == b.reply).map(|same_reply| &same_reply[0]);
        Self {
            summary,
            help: found.iter().find_map(quoting_hint).unwrap_or_default(),
            more: total - differences.len(),
            differences,
            drawing: firsts.filter(|_| is_in_step).find_map(draw),
            first: Some((found[0].reply - 1, found[0].path.clone())),
        }
    }
}

fn quoting_hint(found: &json::Difference) -> Option<String> {
    let (expected, actual) = found.expected.zip(found.actual)?;
    let holds = |string: &Value, value: &Value| {
        let reads_as =
            |text: &str| json::parse(text).is_ok_and(|inner| inner == std::slice::from_ref(value));
        value.as_str().is_none()
            && string.as_str().is_some_and(|text| reads_as(text) || reads_as(&text.to_lowercase()))
    };
    let [right, wrong] = [expected, actual].map(|value| value.brief(30));
    if holds(actual, expected) {
        return Some(format!("{wrong} is a string; drop the quotes and write {right}"));
    }
    holds(expected, actual).then(|| {
        format!("{right} is a string and {wrong} is not; check which one the protocol wants")
    })
}
