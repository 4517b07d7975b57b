//! What the index page's script shows. Its types are mirrored at the top of `templates/index.js`.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Serialize;

use crate::games::{self, GAMES};
use crate::json;
use crate::outcome::{CaseInfo, CaseResult, Command, Report, Standing, Verdict};
use crate::report::page::{Page, Tone};
use crate::report::{boards, failure, finding, summary};
use crate::text::printable;

const PASSED: isize = -1;
const NOT_RUN: isize = -2;

#[derive(Serialize)]
pub struct Model<'a> {
    command: Command,
    standings: String,
    notices: Vec<Cow<'a, str>>,
    cases: Vec<Case<'a>>,
    drivers: Vec<Driver<'a>>,
    teams: Vec<Team<'a>>,
    failures: Vec<Failure>,
    findings: Vec<Note<'a>>,
    disputes: Vec<Note<'a>>,
}

#[derive(Serialize)]
struct Case<'a> {
    id: Cow<'a, str>,
    author: Cow<'a, str>,
    standing: String,
    files: Page,
}

#[derive(Serialize)]
struct Driver<'a> {
    name: Cow<'a, str>,
    /// For each case, an index into the failures, or [`PASSED`] or [`NOT_RUN`].
    results: Vec<isize>,
}

#[derive(Serialize)]
struct Team<'a> {
    name: Cow<'a, str>,
    rank: usize,
    score: Option<f64>,
    passed: usize,
    total: usize,
    valid: usize,
    cases: usize,
    attention: Vec<Cow<'a, str>>,
    about: Page,
    feedback: Option<String>,
}

#[derive(Serialize)]
struct Failure {
    verdict: Verdict,
    /// Failures of one case share it when the drivers did the same.
    group: usize,
    page: Page,
}

#[derive(Serialize)]
struct Note<'a> {
    case: Cow<'a, str>,
    team: Cow<'a, str>,
    title: String,
    page: Page,
}

impl<'a> Model<'a> {
    pub fn of(report: &'a Report, folders: &[String]) -> Self {
        let (drivers, failures) = results(report);
        let (errors, is_fest) = (report.errors_by_case(), report.grading.is_some());
        let findings = report.findings.iter().map(|found| Note {
            case: printable(found.case.as_deref().unwrap_or_default()),
            team: printable(&found.team),
            title: found.kind.to_string(),
            page: Page::of(|page| finding::show(page, found)),
        });
        let disputes = report.disputes().iter().map(|dispute| Note {
            case: printable(&dispute.case),
            team: "".into(),
            title: printable(&dispute.reason).into(),
            page: Page::of(|page| {
                page.field("drivers", dispute.teams.join(", "));
                dispute.result.iter().for_each(|result| failure::body(page, result));
                page.field(
                    "to settle it",
                    format!("add {:?} to accept or reject in testfest.toml", dispute.case),
                );
            }),
        });
        let strength =
            Page::of(|page| crate::report::terminal::strength::show(page, &report.strength));
        let strength = (!report.strength.is_empty()).then(|| Note {
            case: "".into(),
            team: "".into(),
            title: "strength".into(),
            page: strength,
        });
        Self {
            command: report.command,
            standings: if is_fest { summary::standings(report) } else { String::new() },
            notices: report
                .gates
                .failed
                .iter()
                .chain(&report.notices)
                .map(|notice| printable(notice))
                .collect(),
            cases: report
                .cases
                .iter()
                .map(|info| case(info, errors.contains_key(&*info.id)))
                .collect(),
            drivers,
            teams: teams(report, folders),
            failures,
            findings: strength.into_iter().chain(findings).collect(),
            disputes: disputes.collect(),
        }
    }
}

