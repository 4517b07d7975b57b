//! Marks for other systems: a spreadsheet, and Gradescope.

use std::io::{self, Write};

use serde::Serialize;

use super::page::{Page, Tone};
use super::{failure, finding, summary};
use crate::outcome::{CaseResult, Report, Team};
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
        let marks = team.marks.clone().unwrap_or_default();
        let points = |points: f64| summary::points(team.score.map(|_| points));
        let incomplete = team.score.is_none().then(|| "INCOMPLETE: no marks".to_owned());
        csv.write_record([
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
            cell(
                &incomplete
                    .into_iter()
                    .chain(team.attention.clone())
                    .collect::<Vec<_>>()
                    .join("; "),
            ),
            cell(
                team.hand_in
                    .as_ref()
                    .and_then(|hand_in| hand_in.commit.as_deref())
                    .unwrap_or_default(),
            ),
        ])?;
    }
    csv.flush()
}

#[derive(Serialize)]
struct Results {
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    output_format: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    number: String,
    score: f64,
    max_score: f64,
    status: &'static str,
    output: String,
    output_format: &'static str,
    visibility: &'static str,
}

/// Gradescope's `results.json`. Part of a fest has no score and no tests, so it cannot pass for a mark.
pub fn gradescope(
    report: &Report,
    team: &Team,
    results: &[CaseResult],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut tests = Vec::new();
    let mut add = |name: &str, score: f64, max_score: f64, output: Page| {
        let status = if score >= max_score && (max_score > 0.0 || output.spans().is_empty()) {
            "passed"
        } else {
            "failed"
        };
        let (name, number, output) =
            (text::printable(name).into(), (tests.len() + 1).to_string(), output.text());
        tests.push(Test {
            name,
            number,
            score,
            max_score,
            status,
            output,
            output_format: "text",
            visibility: "visible",
        });
    };
    if let (Some(_), Some(marks), Some(grading)) = (team.score, &team.marks, &report.grading) {
        let weights = &grading.weights;
        let findings = Page::of(|page| {
            own_findings(report, team).for_each(|found| finding::show(page, found))
        });
        add("Your test cases", marks.tests, weights.pairs_max, findings);
        let share = weights.driver / results.len() as f64;
        for result in results {
            let output = Page::of(|page| {
                if !result.passed() {
                    failure::body(page, result)
                }
            });
            add(&result.case, if result.passed() { share } else { 0.0 }, share, output);
        }
    }
    let output = Page::of(|page| {
        summary::marks(report, team).iter().for_each(|line| page.line(Tone::Plain, line));
        team.attention
            .iter()
            .for_each(|note| page.line(Tone::Plain, format!("Needs attention: {note}")));
    });
    out.write_all(&serde_json::to_vec(&Results {
        score: team.score,
        output: output.text(),
        output_format: "text",
        tests,
    })?)
}

pub fn own_findings<'a>(
    report: &'a Report,
    team: &'a Team,
) -> impl Iterator<Item = &'a crate::outcome::Finding> {
    let is_added = |id| report.cases.iter().any(|case| case.added && Some(&case.id) == id);
    report
        .findings
        .iter()
        .filter(move |found| found.team == team.name && !is_added(found.case.as_ref()))
}
