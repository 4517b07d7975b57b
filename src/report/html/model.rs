//! What the index page's script shows. Its types are mirrored in `templates/script/types.d.ts`.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::Serialize;
use text::printable;

use super::blocks::Blocks;
use super::case_text;
use super::changes::ChangesView;
use super::commits::CommitsView;
use super::failures::{FailureStore, FailureView};
use super::reruns::RerunStore;
use crate::outcome::{CaseInfo, Command, Grouping, Report, Standing, Team};
use crate::report::conformance::Conformance;
use crate::report::page::{Layout, Page, Tone};
use crate::report::{cost, dates, dispute, earnings, failure, finding, summary, terminal};

const PASSED: isize = -1;
const NOT_RUN: isize = -2;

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
    teams: Vec<TeamView<'a>>,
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
struct DriverView<'a> {
    name: Cow<'a, str>,
    /// For each case, an index into the failures, or [`PASSED`] or [`NOT_RUN`].
    results: Vec<isize>,
    /// For each case, and 0 where it is not known.
    milliseconds: Vec<u64>,
    mebibytes: Vec<u64>,
    /// By the index of each case that it failed, an index into the reruns.
    reruns: BTreeMap<usize, usize>,
    /// By the index of each case that it passed with an answer of its own: a digest, and the answer.
    answers: BTreeMap<usize, (&'a str, Blocks)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TeamView<'a> {
    name: Cow<'a, str>,
    rank: usize,
    score: Option<f64>,
    /// Each part of the score, with its title.
    parts: Vec<(String, f64)>,
    /// What explains the score, beyond its parts.
    notes: Vec<String>,
    passed: usize,
    total: usize,
    valid: usize,
    cases: usize,
    attention: Vec<Cow<'a, str>>,
    commits: Option<CommitsView>,
    about: Blocks,
    feedback: Option<String>,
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

fn drivers<'a>(
    report: &'a Report,
    failures: &mut FailureStore<'a>,
    rerun_store: &mut RerunStore,
) -> Vec<DriverView<'a>> {
    let columns = report.case_positions();
    let excuse = report.excuses();
    let mut drivers = Vec::new();
    for row in report.rows() {
        let mut results = vec![NOT_RUN; report.cases.len()];
        let (mut milliseconds, mut mebibytes) = (vec![0; results.len()], vec![0; results.len()]);
        let mut reruns = BTreeMap::new();
        let mut answers = BTreeMap::new();
        let driver = &row[0].driver;
        let team = report.teams.iter().find(|team| team.name == *driver);
        let is_handed_in = team.is_some_and(|team| team.hand_in.is_some());
        for result in row {
            let Some(&column) = columns.get(&*result.case) else { continue };
            milliseconds[column] = (result.seconds * 1000.0).round() as u64;
            mebibytes[column] = result.peak_bytes.map_or(0, cost::mebibytes);
            if result.passed() {
                results[column] = PASSED;
                let digest = &*result.detail().reply_digest;
                if !digest.is_empty() {
                    answers.insert(
                        column,
                        (digest, Blocks::of(|page| page.verbatim("answer", &result.stdout))),
                    );
                }
            } else {
                results[column] = failures.add(result, excuse(result)) as isize;
                reruns.insert(column, rerun_store.add(result, is_handed_in));
            }
        }
        let name =
            printable(report.driver_label(driver).or(report.driver.as_deref()).unwrap_or(driver));
        drivers.push(DriverView { name, results, milliseconds, mebibytes, reruns, answers });
    }
    drivers
}

fn teams<'a>(report: &'a Report, folders: &[String]) -> Vec<TeamView<'a>> {
    let folders: HashMap<&str, &String> =
        report.teams.iter().map(|team| &*team.name).zip(folders).collect();
    let mut shortfalls = earnings::shortfalls(report);
    let mut teams = Vec::new();
    for (rank, team) in summary::ranking(report) {
        let folder = folders.get(&*team.name);
        let reason = team.marks.as_ref().map(|marks| printable(&marks.reason).into());
        let notes = [shortfalls.remove(&*team.name), dates::penalty(team), reason];
        teams.push(TeamView {
            name: printable(&team.name),
            rank,
            score: team.score,
            parts: score_parts(team),
            notes: notes.into_iter().flatten().filter(|note| !note.is_empty()).collect(),
            passed: team.passed,
            total: team.total,
            valid: team.valid_cases,
            cases: team.cases,
            attention: team.attention.iter().map(|note| printable(note)).collect(),
            commits: CommitsView::of(team),
            about: Blocks::of(|page| about_team(page, report, team)),
            feedback: folder.map(|folder| format!("{}/{folder}/feedback.html", super::TEAMS)),
        });
    }
    teams
}

fn score_parts(team: &Team) -> Vec<(String, f64)> {
    let Some(marks) = team.final_marks() else { return Vec::new() };
    let mut parts = vec![("Tests".into(), marks.tests), ("Driver".into(), marks.driver)];
    parts.extend(
        marks.groups.iter().map(|group| (format!("– {}", printable(&group.name)), group.points)),
    );
    if marks.adjustment != 0.0 {
        parts.push(("Adjustment".into(), marks.adjustment));
    }
    parts.extend(marks.set_score.map(|score| ("Set by staff".into(), score)));
    parts
}

fn about_team(page: &mut Page, report: &Report, team: &Team) {
    let Some(hand_in) = &team.hand_in else { return };
    if let Some(grading) = &report.grading {
        page.lines(
            Tone::Plain,
            &summary::marks(team, &grading.weights, report.not_final().as_deref()),
        );
    }
    page.lines(Tone::Warn, &team.attention);
    page.field("folder", hand_in.folder.as_deref().unwrap_or_default());
    page.field("commit", hand_in.version().unwrap_or_default());
    page.field("run as", hand_in.command.as_deref().unwrap_or_default());
    page.quote("build log", &hand_in.build_log, 150);
}
