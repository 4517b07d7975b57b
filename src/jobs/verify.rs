//! Checks the fixtures themselves.

use std::collections::HashMap;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::examine::Examined;
use super::strength::{self, Reach};
use super::{Progress, detect, parallel};
use crate::check::Judge;
use crate::driver::Driver;
use crate::json::Digest;
use crate::outcome::{Command, Finding, FindingKind, Report, Team};
use crate::paths::or_dot;
use crate::suite::fixture::{self, Fixture};
use crate::suite::{Case, Suite};
use crate::text;

/// How fixtures are examined, for every job that needs valid ones.
pub struct Examiner<'a> {
    /// With none, each folder's built-in game, if it has one.
    pub oracle: Option<&'a dyn Driver>,
    pub judge: &'a Judge,
    pub max_fixture: u64,
    pub settings: &'a crate::settings::Settings,
    pub progress: &'a dyn Progress,
}

pub fn with_examiner<T>(
    settings: &crate::settings::Settings,
    progress: &dyn Progress,
    job: impl FnOnce(&Examiner) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let oracle = crate::driver::oracle(settings)?;
    let judge = Judge::new(settings)?;
    job(&Examiner {
        oracle: oracle.as_deref(),
        settings,
        judge: &judge,
        max_fixture: settings.suite.max_fixture,
        progress,
    })
}

/// One entry a case, and `None` for those that an interrupt cut off.
pub struct Examination<T> {
    pub cases: Vec<Option<T>>,
    pub oracle: Option<String>,
    pub notices: Vec<String>,
}

impl Examiner<'_> {
    /// `keep` takes from each examined case what the job needs, so that the rest can be freed.
    pub fn all<T: Send + Sync>(
        &self,
        suite: &Suite,
        keep: impl Fn(&Case, Examined, Option<&dyn Driver>) -> T + Sync,
    ) -> Examination<T> {
        let (mut examination, gameless) =
            detect::with_games(suite, self.max_fixture, self.oracle.is_none(), |games| {
                let cases = self.each(suite.cases.len(), |index| {
                    let case = &suite.cases[index];
                    let (fixture, oracle) =
                        (Fixture::read(case, self.max_fixture), self.oracle.or(games.of(case)));
                    games.note(index, fixture.requests());
                    let examined = Examined::of(case, fixture, oracle, self.judge, self.settings);
                    (examined.oracle_timed_out, keep(case, examined, oracle))
                });
                let oracle =
                    self.oracle.map(|oracle| oracle.name().to_string()).or_else(|| games.label());
                Examination { cases, oracle, notices: suite.notices.clone() }
            });
        if !gameless.is_empty() && self.settings.comparison.checker.is_none() {
            let folders: Vec<_> = gameless
                .iter()
                .map(|&folder| text::of_name(or_dot(&suite.folders[folder])))
                .collect();
            examination.notices.push(format!(
                "no built-in game fits the inputs in {}, so only the files were checked; --oracle CMD checks requests and replies too",
                text::some_of(&folders, 3)
            ));
        }
        examination
    }

    /// Examines in parallel. `examine` also says whether the oracle timed out, to earn a second try.
    pub fn each<T: Send + Sync>(
        &self,
        count: usize,
        examine: impl Fn(usize) -> (bool, T) + Sync,
    ) -> Vec<Option<T>> {
        let work = |index| Some(examine(index)).filter(|_| !crate::interrupt::happened());
        let mut slots = parallel::slots(count);
        self.progress.begin("verifying", count);
        parallel::fill(
            &slots,
            || false,
            |index| work(index).inspect(|_| self.progress.step(false)),
        );
        parallel::redo_timeouts(&mut slots, |(timed_out, _)| *timed_out, work);
        slots.into_iter().map(OnceLock::into_inner).map(|done| done.map(|(_, kept)| kept)).collect()
    }
}

pub struct Options<'a> {
    /// Cases whose inputs count as taken.
    pub against: &'a [Case],
    pub min_cases: Option<usize>,
    pub strength: bool,
}

struct Checked {
    digests: [Digest; 2],
    has_requests: bool,
    findings: Vec<Finding>,
    reach: Option<Box<Reach>>,
}

pub fn verify(suite: &Suite, examiner: &Examiner, options: &Options) -> Report {
    let Examination { cases: checked, oracle, notices } =
        examiner.all(suite, |_, examined, oracle| Checked {
            digests: examined.fixture.digests(),
            has_requests: examined.fixture.requests().is_some_and(|requests| !requests.is_empty()),
            reach: options.strength.then(|| Reach::of(&examined, oracle)).flatten(),
            findings: examined.fixture.findings,
        });
    let done = || {
        suite
            .cases
            .iter()
            .zip(&checked)
            .filter_map(|(case, checked)| Some((case, checked.as_ref()?)))
    };
    let mut report = Report {
        oracle,
        notices,
        complete: done().count() == suite.cases.len(),
        ..Report::new(Command::Verify)
    };
    let taken: Vec<_> = options
        .against
        .par_iter()
        .map(|case| (Fixture::read(case, examiner.max_fixture).digests()[0], case))
        .collect();

    let mut originals: HashMap<&Digest, &Case> =
        HashMap::with_capacity(taken.len() + checked.len());
    originals.extend(taken.iter().rev().map(|(digest, case)| (digest, *case)));
    let list_findings = || {
        for (case, checked) in done() {
            report.findings.extend(checked.findings.iter().cloned());
            let first = *originals.entry(&checked.digests[0]).or_insert(case);
            if checked.has_requests && first.id != case.id {
                report.findings.push(duplicate(case, first));
            }
        }
    };
    let list_cases = || {
        report.identity.suite =
            fixture::suite_digest(done().map(|(case, checked)| (&*case.id, &checked.digests)));
        report.cases = done().map(|(case, _)| fixture::info(case)).collect();
    };
    rayon::join(list_findings, list_cases);
    report.teams = suite
        .empty_teams
        .iter()
        .map(|name| Team { name: name.clone(), ..Team::default() })
        .collect();
    report.tally_authors();
    if report.cases.len() > 1
        && examiner.settings.suite.oracle.as_ref().is_some_and(|oracle| !oracle.is_built_in())
        && report.teams.iter().all(|team| team.valid_cases == 0)
    {
        report.notices.push("not one case is valid, so the oracle itself may be broken".into());
    }

    let least = options.min_cases.filter(|_| report.complete).unwrap_or(0);
    for team in report.teams.iter().filter(|team| team.valid_cases < least) {
        let message = format!(
            "{} has {}, and needs {least}",
            team.name,
            text::count(team.valid_cases, "valid case")
        );
        report.findings.push(
            Finding::new(
                FindingKind::TooFew,
                message,
                format!("add or mend {}", text::count(least - team.valid_cases, "case")),
            )
            .of_team(&team.name),
        );
    }
    if options.strength {
        report.strength = strength::summarise(
            done().filter_map(|(case, checked)| Some((&case.team, checked.reach.as_deref()?))),
        );
        if report.strength.is_empty() {
            report
                .notices
                .push("--strength needs valid cases of a built-in game, and there are none".into());
        }
    }
    report
}

pub fn duplicate(case: &Case, first: &Case) -> Finding {
    let help = if case.team == first.team {
        "a repeat adds nothing; change it or delete it"
    } else {
        "change it, so that it tests something new"
    };
    fixture::finding(
        case,
        FindingKind::Duplicate,
        format!("this input equals {} as JSON", first.id),
        help,
    )
}
