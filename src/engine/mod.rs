//! Drivers on cases. Every command that runs a driver or an oracle does it here.
//!
//! A job describes its work as rows of cells, and says what to do in a cell with a [`Worker`]. The
//! engine spreads the cells over the threads, gives second tries, and stops on a signal.

pub mod election;
mod examine;
mod leaks;
mod oracle;
mod oracle_watch;
mod rerun;
mod scheduler;
mod second_try;
mod sessions;
#[cfg(test)]
mod tests;
mod trust;
mod warmths;
mod worker;

use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
pub use examine::Examined;
use exec::interrupt;
use leaks::Leaks;
pub use oracle::OracleRuling;
use oracle_watch::OracleWatch;
pub use rerun::{Rerun, TeamRerun};
use scheduler::Attempt;
pub use scheduler::{Cell, Row};
use sessions::Suspects;
use warmths::Warmths;
pub use worker::{Tested, Worker};

use crate::check::{Judge, Validator};
use crate::driver::{self, Driver, Response};
use crate::settings::{Compare, Settings, SuiteView, Unpaired};
use crate::suite::{Case, Request};

/// Hears how a job is getting on.
pub trait Progress: Sync {
    fn begin(&self, activity: &'static str, steps: usize);
    fn step(&self, failed: bool);
}

pub struct Engine<'a> {
    pub settings: &'a Settings,
    pub progress: &'a dyn Progress,
    /// For each suite, in the order of [`Compare::ALL`].
    judges: Vec<Vec<Judge>>,
    rerun: Rerun,
    oracle: Option<Box<dyn Driver>>,
    validator: Option<Validator>,
    oracle_watch: OracleWatch,
    suspects: Suspects,
    leaks: Leaks,
    pub warmths: Warmths,
}

impl<'a> Engine<'a> {
    pub fn new(settings: &'a Settings, progress: &'a dyn Progress) -> Result<Self> {
        let oracle = driver::oracle(settings)?;
        let judges =
            settings.suites().map(|view| judges_of(view, settings)).collect::<Result<_>>()?;
        Ok(Self {
            settings,
            progress,
            judges,
            rerun: Rerun::new(settings),
            oracle,
            validator: settings
                .suite
                .validator
                .as_ref()
                .map(|command| Validator::new(command, &settings.execution))
                .transpose()?,
            oracle_watch: OracleWatch::default(),
            suspects: Suspects::default(),
            leaks: Leaks::default(),
            warmths: Warmths::default(),
        })
    }

    pub fn judge(&self, case: &Case) -> &Judge {
        &self.judges[case.suite][case.compare as usize]
    }

    /// Whether a program of the user's says which cases are valid.
    pub fn rules_on_cases(&self) -> bool {
        self.oracle.is_some() || self.validator.is_some()
    }

    /// Fails if some case expects nothing, and nothing could judge the replies to it.
    pub fn ensure_judges(&self) -> Result<()> {
        if self.settings.suite.is_refereed {
            let has_checker = self.settings.suites().any(|view| view.comparison.checker.is_some());
            ensure!(!has_checker, "a referee judges the driver itself, so drop --checker");
            return Ok(());
        }
        for view in self.settings.suites().filter(|view| view.layout.unpaired == Unpaired::Run) {
            let has_judge = view.comparison.checker.is_some() || self.oracle.is_some();
            ensure!(
                has_judge,
                "--unpaired run needs a --checker or a --referee to judge the replies"
            );
        }
        Ok(())
    }

    /// The oracle that the user named, if any.
    pub fn oracle(&self) -> Option<&dyn Driver> {
        self.oracle.as_deref()
    }

    /// What the job has shown about its programs.
    pub fn warnings(&self) -> Vec<String> {
        [self.leaks.take_warnings(), self.warmths.warnings()].concat()
    }

    fn ruling(&self, response: Response, request: Request) -> OracleRuling {
        self.oracle_watch.note(&response);
        OracleRuling::of(response, request, &self.settings.execution.limits())
    }

    /// Does `work` in every cell, and gives its values row by row. A cell that was not reached,
    /// because of a signal or [`Worker::stop_run`], is `None`.
    pub fn run<'d, T: Send + Sync>(
        &'d self,
        rows: &[Row],
        work: impl Fn(&mut Worker<'d>, Cell) -> T + Sync,
    ) -> Result<Vec<Vec<Option<T>>>> {
        let mut slots: Vec<Vec<OnceLock<Attempt<T>>>> = rows.iter().map(Row::slots).collect();
        loop {
            let was_stopped = scheduler::fill(rows, &slots, |row| {
                let mut worker = Worker::new(self);
                let work = &work;
                move |column| {
                    let attempt = worker.attempt(Cell { row, column }, work);
                    self.progress.step(attempt.signs.failed);
                    attempt
                }
            });
            if scheduler::discard_distrusted(&mut slots) && !interrupt::happened() {
                continue;
            }
            let suspects = self.suspects.take();
            for (row, slots) in slots.iter_mut().enumerate() {
                let mut worker = Worker::for_second_tries(self);
                let accused = suspects.iter().filter(|cell| cell.row == row);
                let accused = accused.map(|cell| cell.column).collect();
                second_try::give(slots, &accused, |column| {
                    worker.attempt(Cell { row, column }, &work)
                });
            }
            // A run that was stopped by a failure goes on if the second try passed.
            let mut attempts = slots.iter().flatten().filter_map(OnceLock::get);
            let stop_stands = attempts.any(|attempt| attempt.signs.stops_run);
            if !was_stopped || stop_stands || interrupt::happened() {
                break;
            }
        }
        self.oracle_watch.ensure_started()?;
        let value = |slot: OnceLock<Attempt<T>>| Some(slot.into_inner()?.value);
        Ok(slots.into_iter().map(|row| row.into_iter().map(value).collect()).collect())
    }

    /// The same for a matrix of one row.
    pub fn run_row<'d, T: Send + Sync>(
        &'d self,
        length: usize,
        work: impl Fn(&mut Worker<'d>, usize) -> T + Sync,
    ) -> Result<Vec<Option<T>>> {
        let rows = [Row { length, driver: None }];
        Ok(self.run(&rows, |worker, cell| work(worker, cell.column))?.remove(0))
    }
}

fn judges_of(view: SuiteView, settings: &Settings) -> Result<Vec<Judge>> {
    let judge = |compare| Judge::new(compare, view.comparison, &settings.execution);
    let judges: Result<Vec<Judge>> = Compare::ALL.into_iter().map(judge).collect();
    match view.named {
        Some(named) => judges.with_context(|| format!("in the suite {}", named.name)),
        None => judges,
    }
}
