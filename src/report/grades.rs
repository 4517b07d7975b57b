//! Marks for other systems: a spreadsheet, and Gradescope.

use std::io::{self, Write};

use serde::Serialize;

use super::page::{Page, Tone};
use super::{failure, finding, summary};
use crate::outcome::{CaseResult, Finding, Report, Team};
use crate::text;

/// A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe.
fn cell(text: &str) -> String {
    let text = text::printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.into()
    }
}

pub fn csv(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    // Always quoted, since where the list separator is a semicolon, one in a name would start a cell.
    let mut csv =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(out);
    csv.write_record([
        "team",
        "score",
        "tests",
        "driver",
        "adjustment",
        "reason",
        "valid_cases",
        "passed",
        "total",
        "needs_attention",
        "notes",
        "commit",
    ])?;
    for team in &report.teams {
        csv.write_record(csv_row(report, team))?;
    }
    csv.flush()
}

fn csv_row(report: &Report, team: &Team) -> [String; 12] {
    let marks = team.marks.clone().unwrap_or_default();
    let has_score = team.score.is_some();
    let points = |points| if has_score { summary::points(Some(points)) } else { String::new() };
    let mut notes = team.attention.clone();
    if let Some(reason) = report.not_final() {
        notes.insert(0, reason);
    }
    if !has_score {
        notes.insert(0, "INCOMPLETE: no marks".into());
    }
    let commit = team.hand_in.as_ref().and_then(|hand_in| hand_in.commit.as_deref());
    [
        cell(&team.name),
        summary::points(team.score),
        points(marks.tests),
        points(marks.driver),
        points(marks.adjustment),
        cell(&marks.reason),
        team.valid_cases.to_string(),
        team.passed.to_string(),
        team.total.to_string(),
        if team.needs_attention { "yes" } else { "no" }.into(),
        cell(&notes.join("; ")),
        cell(commit.unwrap_or_default()),
    ]
}

#[derive(Serialize)]
struct GradescopeFile {
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    output_format: &'static str,
    tests: Vec<GradescopeTest>,
}

#[derive(Serialize)]
struct GradescopeTest {
    name: String,
    number: String,
    score: f64,
    max_score: f64,
    status: &'static str,
    output: String,
    output_format: &'static str,
    visibility: &'static str,
}

impl GradescopeTest {
    fn new(number: usize, name: &str, score: f64, max_score: f64, output: &Page) -> Self {
        // A test that is worth nothing fails if there is something to say about it.
        let passed = score >= max_score && (max_score > 0.0 || output.spans().is_empty());
        Self {
            name: text::printable(name).into(),
            number: number.to_string(),
            score,
            max_score,
            status: if passed { "passed" } else { "failed" },
            output: output.text(),
            output_format: "text",
            visibility: "visible",
        }
    }
}

/// Gradescope's `results.json`.
pub fn gradescope(
    report: &Report,
    team: &Team,
    results: &[CaseResult],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut output = Page::default();
    output.lines(Tone::Plain, &summary::marks(report, team));
    for note in &team.attention {
        output.line(Tone::Plain, format!("Needs attention: {note}"));
    }
    let file = GradescopeFile {
        score: team.score,
        output: output.text(),
        output_format: "text",
        tests: gradescope_tests(report, team, results),
    };
    out.write_all(&serde_json::to_vec(&file)?)
}

/// Part of a fest has no score and no tests, so it cannot pass for a mark.
fn gradescope_tests(report: &Report, team: &Team, results: &[CaseResult]) -> Vec<GradescopeTest> {
    let (Some(_), Some(marks), Some(grading)) = (team.score, &team.marks, &report.grading) else {
        return Vec::new();
    };
    let weights = &grading.weights;
    let mut findings = Page::default();
    for found in own_findings(report, team) {
        finding::show(&mut findings, found);
    }
    let mut tests =
        vec![GradescopeTest::new(1, "Your test cases", marks.tests, weights.pairs_max, &findings)];

    let share = weights.driver / results.len() as f64;
    for (number, result) in (2..).zip(results) {
        let mut output = Page::default();
        if !result.passed() {
            failure::body(&mut output, result);
        }
        let score = if result.passed() { share } else { 0.0 };
        tests.push(GradescopeTest::new(number, &result.case, score, share, &output));
    }
    tests
}

/// The findings in a team's hand-in. A case from `--cases` may bear its name too.
pub fn own_findings<'a>(report: &'a Report, team: &'a Team) -> impl Iterator<Item = &'a Finding> {
    let is_added = |id| report.cases.iter().any(|case| case.added && Some(&case.id) == id);
    report
        .findings
        .iter()
        .filter(move |found| found.team == team.name && !is_added(found.case.as_ref()))
}
