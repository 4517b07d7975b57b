//! Runs one driver on a suite: a matrix with one row.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::known_failures::KnownFailures;
use super::verify;
use crate::driver::Driver;
use crate::engine::election::FolderGames;
use crate::engine::{Engine, Examined, Tested, Worker};
use crate::json::Digest;
use crate::outcome::{CaseResult, Command, Excerpts, Finding, FindingKind, Report, Shard, Verdict};
use crate::suite::fixture::{self, Fixture};
use crate::suite::{Case, Suite};
use crate::{interrupt, paths, text};

pub struct Run<'a> {
    pub engine: &'a Engine<'a>,
    pub suite: &'a Suite,
    /// For each of the settings' suites. With none, each folder's built-in game.
    pub drivers: Vec<Option<&'a dyn Driver>>,
    pub shard: Option<Shard>,
    pub known_failures: Option<&'a KnownFailures>,
    pub fail_fast: bool,
}

/// What is kept of a case once its files have been freed.
#[derive(Default)]
struct Done {
    digests: [Digest; 2],
    /// `None` for a case that the oracle found invalid.
    result: Option<CaseResult>,
    findings: Box<[Finding]>,
    excerpts: Option<Box<Excerpts>>,
}

impl<'a> Run<'a> {
    pub fn report(&self) -> Result<Report> {
        let mut games = FolderGames::unused(self.suite, self.engine.settings.suite.max_fixture);
        let undriven = self.suite.cases.iter().filter(|case| self.drivers[case.suite].is_none());
        let undriven: HashSet<&Path> =
            undriven.map(|case| paths::or_dot(&self.suite.folders[case.folder])).collect();
        let mut report = if undriven.is_empty() {
            self.run_with(&games)?
        } else {
            games.elect_during(|games| self.run_with(games))?
        };
        if let Some(folder) = games.without_game.iter().find(|folder| undriven.contains(*folder)) {
            bail!(
                "no built-in game fits the inputs in {}; name the program to test with --driver CMD",
                text::of_name(folder)
            );
        }
        report.notices.extend(self.engine.leaks.take_warnings());
        ensure_started(&report.results)?;
        if report.gates.min_cases.is_some() && self.engine.oracle().is_none() {
            report.gates.verified_cases = Some(self.count_valid_cases()?);
        }
        conclude(&mut report);
        Ok(report)
    }

    /// With no oracle, a run takes each fixture on trust. `--min-cases` does not.
    fn count_valid_cases(&self) -> Result<usize> {
        let examination = verify::examine_suite(self.engine, self.suite, |_, examined, _| {
            examined.fixture.findings.is_empty()
        })?;
        Ok(examination.cases.iter().filter(|is_valid| **is_valid == Some(true)).count())
    }

    fn run_with(&self, games: &FolderGames) -> Result<Report> {
        let cases = &self.suite.cases;
        let (ours, others): (Vec<usize>, Vec<usize>) =
            (0..cases.len()).partition(|&index| Shard::takes(self.shard, index));
        self.engine.progress.begin("running", ours.len());
        let done = self.engine.run_row(ours.len(), |worker, column| {
            let case = &cases[ours[column]];
            let fixture = worker.load(case);
            games.note(ours[column], &fixture);
            let done = self.run_case(
                worker,
                case,
                fixture,
                self.drivers[case.suite].or(games.driver_for(case)),
            );
            if self.fail_fast && self.is_unexpected_failure(&done) {
                worker.stop_run();
            }
            done
        })?;

        let mut report = Report::new(Command::Run);
        let (suite_digest, infos) = rayon::join(
            || self.suite_digest(games, &done, &others),
            || ours.iter().map(|&index| fixture::info(&cases[index])).collect(),
        );
        report.identity.suite = suite_digest;
        report.cases = infos;
        report.complete = done.iter().all(Option::is_some) && !interrupt::happened();
        report.shard = self.shard;
        report.driver = self.driver_names(games);
        report.oracle = self.engine.oracle().map(|oracle| oracle.name().to_string());
        if Shard::takes(self.shard, 0) {
            report.skipped = self.suite.skipped.iter().map(fixture::info).collect();
        }
        report.grouping = self.suite.grouping;
        report.notices = self.suite.notices.clone();
        report.gates.min_cases = self.engine.settings.suite.min_cases;
        // Collecting from `done` lets the results take over its memory.
        let mut infos = report.cases.iter_mut();
        let results = done.into_iter().filter_map(|done| {
            let (info, done) = (infos.next()?, done?);
            info.excerpts = done.excerpts;
            report.findings.extend(done.findings);
            done.result
        });
        report.results = results.collect();
        Ok(report)
    }

