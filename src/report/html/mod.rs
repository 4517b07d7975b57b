//! Pages that work offline: one to explore a whole report, and one of feedback for each team.

mod model;

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use askama::Template;

use super::page::{Page, Tone};
use super::{failure, finding, grades, summary};
use crate::outcome::{CaseInfo, CaseResult, Report, Team};
use crate::{files, text};

pub const TEAMS: &str = "teams";

#[derive(Template)]
#[template(path = "index.html")]
struct Index {
    title: String,
    summary: String,
    /// JSON with no `<` in it, so that it cannot end its script element.
    data: String,
}

impl Index {
    const SCRIPT: &str = include_str!("../../../templates/index.js");
}

/// Each team's folder under [`TEAMS`], in the report's order.
pub fn team_folders(report: &Report) -> Vec<String> {
    let (mut taken, mut folders) = (HashSet::new(), vec![String::new(); report.teams.len()]);
    // A name that needs no change must not lose its folder to one that does.
    let mut order: Vec<usize> = (0..folders.len()).collect();
    order.sort_by_key(|&team| {
        *files::safe_name(&report.teams[team].name, &mut HashSet::new()) != *report.teams[team].name
    });
    order
        .into_iter()
        .for_each(|team| folders[team] = files::safe_name(&report.teams[team].name, &mut taken));
    folders
}

fn write_index(report: &Report, folders: &[String], out: &mut dyn Write) -> io::Result<()> {
    let data = serde_json::to_string(&model::Model::of(report, folders))?.replace('<', "\\u003c");
    let assignment = report
        .grading
        .as_ref()
        .and_then(|grading| grading.assignment.as_ref())
        .map(|name| format!(" {name}"))
        .unwrap_or_default();
    let title = format!("testfest {}{}", report.command, text::printable(&assignment));
    Index { title, summary: text::printable(&summary::line(report)).into(), data }.write_into(out)
}

pub fn index(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_index(report, &[], out)
}

/// With links to the feedback pages.
pub fn index_with_links(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_index(report, &team_folders(report), out)
}

#[derive(Template)]
#[template(path = "feedback.html")]
struct Feedback {
    title: String,
    marks: Vec<String>,
    sections: Vec<(String, Vec<Item>)>,
}

struct Item {
    heading: String,
    page: Page,
}

/// Shows this team's results, and no other's.
pub fn feedback(
    report: &Report,
    team: &Team,
    results: &[CaseResult],
    cases: &HashMap<&str, &CaseInfo>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let item = |heading: &str, page| Item { heading: text::printable(heading).into(), page };
    let hand_in = team.hand_in.clone().unwrap_or_default();
    let attention = team.needs_attention.then(|| {
        item(
            "How your hand-in was built and run",
            Page::of(|page| {
                team.attention.iter().for_each(|note| page.line(Tone::Warn, note));
                page.quote("build log", &hand_in.build_log, 150);
            }),
        )
    });
    let findings = grades::own_findings(report, team).map(|found| {
        item(found.case.as_deref().unwrap_or_default(), Page::of(|page| finding::show(page, found)))
    });
    let own_disputes = report.disputes().iter().filter(|dispute| {
        cases.get(&*dispute.case).is_some_and(|case| case.team == team.name && !case.added)
    });
    let disputes = own_disputes.map(|dispute| {
        item(
            &dispute.case,
            Page::of(|page| {
                page.line(
                    Tone::Warn,
                    "This case is disputed. It earns nothing until staff accept it.",
                )
            }),
        )
    });
    let failures = failure::grouped(results).into_iter().map(|group| {
        item(
            &format!("{}: {}", group[0].verdict, group[0].case),
            Page::of(|page| {
                failure::body(page, group[0]);
                failure::wrong_replies(page, group[0]);
                failure::others(page, &group, 20);
                if let Some(excerpts) =
                    cases.get(&*group[0].case).and_then(|case| case.excerpts.as_ref())
                {
                    page.verbatim("input", &excerpts.input);
                    page.verbatim("expected", &excerpts.expected);
                }
            }),
        )
    });
    let mut sections: Vec<(String, Vec<Item>)> = vec![
        ("Needs attention".into(), attention.into_iter().collect()),
        ("Your test cases".into(), findings.chain(disputes).collect()),
        (
            format!(
                "Your driver failed {}",
                text::count(team.total.saturating_sub(team.passed), "case")
            ),
            failures.collect(),
        ),
    ];
    sections.retain(|(_, items)| !items.is_empty());
    let facts = [("Commit", hand_in.commit), ("Run as", hand_in.command)]
        .into_iter()
        .filter_map(|(label, fact)| Some(format!("{label}: {}", fact?)));
    let marks = summary::marks(report, team)
        .into_iter()
        .chain(facts)
        .map(|line| text::printable(&line).into())
        .collect();
    Feedback { title: format!("Feedback for {}", text::printable(&team.name)), marks, sections }
        .write_into(out)
}
