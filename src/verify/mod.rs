//! Checks the fixtures themselves.

mod strength;

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use compare::json::Digest;
use strength::Reach;

use crate::driver::Driver;
use crate::engine::election::FolderGames;
use crate::engine::{Engine, Examined};
use crate::outcome::{Command, Finding, FindingKind, Report, Team};
use crate::suite::fixture;
use crate::suite::taken::TakenInputs;
use crate::suite::{Case, Origin, Suite};

pub struct Examination<T> {
    /// One entry a case, and `None` for those that a signal cut off.
    pub cases: Vec<Option<T>>,
    pub oracle: Option<String>,
    pub notices: Vec<String>,
}

/// Examines every case with the user's oracle, or else with its folder's game. `keep` takes from
/// each what the job needs, so that the rest can be freed.
pub fn examine_suite<T: Send + Sync>(
    engine: &Engine,
    suite: &Suite,
    keep: impl Fn(&Case, Examined, Option<&dyn Driver>) -> T + Sync,
) -> Result<Examination<T>> {
    let examine_all = |games: &FolderGames| {
        engine.progress.begin("verifying", suite.cases.len());
        engine.run_row(suite.cases.len(), |worker, index| {
            let case = &suite.cases[index];
            let fixture = worker.load(case);
            games.note(index, &fixture);
            let oracle = engine.oracle().or(games.driver_for(case));
            keep(case, worker.examine(case, fixture, oracle), oracle)
        })
    };
    let mut games = FolderGames::unused(suite, engine.settings.suite.max_fixture);
    let (cases, oracle) = match engine.oracle() {
        Some(oracle) => (examine_all(&games)?, Some(oracle.name().to_string())),
        None if engine.settings.suite.is_refereed => (examine_all(&games)?, None),
        None => (games.elect_during(examine_all)?, games.name()),
    };
    let mut notices = suite.notices.clone();
    if !games.without_game.is_empty()
        && engine.settings.comparison.checker.is_none()
        && !engine.rules_on_cases()
    {
        notices.push(unjudged_notice(suite, &games.without_game));
    }
    Ok(Examination { cases, oracle, notices })
}

fn unjudged_notice(suite: &Suite, without_game: &[&Path]) -> String {
    // Only the usual pairs are likely to have been meant for a game.
    let mut cause = "there is no oracle".to_owned();
    if suite.cases.iter().any(|case| matches!(case.origin, Origin::Pair)) {
        let folders: Vec<_> = without_game.iter().map(text::of_name).collect();
        cause = format!("no built-in game fits the inputs in {}", text::some_of(&folders, 3));
    }
    format!("{cause}, so only the files were checked; --oracle CMD checks requests and replies too")
}

pub struct Verify<'a> {
    pub engine: &'a Engine<'a>,
    pub suite: &'a Suite,
    pub against: &'a TakenInputs,
    pub strength: bool,
}

struct Checked {
    digests: [Digest; 2],
    has_requests: bool,
    findings: Vec<Finding>,
    reach: Option<Box<Reach>>,
}

impl Verify<'_> {
    pub fn report(&self) -> Result<Report> {
        let examination =
            examine_suite(self.engine, self.suite, |case, examined, oracle| Checked {
                digests: examined.fixture.digests(case),
                has_requests: examined.fixture.has_request(),
                reach: if self.strength { Reach::of(&examined, oracle) } else { None },
                findings: examined.fixture.findings,
            })?;
        let all = self.suite.cases.iter().zip(&examination.cases);
        let checked: Vec<(&Case, &Checked)> =
            all.filter_map(|(case, checked)| Some((case, checked.as_ref()?))).collect();

        let mut report = Report::new(Command::Verify);
        report.oracle = examination.oracle;
        report.skipped = self.suite.skipped.iter().map(fixture::info).collect();
        report.grouping = self.suite.grouping;
        report.notices = examination.notices;
        report.complete = checked.len() == self.suite.cases.len();
        let list_cases = || {
            let digests = checked.iter().map(|(case, checked)| (&*case.id, &checked.digests));
            report.identity.suite = fixture::suite_digest(digests);
            report.cases = checked.iter().map(|(case, _)| fixture::info(case)).collect();
        };
        report.findings = rayon::join(|| self.findings(&checked), list_cases).0;
        report.teams = self.suite.empty_teams.iter().map(Team::named).collect();
        report.tally_authors();
        self.doubt_oracle(&mut report);
        self.require_enough_cases(&mut report);
        if self.strength {
            add_strength(&checked, &mut report);
        }
        Ok(report)
    }

    /// Each case's own findings, and whether its input repeats an earlier one.
    fn findings(&self, checked: &[(&Case, &Checked)]) -> Vec<Finding> {
        // Two suites test different things, so an input may well be in both.
        let mut firsts: HashMap<(usize, &Digest), &Case> = HashMap::with_capacity(checked.len());
        let mut findings = Vec::new();
        for &(case, checked) in checked {
            findings.extend(checked.findings.iter().cloned());
            let input = &checked.digests[0];
            let first = *firsts.entry((case.suite, input)).or_insert(case);
            let first = self.against.original(input, &case.id).unwrap_or(first);
            if checked.has_requests && first.id != case.id {
                findings.push(fixture::duplicate(case, first));
            }
        }
        findings
    }

    fn doubt_oracle(&self, report: &mut Report) {
        let doubts = report.oracle_doubts();
        if !doubts.is_empty() {
            report.notices.extend(doubts);
        } else if self.engine.settings.suite.has_external_oracle()
            && report.cases.len() > 1
            && report.teams.iter().all(|team| team.valid_cases == 0)
        {
            report.notices.push("not one case is valid, so the oracle itself may be broken".into());
        }
    }

    fn require_enough_cases(&self, report: &mut Report) {
        let Some(least) = self.engine.settings.suite.min_cases else { return };
        if !report.complete {
            return;
        }
        for team in report.teams.iter().filter(|team| team.valid_cases < least) {
            let valid = text::count(team.valid_cases, "valid case");
            let message = format!("{} has {valid}, and needs {least}", team.name);
            let help = format!("add or mend {}", text::count(least - team.valid_cases, "case"));
            report
                .findings
                .push(Finding::new(FindingKind::TooFew, message, help).of_team(&team.name));
        }
    }
}

fn add_strength(checked: &[(&Case, &Checked)], report: &mut Report) {
    let reaches =
        checked.iter().filter_map(|(case, checked)| Some((&case.team, checked.reach.as_deref()?)));
    report.strength = strength::summarise(reaches);
    if report.strength.is_empty() {
        let notice = "--strength needs valid cases of a built-in game, and there are none";
        report.notices.push(notice.into());
    }
}