    fn run_case(
        &self,
        worker: &mut Worker<'a>,
        case: &Case,
        fixture: Fixture,
        driver: Option<&'a dyn Driver>,
    ) -> Done {
        let mut done = Done { digests: fixture.digests(), ..Done::default() };
        let oracle = self.engine.oracle();
        let mut examined = if oracle.is_some() || driver.is_none() {
            worker.examine(case, fixture, oracle)
        } else {
            Examined::unasked(fixture)
        };
        if oracle.is_some() {
            examined.excuse_missing_output();
        }
        let loaded = match examined.into_valid(case) {
            Ok(loaded) => loaded,
            Err(errors) => {
                if oracle.is_none() {
                    done.result = Some(bad_fixture(case, driver, &errors[0]));
                }
                done.findings = errors.into();
                return done;
            }
        };
        // A folder with no game ends the run, once its election is over.
        let Some(driver) = driver else { return done };
        let Tested { result, objections, .. } =
            worker.test_expecting(driver, &loaded, |result| self.is_known(result));
        if !result.passed() && objections.is_empty() {
            done.excerpts = Some(loaded.excerpts());
        }
        done.result = Some(result);
        done.findings = objections.into();
        done
    }

    fn driver_names(&self, games: &FolderGames) -> Option<String> {
        let mut names = Vec::new();
        for cases in self.suite.cases.chunk_by(|a, b| a.suite == b.suite) {
            let own = self.drivers[cases[0].suite].map(|driver| driver.name().to_string());
            if let Some(name) = own.or_else(|| games.name())
                && !names.contains(&name)
            {
                names.push(name);
            }
        }
        if names.is_empty() { None } else { Some(names.join(" and ")) }
    }

    fn is_unexpected_failure(&self, done: &Done) -> bool {
        done.result.as_ref().is_some_and(|result| !result.passed() && !self.is_known(result))
    }

    fn is_known(&self, result: &CaseResult) -> bool {
        self.known_failures.is_some_and(|known| known.excuses(result))
    }

    /// A shard reads the other shards' cases too, so that all have the same digest.
    fn suite_digest(&self, games: &FolderGames, done: &[Option<Done>], others: &[usize]) -> String {
        let cases = &self.suite.cases;
        let read = |&index: &usize| {
            if interrupt::happened() {
                return None;
            }
            let fixture = Fixture::read(&cases[index], self.engine.settings.suite.max_fixture);
            games.note(index, &fixture);
            Some(fixture.digests())
        };
        let theirs: Vec<_> = others.par_iter().map(read).collect();
        let mut theirs = theirs.iter().map(Option::as_ref);
        let mut ours = done.iter().map(|done| done.as_ref().map(|done| &done.digests));
        fixture::suite_digest(cases.iter().enumerate().filter_map(|(index, case)| {
            let digests = if Shard::takes(self.shard, index) { ours.next() } else { theirs.next() };
            Some((&*case.id, digests??))
        }))
    }
}

fn bad_fixture(case: &Case, driver: Option<&dyn Driver>, error: &Finding) -> CaseResult {
    let name: Arc<str> = driver.map_or_else(|| "none".into(), |driver| driver.name().clone());
    let mut result = CaseResult::new(&case.id, &name, Verdict::BadFixture);
    result.message = error.summary().into();
    result
}

/// A driver that never started gets one message, not a failure for each case.
fn ensure_started(results: &[CaseResult]) -> Result<()> {
    let mut tried =
        results.iter().filter(|result| result.verdict != Verdict::BadFixture).peekable();
    if let Some(&first) = tried.peek()
        && tried.all(|result| result.verdict == Verdict::SpawnError)
    {
        bail!("{}: {}", first.driver, first.message);
    }
    Ok(())
}

/// Tallies a run, and holds a whole one to its gates. A shard leaves those to `merge`.
pub fn conclude(report: &mut Report) {
    report.tally_authors();
    if !report.is_whole() {
        return;
    }
    report.notices.extend(report.oracle_doubts());
    let without_errors = report.teams.iter().map(|team| team.valid_cases).sum();
    let valid = report.gates.verified_cases.unwrap_or(without_errors);
    if let Some(least) = report.gates.min_cases
        && valid < least
    {
        let valid = text::count(valid, "valid case");
        report.findings.push(Finding::new(
            FindingKind::TooFew,
            format!("the suite has {valid}, and --min-cases asks for {least}"),
            "look for cases that were deleted, renamed or broken",
        ));
    }
    if report.results.is_empty() {
        let gate = "the driver was not run at all, since the oracle found no valid case";
        report.gates.failed.push(gate.into());
    }
}
