//! A fest's marks as a spreadsheet.

use std::io::{self, Write};

use super::{dates, earnings, summary};
use crate::outcome::{Report, Team};

const HEADINGS: [&str; 12] = [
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
];
/// These follow where there are deadlines.
const DATE_HEADINGS: [&str; 5] =
    ["commit_time", "tests_commit", "tests_commit_time", "late_days", "late_penalty"];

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
    let has_dates = report.teams.iter().any(|team| dates::of(team).is_some());
    let usual = HEADINGS.iter().chain(if has_dates { &DATE_HEADINGS[..] } else { &[] });
    let groups = report.teams.first().map(Team::group_marks).unwrap_or_default();
    let of_groups = groups.iter().map(|group| cell(&format!("group {}", group.name)));
    let headings = usual.map(ToString::to_string).chain(of_groups);
    csv.write_record(headings.chain(["test_notes".into()]))?;
    let shortfalls = earnings::shortfalls(report);
    for team in &report.teams {
        let mut row = Vec::from(csv_row(report, team));
        if has_dates {
            row.extend(date_cells(team));
        }
        row.extend(team.group_marks().iter().map(|group| summary::points(Some(group.points))));
        row.push(shortfalls.get(&*team.name).cloned().unwrap_or_default());
        csv.write_record(row)?;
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

fn date_cells(team: &Team) -> [String; DATE_HEADINGS.len()] {
    let Some(dates) = dates::of(team) else { return Default::default() };
    let tests = dates.tests.as_ref().and_then(|tests| tests.found.as_ref());
    [
        dates.code.as_ref().map_or_else(String::new, |code| cell(&code.time)),
        tests.map_or_else(String::new, |tests| cell(&tests.commit)),
        tests.map_or_else(String::new, |tests| cell(&tests.time)),
        dates.late_days.to_string(),
        summary::points(team.marks.as_ref().map(|marks| marks.late_penalty)),
    ]
}