fn case(info: &CaseInfo, is_broken: bool) -> Case<'_> {
    let standing = match info.standing {
        _ if info.known_failure => "known failure".into(),
        Some(standing) => standing.to_string(),
        None if is_broken => Standing::Invalid.to_string(),
        None => "valid".into(),
    };
    let files = Page::of(|page| {
        let Some(excerpts) = &info.excerpts else { return };
        page.verbatim("input", &excerpts.input);
        page.verbatim("expected", &excerpts.expected);
        let [requests, replies] =
            [&excerpts.input, &excerpts.expected].map(|text| json::parse(text).unwrap_or_default());
        let picture = games::shape_of(&requests)
            .and_then(|game| replies.iter().find_map(|reply| GAMES[game].draw(reply)));
        if let Some(picture) = picture {
            page.gap();
            page.line(Tone::Dim, format!("expected board ({})", picture.legend));
            boards::alone(&picture).iter().for_each(|line| page.line(Tone::Plain, line));
        }
    });
    Case { id: printable(&info.id), author: printable(&info.team), standing, files }
}

/// Stores a failure once, however many drivers share it.
fn results(report: &Report) -> (Vec<Driver<'_>>, Vec<Failure>) {
    let columns: HashMap<&str, usize> =
        report.cases.iter().map(|case| &*case.id).zip(0..).collect();
    let is_fest = report.grading.is_some();
    let (mut failures, mut stored, mut groups) = (Vec::new(), HashMap::new(), HashMap::new());
    let mut store = |result: &CaseResult| {
        let deed = (
            result.verdict,
            result.message.clone(),
            result.detail().reply_digest.clone(),
            result.likeness().map(|(_, _, stderr)| stderr.to_owned()),
        );
        let case = (result.likeness().is_none() || !is_fest).then(|| result.case.clone());
        *stored
            .entry((deed.clone(), case, result.stdout.clone(), result.stderr.clone()))
            .or_insert_with(|| {
                let fresh = groups.len();
                let page = Page::of(|page| {
                    failure::body(page, result);
                    failure::wrong_replies(page, result);
                    page.field("rerun", if is_fest { "" } else { &result.detail().rerun });
                });
                failures.push(Failure {
                    verdict: result.verdict,
                    group: *groups.entry(deed).or_insert(fresh),
                    page,
                });
                failures.len() as isize - 1
            })
    };
    let rows = report.results.chunk_by(|a, b| !is_fest || a.driver == b.driver).map(|row| {
        let mut results = vec![NOT_RUN; report.cases.len()];
        for (result, &column) in
            row.iter().filter_map(|result| Some((result, columns.get(&*result.case)?)))
        {
            results[column] = if result.passed() { PASSED } else { store(result) };
        }
        Driver { name: printable(report.driver.as_deref().unwrap_or(&row[0].driver)), results }
    });
    (rows.collect(), failures)
}

fn teams<'a>(report: &'a Report, folders: &[String]) -> Vec<Team<'a>> {
    let folders: HashMap<&str, &String> =
        report.teams.iter().map(|team| &*team.name).zip(folders).collect();
    let team = |(rank, team): (usize, &'a crate::outcome::Team)| Team {
        name: printable(&team.name),
        rank,
        score: team.score,
        passed: team.passed,
        total: team.total,
        valid: team.valid_cases,
        cases: team.cases,
        attention: team.attention.iter().map(|note| printable(note)).collect(),
        about: Page::of(|page| {
            let Some(hand_in) = &team.hand_in else { return };
            summary::marks(report, team).iter().for_each(|line| page.line(Tone::Plain, line));
            team.attention.iter().for_each(|note| page.line(Tone::Warn, note));
            for (label, fact) in [
                ("folder", &hand_in.folder),
                ("commit", &hand_in.commit),
                ("run as", &hand_in.command),
            ] {
                page.field(label, fact.as_deref().unwrap_or_default());
            }
            page.quote("build log", &hand_in.build_log, 150);
        }),
        feedback: folders
            .get(&*team.name)
            .map(|folder| format!("{}/{folder}/feedback.html", super::TEAMS)),
    };
    summary::ranking(report).into_iter().map(team).collect()
}
