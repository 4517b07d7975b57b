//! How two plain texts differ, in a bounded form that can be stored.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextDiff {
    /// Runs of lines, with unchanged lines left out between them.
    pub hunks: Vec<Vec<Line>>,
    /// What the symbols in the lines stand for, such as "· space".
    #[serde(default)]
    pub legend: Vec<String>,
    /// How many more lines or tokens were found to differ.
    #[serde(default)]
    pub more_differences: usize,
    /// There are differences beyond those counted.
    #[serde(default)]
    pub stopped_early: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub kind: LineKind,
    /// Counts from 1, in the output that the line comes from.
    pub number: usize,
    pub spans: Vec<Span>,
    /// What the text cannot show, such as "empty line".
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LineKind {
    /// A line of the expected output, near a difference.
    Context,
    Expected,
    Actual,
}

/// Text for people: it may be cut, and has symbols for what cannot be seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub text: String,
    pub changed: bool,
}
