//! One team's marks as Gradescope's `results.json`.

use std::io::{self, Write};

use serde::Serialize;

use super::page::{Page, Tone};
use super::{earnings, failure, finding, summary};
use crate::outcome::{Cents, MarkSubject, PartView, TeamView};

/// The values that Gradescope knows for when students see a test.
pub const VISIBILITIES: [&str; 4] = ["visible", "hidden", "after_due_date", "after_published"];

#[derive(Serialize)]
struct GradescopeFile<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    output_format: &'static str,
    /// The score and the output follow this, and not the tests'.
    visibility: &'a str,
    tests: Vec<GradescopeTest<'a>>,
    /// Gradescope only stores this. It tells a later fest whose folder this is.
    extra_data: MarkSubject,
}

#[derive(Serialize)]
struct GradescopeTest<'a> {
    name: String,
    number: String,
    score: f64,
    max_score: f64,
    status: &'static str,
    output: String,
    output_format: &'static str,
    visibility: &'a str,
}

/// One line of a team's marks.
#[derive(Default)]
struct ScoredItem {
    name: String,
    passed: bool,
    score: Cents,
    worth: Cents,
    output: Page,
}

pub fn write(view: &TeamView, visibility: &str, out: &mut dyn Write) -> io::Result<()> {
    let team = &view.team;
    let mut output = Page::default();
    output.lines(Tone::Plain, &summary::marks(&view.team, view.weights, view.not_final.as_deref()));
    output.lines(Tone::Plain, &summary::hidden_lines(view));
    for note in &team.attention {
        output.line(Tone::Plain, format!("Needs attention: {note}"));
    }
    let mut tests = Vec::new();
    for (number, item) in (1..).zip(items(view)) {
        tests.push(GradescopeTest {
            name: text::printable(&item.name).into(),
            number: format!("{number}"),
            score: item.score.points(),
            max_score: item.worth.points(),
            status: if item.passed { "passed" } else { "failed" },
            output: item.output.text(),
            output_format: "text",
            visibility,
        });
    }
    let file = GradescopeFile {
        score: team.score,
        output: output.text(),
        output_format: "text",
        visibility,
        tests,
        extra_data: MarkSubject {
            team: team.name.clone(),
            assignment: view.assignment.map(String::from),
            filter: view.filter.map(String::from),
        },
    };
    out.write_all(&serde_json::to_vec(&file)?)
}

/// Part of a fest has no score and no items, so it cannot pass for a mark.
fn items(view: &TeamView) -> Vec<ScoredItem> {
    let Some(marks) = view.team.final_marks() else { return Vec::new() };
    let mut output = Page::default();
    for earning in earnings::of_team(view).iter().filter(|earning| !earning.is_credited) {
        output.line(Tone::Plain, format!("{}: {}", earning.case, earning.reason));
    }
    for found in &view.findings {
        finding::show(&mut output, found);
    }
    let score = Cents::of(marks.tests);
    let worth = Cents::of(view.weights.for_tests());
    // An item that is worth nothing fails if there is something to say about it.
    let passed = score >= worth && (worth > Cents::default() || output.spans().is_empty());
    let mut items =
        vec![ScoredItem { name: "Your test cases".into(), passed, score, worth, output }];
    items.extend(view.parts.iter().flat_map(|part| case_items(view, part)));
    if marks.late_penalty > 0.0 {
        let score = Cents::of(-marks.late_penalty);
        items.push(ScoredItem { name: "Late penalty".into(), score, ..ScoredItem::default() });
    }
    items
}

/// The shares differ by up to a cent, so that those of the passes add up to the part's mark.
fn case_items(view: &TeamView, part: &PartView) -> Vec<ScoredItem> {
    let PartView { group, hidden, .. } = part;
    let results: Vec<_> = part.results.iter().map(|&index| &view.results[index]).collect();
    let total = results.len() + hidden.total();
    let shared = if group.all_or_nothing { 0.0 } else { group.points };
    let worth_of_first = |count| Cents::share(shared, count, total);
    let take = |position: &mut usize, count| {
        *position += count;
        worth_of_first(*position) - worth_of_first(*position - count)
    };
    let mut next_pass = 0;
    let mut next_failure =
        results.iter().filter(|result| result.passed()).count() + hidden.passed();
    let mut items = Vec::new();
    for result in results {
        let passed = result.passed();
        let worth = take(if passed { &mut next_pass } else { &mut next_failure }, 1);
        let mut output = Page::default();
        if !passed {
            failure::body(&mut output, result);
        }
        let score = if passed { worth } else { Cents::default() };
        items.push(ScoredItem { name: result.case.to_string(), passed, score, worth, output });
    }
    if hidden.total() > 0 {
        let failed = hidden.total() - hidden.passed();
        let score = take(&mut next_pass, hidden.passed());
        let worth = score + take(&mut next_failure, failed);
        let output = Page::of(|page| page.line(Tone::Plain, summary::hidden(hidden)));
        items.push(ScoredItem {
            name: summary::hidden_name(view, group),
            passed: failed == 0,
            score,
            worth,
            output,
        });
    }
    if group.all_or_nothing {
        let passed = total > 0 && items.iter().all(|item| item.passed);
        let worth = Cents::of(group.points);
        let score = if passed { worth } else { Cents::default() };
        let name = format!("{} (all or nothing)", group.name);
        items.insert(0, ScoredItem { name, passed, score, worth, output: Page::default() });
    }
    items
}
