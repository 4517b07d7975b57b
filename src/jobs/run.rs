//! Runs one driver on a suite.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};

use super::detect::{self, FolderGames};
use super::examine::Examined;
use super::{Progress, parallel};
use crate::check::Judge;
use crate::driver::{Driver, Response};
use crate::interrupt;
use crate::json::Digest;
use crate::outcome::{
    CaseInfo, CaseResult, Command, Excerpts, Finding, FindingKind, Identity, Report, Shard, Verdict,
};
use crate::paths::or_dot;
use crate::settings::{Feed, Settings};
use crate::suite::fixture::{self, Fixture};
use crate::suite::{Case, Suite};
use crate::text;

pub struct Run<'a> {
    /// With none, each folder's built-in game.
    pub driver: Option<&'a dyn Driver>,
    pub oracle: Option<&'a dyn Driver>,
    pub judge: &'a Judge,
    pub max_fixture: u64,
    pub settings: &'a Settings,
    pub shard: Option<Shard>,
    /// Under `--fail-fast`, says which cases stop the run by failing.
    pub stops_run: Option<&'a (dyn Fn(&str) -> bool + Sync)>,
    pub progress: &'a dyn Progress,
}

#[derive(Default)]
struct Done {
    digests: [Digest; 2],
    /// `None` for a case that is skipped, or another shard's.
    result: Option<CaseResult>,
    findings: Box<[Finding]>,
    excerpts: Option<Box<Excerpts>>,
    /// It deserves a second try, and has not had it yet.
    is_suspect: bool,
}

impl Done {
    fn failed(&self) -> bool {
        self.result.as_ref().is_some_and(|result| !result.passed())
    }
}

impl Run<'_> {
    pub fn all(&self, suite: &Suite) -> Result<Report> {
        let (report, gameless) =
            detect::with_games(suite, self.max_fixture, self.driver.is_none(), |games| {
                self.report(suite, games, self.attempt(suite, games))
            });
        if let Some(&folder) = gameless.first() {
            bail!(
                "no built-in game fits the inputs in {}; name the program to test with --driver CMD",
                text::of_name(or_dot(&suite.folders[folder]))
            );
        }
        let mut tried =
            report.results.iter().filter(|result| result.verdict != Verdict::BadFixture).peekable();
        if let Some(&first) = tried.peek()
            && tried.all(|result| result.verdict == Verdict::SpawnError)
        {
            bail!("{}: {}; check that it was built for this machine", first.driver, first.message);
        }
        Ok(report)
    }

    fn attempt(&self, suite: &Suite, games: &FolderGames) -> Vec<OnceLock<Done>> {
        let mut slots = parallel::slots(suite.cases.len());
        let is_mine = |index| Shard::takes(self.shard, index);
        let stops = |index: usize, done: &Done| {
            done.failed() && self.stops_run.is_some_and(|stops| stops(&suite.cases[index].id))
        };
        let work = |index: usize| {
            let (case, mut done) = (&suite.cases[index], Done::default());
            let fixture = Fixture::read(case, self.max_fixture);
            games.note(index, fixture.requests());
            done.digests = fixture.digests();
            if is_mine(index) {
                self.one(case, fixture, self.driver.or(games.of(case)), &mut done);
            }
            (!interrupt::happened()).then_some(done)
        };
        self.progress.begin("running", (0..slots.len()).filter(|&index| is_mine(index)).count());
        loop {
            let stopped = AtomicBool::new(false);
            parallel::fill(
                &slots,
                || stopped.load(Relaxed),
                |index| {
                    let done = work(index)?;
                    if stops(index, &done) {
                        stopped.store(true, Relaxed);
                    }
                    if is_mine(index) {
                        self.progress.step(done.failed());
                    }
                    Some(done)
                },
            );
            for index in parallel::redo_timeouts(&mut slots, |done| done.is_suspect, work) {
                let unconfirmed = slots[index].get_mut().and_then(|done| done.result.as_mut());
                unconfirmed
                    .into_iter()
                    .filter(|result| result.timed_out())
                    .for_each(|result| result.detail_mut().unconfirmed = true);
            }
            slots.iter_mut().filter_map(OnceLock::get_mut).for_each(|done| done.is_suspect = false);
            // A run that stopped for a timeout goes on if the second try passed.
            let failure_stands = || {
                slots
                    .iter()
                    .enumerate()
                    .any(|(index, slot)| slot.get().is_some_and(|done| stops(index, done)))
            };
            if !stopped.into_inner() || failure_stands() || interrupt::happened() {
                return slots;
            }
        }
    }

    fn one(&self, case: &Case, fixture: Fixture, driver: Option<&dyn Driver>, done: &mut Done) {
        let (valid, findings) = match self.oracle {
            Some(_) => {
                let mut examined =
                    Examined::of(case, fixture, self.oracle, self.judge, self.settings);
                examined.excuse_missing_output();
                done.is_suspect = examined.oracle_timed_out;
                examined.into_valid()
            }
            // With no game to refuse it, an empty input still needs a finding.
            None if driver.is_none() && fixture.requests() == Some(&[]) => {
                Examined::of(case, fixture, None, self.judge, self.settings).into_valid()
            }
            None => (
                fixture.input.zip(fixture.output).filter(|_| fixture.findings.is_empty()),
                fixture.findings,
            ),
        };
        let (Some((input, expected)), Some(driver)) = (valid, driver) else {
            let label = driver.map_or_else(|| "none".into(), |driver| driver.name().clone());
            done.result = findings
                .first()
                .filter(|_| self.oracle.is_none())
                .map(|first| bad_fixture(case, &label, first));
            done.findings = findings.into();
            return;
        };
        let loaded = fixture::LoadedCase { case: case.clone(), input, expected };
        let response = driver.open().run(&loaded.input);
        done.result = Some(self.judge.verdict(driver.name(), &loaded, &response));
        if let Response::Objected(objections) = response {
            done.findings = objections.into_iter().map(|found| case.own(found)).collect();
        }
        let fixture::LoadedCase { input, expected, .. } = loaded;
        if let Some(result) =
            done.result.as_mut().filter(|result| !result.passed() && done.findings.is_empty())
        {
            result.detail_mut().rerun =
                rerun(driver, case.file(), self.settings.execution.feed, input.was_recoded);
            done.excerpts = Some(Excerpts::of(&input.text, &expected.text));
            done.is_suspect = result.deserves_second_try();
        }
    }

    fn report(&self, suite: &Suite, games: &FolderGames, slots: Vec<OnceLock<Done>>) -> Report {
        let digests = suite
            .cases
            .iter()
            .zip(&slots)
            .filter_map(|(case, slot)| Some((&*case.id, &slot.get()?.digests)));
        let mine =
            || suite.cases.iter().enumerate().filter(|(index, _)| Shard::takes(self.shard, *index));
        let (suite_digest, mut cases): (_, Vec<CaseInfo>) = rayon::join(
            || fixture::suite_digest(digests),
            || mine().map(|(_, case)| fixture::info(case)).collect(),
        );
        let (complete, mut findings) = (slots.iter().all(|slot| slot.get().is_some()), Vec::new());
        let mut infos = cases.iter_mut();
        let results = slots
            .into_iter()
            .enumerate()
            .filter(|(index, _)| Shard::takes(self.shard, *index))
            .filter_map(|(_, slot)| {
                let (info, done) = (infos.next()?, slot.into_inner()?);
                info.excerpts = done.excerpts;
                findings.extend(done.findings);
                done.result
            });
        Report {
            results: results.collect(),
            complete,
            identity: Identity { suite: suite_digest, ..Identity::default() },
            cases,
            findings,
            shard: self.shard,
            driver: self.driver.map(|driver| driver.name().to_string()).or_else(|| games.label()),
            oracle: self.oracle.map(|oracle| oracle.name().to_string()),
            notices: suite.notices.clone(),
            ..Report::new(Command::Run)
        }
    }
}

