//! One team's page of feedback. It shows that team's results, and no other's.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;

use askama::Template;
use text::printable;

use super::blocks::Blocks;
use super::case_text;
use crate::outcome::{CaseInfo, Finding, Team, TeamView, Withheld};
use crate::report::earnings::{self, Earning};
use crate::report::page::{Layout, Page, Tone};
use crate::report::{failure, finding, summary};

type CaseResult = crate::outcome::CaseResult<Withheld>;
type CasesById<'a> = HashMap<Arc<str>, &'a CaseInfo>;

#[derive(Template)]
#[template(path = "feedback.html")]
struct FeedbackPage {
    title: String,
    marks: Vec<String>,
    earnings: Vec<Earning>,
    sections: Vec<(String, Vec<FeedbackItem>)>,
}

struct FeedbackItem {
    heading: String,
    page: Blocks,
    /// The cases of a group that failed alike.
    parts: Vec<FeedbackItem>,
}

impl FeedbackItem {
    fn new(heading: &str, page: Blocks) -> Self {
        Self { heading: printable(heading).into(), page, parts: Vec::new() }
    }
}

pub fn feedback(view: &TeamView, out: &mut dyn Write) -> io::Result<()> {
    let team = &view.team;
    let failed = view.results.iter().filter(|result| !result.passed()).count();
    let failed =
        text::count(failed, if view.results.len() < team.total { "visible case" } else { "case" });
    let mut sections = vec![
        ("Needs attention".into(), about_hand_in(team)),
        ("Findings in your test cases".into(), about_cases(&view.findings)),
        (format!("Your driver failed {failed}"), about_driver(&view.results, &view.failed_cases)),
    ];
    sections.retain(|(_, items)| !items.is_empty());
    let mut title = format!("Feedback for {}", printable(&team.name));
    if let Some(assignment) = view.assignment {
        title += &format!(" on {}", printable(assignment));
    }
    let earnings = earnings::of_team(view);
    FeedbackPage { title, marks: marks(view), earnings, sections }.write_into(out)
}

/// The score, and what it was given for.
fn marks(view: &TeamView) -> Vec<String> {
    let mut lines = summary::marks(&view.team, view.weights, view.not_final.as_deref());
    lines.extend(summary::hidden_lines(view));
    if let Some(hand_in) = &view.team.hand_in {
        let is_named = hand_in.dates.as_ref().is_some_and(|dates| dates.code.is_some());
        if !is_named && let Some(commit) = hand_in.version() {
            lines.push(format!("Commit: {commit}"));
        }
        if let Some(command) = &hand_in.command {
            lines.push(format!("Run as: {command}"));
        }
    }
    lines.iter().map(|line| printable(line).into()).collect()
}

fn about_hand_in(team: &Team) -> Vec<FeedbackItem> {
    if !team.needs_attention {
        return Vec::new();
    }
    let page = Blocks::of(|page| {
        page.lines(Tone::Warn, &team.attention);
        if let Some(hand_in) = &team.hand_in {
            page.quote("build log", &hand_in.build_log, 150);
        }
    });
    vec![FeedbackItem::new("How your hand-in was built and run", page)]
}

fn about_cases(findings: &[Finding<Withheld>]) -> Vec<FeedbackItem> {
    let mut items = Vec::new();
    for found in findings {
        let page = Blocks::of(|page| finding::show(page, found));
        items.push(FeedbackItem::new(found.case.as_deref().unwrap_or_default(), page));
    }
    items
}

fn about_driver(results: &[CaseResult], cases: &CasesById) -> Vec<FeedbackItem> {
    let mut items = Vec::new();
    for group in failure::grouped(results) {
        items.push(match group[..] {
            [only] => lone_failure(only, cases),
            _ => failures_alike(&group, cases),
        });
    }
    items
}

fn lone_failure(result: &CaseResult, cases: &CasesById) -> FeedbackItem {
    let page = Blocks::of(|page| {
        failure::body(page, result);
        failure::wrong_replies(page, result);
        show_files(page, result, cases);
    });
    FeedbackItem::new(&format!("{}: {}", result.verdict, result.case), page)
}

fn failures_alike(group: &[&CaseResult], cases: &CasesById) -> FeedbackItem {
    let first = group[0];
    let page = Blocks::of(|page| failure::body(page, first));
    let heading = format!("{}: {} cases failed the same way", first.verdict, group.len());
    let mut item = FeedbackItem::new(&heading, page);
    for result in group {
        let page = Blocks::of(|page| {
            if result.stdout != first.stdout {
                page.quote("stdout", &result.stdout, 6);
            }
            show_files(page, result, cases);
        });
        item.parts.push(FeedbackItem::new(&result.case, page));
    }
    item
}

fn show_files(page: &mut Page, result: &CaseResult, cases: &CasesById) {
    if let Some(case) = cases.get(&*result.case)
        && let Some(excerpts) = &case.excerpts
    {
        case_text::show(page, excerpts);
    }
}
