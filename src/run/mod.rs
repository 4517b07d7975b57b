//! Runs drivers on a suite: a matrix with a row for each, and most often just one.

mod answers;
mod hints;
mod live;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use compare::json::Digest;
use exec::interrupt;
use live::InOrder;
pub use live::{EarlyFailure, FailureListener};
use rayon::prelude::*;

use crate::driver::{Driver, Seat, loopback_notice};
use crate::engine::election::FolderGames;
use crate::engine::{Cell, Engine, Examined, Row, Tested, Worker};
use crate::gates::{Expectations, conclusion};
use crate::outcome::{CaseResult, Command, Excerpts, Finding, FindingKind, Report, Shard, Verdict};
use crate::paths;
use crate::suite::fixture::{self, Fixture};
use crate::suite::{Case, Suite};
use crate::verify;

pub struct Run<'a> {
    pub engine: &'a Engine<'a>,
    pub suite: &'a Suite,
    /// Each has a seat for each of the settings' suites.
    pub rows: Vec<Vec<Seat<'a>>>,
    pub shard: Option<Shard>,
    pub expectations: &'a Expectations<'a>,
    pub fail_fast: bool,
    pub listener: FailureListener<'a>,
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
        self.engine.ensure_judges()?;
        let mut games = FolderGames::unused(self.suite, self.engine.settings.suite.max_fixture);
        let undriven =
            self.suite.cases.iter().filter(|case| matches!(self.rows[0][case.suite], Seat::Game));
        let undriven: HashSet<&Path> =
            undriven.map(|case| paths::or_dot(&self.suite.folders[case.folder])).collect();
        let execution = &self.engine.settings.execution;
        ensure!(
            undriven.is_empty() || execution.referee.is_none(),
            "name the program to test with --driver CMD"
        );
        let mut report = if undriven.is_empty() {
            self.run_with(&games, Some(InOrder::new(self.listener)))?
        } else {
            // The results of a wrong guess at the game are thrown away, so none is shown early.
            games.elect_during(|games| self.run_with(games, None))?
        };
        if let Some(folder) = games.without_game.iter().find(|folder| undriven.contains(*folder)) {
            bail!(
                "no built-in game fits the inputs in {}; name the program to test with --driver CMD",
                text::of_name(folder)
            );
        }
        report.notices.extend(self.engine.warnings());
        report.notices.extend(loopback_notice(execution, false)?);
        report.notices.extend(execution.quota_notice());
        conclusion::ensure_started(&mut report)?;
        if report.gates.min_cases.is_some() && self.engine.oracle().is_none() {
            report.gates.verified_cases = Some(self.count_valid_cases()?);
        }
        conclusion::conclude(&mut report);
        Ok(report)
    }

    /// With no oracle, a run takes each fixture on trust. `--min-cases` does not.
    fn count_valid_cases(&self) -> Result<usize> {
        let examination = verify::examine_suite(self.engine, self.suite, |_, examined, _| {
            examined.fixture.findings.is_empty()
        })?;
        Ok(examination.cases.iter().filter(|is_valid| **is_valid == Some(true)).count())
    }

    fn run_with(&self, games: &FolderGames, live: Option<InOrder>) -> Result<Report> {
        let cases = &self.suite.cases;
        let (ours, others): (Vec<usize>, Vec<usize>) =
            (0..cases.len()).partition(|&index| Shard::takes(self.shard, index));
        let rows: Vec<Row> =
            self.rows.iter().map(|_| Row { length: ours.len(), driver: None }).collect();
        self.engine.progress.begin("running", rows.len() * ours.len());
        let done = self.engine.run(&rows, |worker, Cell { row, column }| {
            let done = self.run_cell(worker, games, row, ours[column]);
            if self.fail_fast && self.is_unexpected_failure(&done) {
                worker.stop_run();
            }
            if let Some(live) = &live
                && !worker.is_second_try()
                && !interrupt::happened()
            {
                live.done(row * ours.len() + column, self.early_failure(&done, worker));
            }
            done
        })?;

        let mut report = Report::new(Command::Run);
        let (suite_digest, infos) = rayon::join(
            || self.suite_digest(games, &done[0], &others),
            || ours.iter().map(|&index| fixture::info(&cases[index])).collect(),
        );
        report.identity.suite = suite_digest;
        report.cases = infos;
        report.complete = done.iter().flatten().all(Option::is_some) && !interrupt::happened();
        report.shard = self.shard;
        report.driver = self.driver_names(games);
        report.oracle = self.engine.oracle().map(|oracle| oracle.name().to_string());
        report.validator =
            self.engine.settings.suite.validator.as_ref().map(|command| command.text.clone());
        if Shard::takes(self.shard, 0) {
            report.skipped = self.suite.skipped.iter().map(fixture::info).collect();
        }
        report.grouping = self.suite.grouping;
        report.notices = self.suite.notices.clone();
        report.gates.min_cases = self.engine.settings.suite.min_cases;
        for row in done {
            add_row(&mut report, row);
        }
        if self.rows.len() > 1 {
            report.drivers = self
                .rows
                .iter()
                .filter_map(|row| driver_of(row))
                .map(|driver| driver.name().clone())
                .collect();
            report.restore_order();
            answers::keep_differing(&mut report);
        }
        let execution = &self.engine.settings.execution;
        let serves = |row: &Vec<Seat>| {
            driver_of(row).and_then(Driver::invocation).is_some_and(|how| how.serves)
        };
        if !self.rows.iter().any(serves) && execution.referee.is_none() {
            report.hint = hints::for_per_case(&report, execution);
        } else if self.rows.len() == 1 && serves(&self.rows[0]) {
            report.hint = hints::for_server(&report.results);
        }
        Ok(report)
    }

    fn run_cell(
        &self,
        worker: &mut Worker<'a>,
        games: &FolderGames,
        row: usize,
        index: usize,
    ) -> Done {
        let case = &self.suite.cases[index];
        let fixture = worker.load(case);
        games.note(index, &fixture);
        match self.rows[row][case.suite] {
            Seat::Driver(driver) => self.run_case(worker, case, fixture, Some(driver)),
            Seat::Game => self.run_case(worker, case, fixture, games.driver_for(case)),
            Seat::Empty => Done { digests: fixture.digests(case), ..Done::default() },
        }
    }

    fn run_case(
        &self,
        worker: &mut Worker<'a>,
        case: &Case,
        fixture: Fixture,
        driver: Option<&'a dyn Driver>,
    ) -> Done {
        let mut done = Done { digests: fixture.digests(case), ..Done::default() };
        let oracle = self.engine.oracle();
        let mut examined = if self.engine.rules_on_cases() || driver.is_none() {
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
                let is_ruling = |error: &Finding| {
                    matches!(error.kind, FindingKind::InvalidInput | FindingKind::OracleFailed)
                };
                let is_ruled_out = oracle.is_some()
                    || (self.engine.rules_on_cases() && errors.iter().any(is_ruling));
                if !is_ruled_out {
                    done.result = Some(bad_fixture(case, driver, &errors[0]));
                }
                done.findings = errors.into();
                return done;
            }
        };
        // A folder with no game ends the run, once its election is over.
        let Some(driver) = driver else { return done };
        let Tested { mut result, objections, replies, .. } =
            worker.test_expecting(driver, &loaded, |result: &CaseResult| {
                self.expectations.excuses(result)
            });
        let is_compared = self.rows.len() > 1 && result.passed();
        let own_answer =
            replies.filter(|own| is_compared && !loaded.expected.has_same_content(own));
        if let Some(replies) = &own_answer {
            answers::note(&mut result, replies);
        }
        if own_answer.is_some() || (!result.passed() && objections.is_empty()) {
            done.excerpts = Some(loaded.excerpts(self.engine.settings.execution.feed));
        }
        done.result = Some(result);
        done.findings = objections.into();
        done
    }

    fn driver_names(&self, games: &FolderGames) -> Option<String> {
        let suites: Vec<usize> = self
            .suite
            .cases
            .chunk_by(|a, b| a.suite == b.suite)
            .map(|cases| cases[0].suite)
            .collect();
        let mut names = Vec::new();
        for seat in self.rows.iter().flat_map(|row| suites.iter().map(|&suite| row[suite])) {
            let name = match seat {
                Seat::Driver(driver) => Some(driver.name().to_string()),
                Seat::Game => games.name(),
                Seat::Empty => None,
            };
            names.extend(name.filter(|name| !names.contains(name)));
        }
        if names.is_empty() { None } else { Some(names.join(" and ")) }
    }

    /// A driver that cannot start gets one message at the end instead.
    fn early_failure(&self, done: &Done, worker: &Worker) -> Option<Box<EarlyFailure>> {
        let result = done.result.as_ref()?;
        let awaits_second_try = worker.deserves_second_try();
        if !self.is_unexpected_failure(done)
            || result.verdict == Verdict::SpawnError
            || !(awaits_second_try || self.expectations.is_urgent(result))
        {
            return None;
        }
        Some(Box::new(EarlyFailure {
            result: result.clone(),
            errors: done.findings.clone(),
            is_one_of_several: self.rows.len() > 1,
            awaits_second_try,
        }))
    }

    /// One driver that cannot start does not stop the others.
    fn is_unexpected_failure(&self, done: &Done) -> bool {
        let Some(result) = &done.result else { return false };
        let is_one_of_several = self.rows.len() > 1 && result.verdict == Verdict::SpawnError;
        !result.passed() && !is_one_of_several && !self.expectations.excuses(result)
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
            Some(fixture.digests(&cases[index]))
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

fn driver_of<'a>(row: &[Seat<'a>]) -> Option<&'a dyn Driver> {
    row.iter().find_map(|seat| if let Seat::Driver(driver) = seat { Some(*driver) } else { None })
}

/// Every row finds the same faults in a fixture, and they are kept once.
fn add_row(report: &mut Report, row: Vec<Option<Done>>) {
    let noted: HashSet<Arc<str>> =
        report.findings.iter().filter_map(|found| found.case.clone()).collect();
    let mut infos = report.cases.iter_mut();
    let results = row.into_iter().filter_map(|done| {
        let (info, done) = (infos.next()?, done?);
        info.excerpts = info.excerpts.take().or(done.excerpts);
        if !done.findings.is_empty() && !noted.contains(&info.id) {
            report.findings.extend(done.findings);
        }
        done.result
    });
    // Collecting lets the results take over the row's memory.
    let results: Vec<CaseResult> = results.collect();
    if report.results.is_empty() {
        report.results = results;
    } else {
        report.results.extend(results);
    }
}

fn bad_fixture(case: &Case, driver: Option<&dyn Driver>, error: &Finding) -> CaseResult {
    let name: Arc<str> = driver.map_or_else(|| "none".into(), |driver| driver.name().clone());
    let mut result = CaseResult::new(&case.id, &name, Verdict::BadFixture);
    result.message = error.summary().into();
    result
}
