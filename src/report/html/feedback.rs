//! One team's page of feedback. It shows that team's results, and no other's.

use std::io::{self, Write};

use askama::Template;
use text::{printable, shell};

use super::blocks::Blocks;
use super::repeat::{Repeat, Repeats};
use super::{case_text, script};
use crate::outcome::{Finding, Team, TeamView, Withheld};
use crate::report::earnings::{self, Earning};
use crate::report::page::{Layout, Tone};
use crate::report::{cost, failure, finding, summary};

type CaseResult = crate::outcome::CaseResult<Withheld>;

#[derive(Template)]
#[template(path = "feedback.html")]
struct FeedbackPage<'a> {
    title: String,
    marks: Vec<String>,
    earnings: Vec<Earning>,
    sections: Vec<(String, Vec<FeedbackItem<'a>>)>,
}

struct FeedbackItem<'a> {
    heading: String,
    /// Its group, time and memory.
    facts: String,
    page: Blocks,
    repeat: Option<Repeat<'a>>,
    case_text: Blocks,
    /// The cases of a group that failed alike.
    parts: Vec<FeedbackItem<'a>>,
}

impl FeedbackItem<'_> {
    fn new(heading: &str, page: Blocks) -> Self {
        let heading = printable(heading).into();
        Self {
            heading,
            facts: String::new(),
            page,
            repeat: None,
            case_text: Blocks::default(),
            parts: Vec::new(),
        }
    }
}

pub fn feedback(view: &TeamView, out: &mut dyn Write) -> io::Result<()> {
    let team = &view.team;
    let failed = view.results.iter().filter(|result| !result.passed()).count();
    let failed = text::count(failed, case_noun(view));
    let mut sections = vec![
        ("Needs attention".into(), about_hand_in(team)),
        ("Findings in your test cases".into(), about_cases(&view.findings)),
        (format!("Your driver failed {failed}"), about_driver(view)),
    ];
    sections.retain(|(_, items)| !items.is_empty());
    let mut title = format!("Feedback for {}", printable(&team.name));
    if let Some(assignment) = view.assignment {
        title += &format!(" on {}", printable(assignment));
    }
    let earnings = earnings::of_team(view);
    FeedbackPage { title, marks: marks(view), earnings, sections }.write_into(out)
}

fn case_noun(view: &TeamView) -> &'static str {
    if view.results.len() < view.team.total { "visible case" } else { "case" }
}

/// The score, and what it was given for.
fn marks(view: &TeamView) -> Vec<String> {
    let mut lines = summary::marks(&view.team, view.weights, view.not_final.as_deref());
    lines.extend(summary::hidden_lines(view));
    if let Some(seconds) = view.results.iter().map(|result| result.seconds).reduce(f64::max) {
        let bytes = view.results.iter().filter_map(|result| result.peak_bytes).max();
        let case = case_noun(view);
        lines.push(format!("The most that one {case} took: {}", cost::both(seconds, bytes)));
    }
    if let Some(hand_in) = &view.team.hand_in {
        let is_named = hand_in.dates.as_ref().is_some_and(|dates| dates.code.is_some());
        if !is_named && let Some(commit) = hand_in.version() {
            lines.push(format!("Commit: {commit}"));
        }
    }
    lines.iter().map(|line| printable(line).into()).collect()
}

fn about_hand_in(team: &Team) -> Vec<FeedbackItem<'static>> {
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

fn about_cases(findings: &[Finding<Withheld>]) -> Vec<FeedbackItem<'static>> {
    let mut items = Vec::new();
    for found in findings {
        let page = Blocks::of(|page| finding::show(page, found));
        items.push(FeedbackItem::new(found.case.as_deref().unwrap_or_default(), page));
    }
    items
}

/// What the team's checkout may lack of what was graded.
fn before_repeating(view: &TeamView) -> Option<FeedbackItem<'static>> {
    let hand_in = view.team.hand_in.as_ref().filter(|_| !view.failed_cases.is_empty())?;
    let page = Blocks::of(|page| {
        if let Some(code) = hand_in.dates.as_ref().and_then(|dates| dates.code.as_ref()) {
            let label = "if your code has changed, get the commit that was graded (git switch - undoes this)";
            page.copyable(label, &format!("git switch --detach {}", shell::word(&code.commit)));
        }
        let label = "the grader also had these, so put any that you lack in your assignment's folder, or set them";
        page.field(label, text::some_of(&hand_in.staff_files, 20));
    });
    (!page.0.is_empty()).then(|| FeedbackItem::new("Before you repeat a failure", page))
}

fn about_driver<'a>(view: &'a TeamView) -> Vec<FeedbackItem<'a>> {
    let mut repeats = Repeats::default();
    let mut item_for = |result: &'a CaseResult, heading: &str, page| {
        let case = view.failed_cases.get(&result.case);
        let excerpts = case.and_then(|case| case.excerpts.as_ref());
        let group = case.and_then(|case| case.group.as_deref());
        let group = group.map(|name| format!("in {}, ", printable(name))).unwrap_or_default();
        FeedbackItem {
            facts: group + &cost::both(result.seconds, result.peak_bytes),
            repeat: case.and_then(|case| repeats.add(result, case)),
            case_text: Blocks::of(|page| {
                excerpts.iter().for_each(|text| case_text::show(page, text))
            }),
            ..FeedbackItem::new(heading, page)
        }
    };
    let mut items = Vec::from_iter(before_repeating(view));
    for group in failure::grouped(&view.results) {
        let first = group[0];
        if group.len() == 1 {
            let page = Blocks::of(|page| {
                failure::body(page, first);
                failure::wrong_replies(page, first);
            });
            items.push(item_for(first, &format!("{}: {}", first.verdict, first.case), page));
            continue;
        }
        let heading = format!("{}: {} cases failed the same way", first.verdict, group.len());
        let mut item = FeedbackItem::new(&heading, Blocks::of(|page| failure::body(page, first)));
        for result in group {
            let stdout = if result.stdout == first.stdout { "" } else { &result.stdout };
            let page = Blocks::of(|page| page.quote("stdout", stdout, 6));
            item.parts.push(item_for(result, &result.case, page));
        }
        items.push(item);
    }
    items
}