fn bad_fixture(case: &Case, driver: &Arc<str>, finding: &Finding) -> CaseResult {
    CaseResult {
        message: finding.summary().into(),
        ..CaseResult::new(&case.id, driver, Verdict::BadFixture)
    }
}

/// Tallies a run, and holds a whole one to its gates. A shard leaves those to `merge`.
pub fn conclude(report: &mut Report) {
    report.tally_authors();
    if !report.is_whole() {
        return;
    }
    let valid: usize = report.teams.iter().map(|team| team.valid_cases).sum();
    if let Some(least) = report.gates.min_cases.filter(|&least| valid < least) {
        let message = format!(
            "the suite has {}, and --min-cases asks for {least}",
            text::count(valid, "valid case")
        );
        report.findings.push(Finding::new(
            FindingKind::TooFew,
            message,
            "look for cases that were deleted, renamed or broken",
        ));
    }
    if report.results.is_empty() {
        report
            .gates
            .failed
            .push("the driver was not run at all, since the oracle found no valid case".into());
    }
}

/// A command that gives a driver an input again, just as it got it.
pub fn rerun(
    driver: &dyn Driver,
    input: &std::path::Path,
    feed: Feed,
    was_recoded: bool,
) -> String {
    let Some(invocation) = driver.invocation() else { return String::new() };
    let file = text::of_name(input);
    let (file, label) = (text::shell_word(&file), text::shell_word(driver.name()));
    match feed {
        Feed::Verbatim if !was_recoded => format!("{} < {file}", invocation.anywhere()),
        Feed::Verbatim => format!("testfest run {file} --driver {label}"),
        _ => format!("testfest run {file} --driver {label} --feed {}", feed.name()),
    }
}
