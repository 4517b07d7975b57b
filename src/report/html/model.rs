//! What the index page's script shows. Its types are mirrored in `templates/script/types.d.ts`.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;
use text::printable;

use super::blocks::Blocks;
use super::case_text;
use super::changes::ChangesView;
use super::drivers::{DriverView, drivers};
use super::failures::{FailureStore, FailureView};
use super::reruns::RerunStore;
use super::teams::{TeamRow, teams};
use crate::outcome::{CaseInfo, Command, Grouping, Report, Standing};
use crate::report::conformance::Conformance;
use crate::report::page::{Layout, Tone};
use crate::report::{dispute, failure, finding, summary, terminal};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IndexModel<'a> {
    command: Command,
    grouping: Grouping,
    standings: String,
    /// How many teams of the class it lacks.
    other_teams: usize,
    /// Why the run fails, beyond its results and findings.
    errors: Vec<Cow<'a, str>>,
    notices: Vec<Cow<'a, str>>,
    cases: Vec<CaseView<'a>>,
    skipped: Vec<Cow<'a, str>>,
    drivers: Vec<DriverView<'a>>,
    teams: Vec<TeamRow<'a>>,
    failures: Vec<FailureView>,
    reruns: Vec<Blocks>,
    findings: Vec<NoteView<'a>>,
    disputes: Vec<NoteView<'a>>,
    changes: Option<ChangesView<'a>>,
    pub side_by_side: Option<Conformance<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CaseView<'a> {
    id: Cow<'a, str>,
    /// In a fest.
    label: Option<Arc<str>>,
    author: Cow<'a, str>,
    standing: String,
    must_reject: bool,
    hidden: bool,
    group: Option<Cow<'a, str>>,
    /// "accepted" or "rejected".
    ruling: Option<&'static str>,
    files: Blocks,
}

#[derive(Serialize)]
struct NoteView<'a> {
    case: Cow<'a, str>,
    team: Cow<'a, str>,
    title: String,
    page: Blocks,
}

impl<'a> IndexModel<'a> {
    /// `folders` holds each team's feedback folder, or nothing if there are none to link to.
    pub fn of(report: &'a Report, folders: &[String]) -> Self {
        let mut failures = FailureStore::default();
        let mut reruns = RerunStore::new(report);
        let drivers = drivers(report, &mut failures, &mut reruns);
        Self {
            command: report.command,
            grouping: report.grouping,
            other_teams: report.other_teams().len(),
            standings: summary::standings(report),
            errors: report.gates.failed.iter().map(|error| printable(error)).collect(),
            notices: report.notices.iter().map(|notice| printable(notice)).collect(),
            cases: cases(report),
            skipped: report.skipped.iter().map(|case| printable(&case.id)).collect(),
            drivers,
            teams: teams(report, folders),
            failures: failures.views,
            reruns: reruns.pages,
            findings: findings(report),
            disputes: disputes(report),
            changes: report.changes.as_ref().map(ChangesView::of),
            side_by_side: Conformance::of(report),
        }
    }
}

fn findings(report: &Report) -> Vec<NoteView<'_>> {
    let mut notes = Vec::new();
    if !report.strength.is_empty() {
        let page = Blocks::of(|page| {
            page.with_layout(Layout::Aligned, |page| {
                terminal::strength::show(page, &report.strength)
            });
        });
        notes.push(NoteView { case: "".into(), team: "".into(), title: "strength".into(), page });
    }
    let (failing, known) = (report.failing_fixtures(), report.known_failures());
    let fails_run = |id| report.grading.is_none() && failing.contains(id) && !known.contains(id);
    let mut findings = Vec::from_iter(&report.findings);
    findings.sort_by_key(|found| found.case.as_deref().is_some_and(|id| !fails_run(id)));
    for found in findings {
        notes.push(NoteView {
            case: printable(found.case.as_deref().unwrap_or_default()),
            team: printable(&found.team),
            title: found.kind.to_string(),
            page: Blocks::of(|page| finding::show(page, found)),
        });
    }
    notes
}

fn disputes(report: &Report) -> Vec<NoteView<'_>> {
    let mut notes = Vec::new();
    for disputed in report.disputes() {
        let page = Blocks::of(|page| {
            page.field("drivers", disputed.teams.join(", "));
            if let Some(result) = &disputed.result {
                failure::body(page, result);
                failure::for_staff(page, result);
            }
            dispute::evidence(page, report, disputed);
            page.gap();
            page.line(Tone::Plain, dispute::where_to_rule(report));
            dispute::rulings(page, disputed);
        });
        let title = printable(&disputed.reason).into();
        notes.push(NoteView { case: printable(&disputed.case), team: "".into(), title, page });
    }
    notes
}

fn cases(report: &Report) -> Vec<CaseView<'_>> {
    let errors = report.errors_by_case();
    report.cases.iter().map(|info| case(info, errors.contains_key(&*info.id))).collect()
}

fn case(info: &CaseInfo, is_broken: bool) -> CaseView<'_> {
    let standing = match info.standing {
        _ if info.known_failure => "known failure".into(),
        Some(standing) => standing.to_string(),
        None if is_broken => Standing::Invalid.to_string(),
        None => "valid".into(),
    };
    let files = Blocks::of(|page| {
        if let Some(excerpts) = &info.excerpts {
            case_text::show(page, excerpts);
            case_text::expected_board(page, excerpts);
        }
    });
    CaseView {
        id: printable(&info.id),
        label: info.standing.map(|_| info.label()),
        author: printable(&info.team),
        standing,
        must_reject: info.must_reject,
        hidden: info.hidden,
        group: info.group.as_deref().map(printable),
        ruling: match info.standing {
            Some(Standing::Rejected) => Some("rejected"),
            _ => info.accepted.then_some("accepted"),
        },
        files,
    }
}
