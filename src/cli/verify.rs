use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::ValueHint;

use super::config::Config;
use super::console::Bar;
use super::flags::{self, Cases, Conduct, Judging, Known};
use super::publish::Reports;
use crate::check::Judge;
use crate::driver::Driver;
use crate::jobs::verify::{self, Examiner, Options};

/// Check the fixtures themselves, and say how to mend them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest verify Deliverables/3/3.1 --min-cases 5 --strength
  testfest verify tests --oracle 'python3 reference.py' --against staff-tests")]
pub struct Args {
    #[command(flatten)]
    cases: Cases,
    /// Count the inputs here as taken when looking for duplicates
    #[arg(long, value_name = "PATH", help_heading = "Cases")]
    against: Vec<PathBuf>,
    #[command(flatten)]
    examining: Examining,
    #[command(flatten)]
    known: Known,
    /// Fail if a team has fewer valid cases
    #[arg(long, value_name = "N", help_heading = "Gates")]
    min_cases: Option<usize>,
    /// Say which plausible mistakes the suite would miss, and what of the protocol it covers
    #[arg(long, help_heading = "Reports")]
    strength: bool,
    #[command(flatten)]
    reports: Reports,
}

/// For every command that needs to know which fixtures are valid.
#[derive(clap::Args)]
pub struct Examining {
    /// A driver that is trusted, or builtin:GAME [default: the built-in game that fits]
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Comparing")]
    oracle: Option<String>,
    #[command(flatten)]
    pub judging: Judging,
}

impl Examining {
    /// Runs a job. The progress bar is gone by the time it returns.
    pub fn with<T>(
        &self,
        conduct: &Conduct,
        config: &Config,
        job: impl FnOnce(&Examiner) -> Result<T>,
    ) -> Result<(T, Judge)> {
        let oracle: Option<Driver> =
            config.program("oracle", self.oracle.as_deref(), None, None)?;
        let judge = self.judging.start(conduct, config)?;
        let max_fixture = self.judging.reading.max_fixture;
        let outcome = job(&Examiner {
            oracle: oracle.as_ref(),
            judge: &judge,
            max_fixture,
            progress: &Bar::new(),
        })?;
        Ok((outcome, judge))
    }
}

impl Args {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let started = Instant::now();
        self.reports.prepare(None)?;
        let (mut report, judge) = self.examining.with(&Conduct::default(), config, |examiner| {
            let suite = self.cases.find()?;
            let known = self.known.read(&suite, config)?;
            let against = if self.against.is_empty() {
                Vec::new()
            } else {
                flags::find(&self.against)?.cases
            };
            let mut report = verify::verify(
                &suite,
                examiner,
                &Options { against: &against, min_cases: self.min_cases, strength: self.strength },
            );
            self.known.apply(known.as_ref(), &suite, config, &mut report)?;
            std::mem::forget(suite); // Freeing 100,000 cases takes longer than exiting.
            Ok(report)
        })?;
        self.examining.judging.stamp(&judge, &mut report, ());
        report.seconds = crate::check::to_microseconds(started.elapsed().as_secs_f64());
        self.reports.publish(report, None)
    }
}
