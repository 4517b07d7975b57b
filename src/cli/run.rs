use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueHint;

use super::config::Config;
use super::console::Bar;
use super::flags::{CaseFlags, DriverFlags, EngineFlags, KnownFailureFlags};
use super::publish::Reports;
use super::values;
use crate::jobs::run::{self, Run};
use crate::outcome::Shard;

/// Run one driver on the cases found
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest run tests --driver ./run
  testfest run pool --driver 'python3 board.py' --oracle builtin:backgammon
  testfest run --driver ./run --known-failures known.txt --junit junit.xml
  testfest run --driver ./run --shard 2/4 --json shard-2.json")]
pub struct Args {
    #[command(flatten)]
    cases: CaseFlags,
    /// Take only every Nth case, starting with the Ith; `merge` joins the reports
    #[arg(long, value_name = "I/N", value_parser = values::shard, help_heading = "Cases")]
    shard: Option<Shard>,
    /// Skip the cases that this program finds invalid, and ask it where an output file is missing
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Cases")]
    oracle: Option<String>,
    /// The program to test, or builtin:GAME [default: the built-in game that fits]
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Driver")]
    driver: Option<String>,
    /// Start the driver in this folder
    #[arg(long, value_name = "DIR", help_heading = "Driver")]
    cwd: Option<PathBuf>,
    #[command(flatten)]
    driving: DriverFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    known: KnownFailureFlags,
    /// Stop at the first failure
    #[arg(long, help_heading = "Gates")]
    fail_fast: bool,
    /// Fail if the suite has fewer valid cases
    #[arg(long, value_name = "N", help_heading = "Gates")]
    min_cases: Option<usize>,
    #[command(flatten)]
    reports: Reports,
}

impl Args {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let started = Instant::now();
        ensure!(
            !(self.known.update_known_failures && self.fail_fast),
            "--update-known-failures needs a whole run, so drop --fail-fast"
        );
        let mut settings = self.engine.settings(config, self.oracle.as_deref());
        self.driving.apply_to(&mut settings);
        settings.execution.driver =
            super::settings::driver(config, self.driver.as_deref(), self.cwd.as_deref())?;
        settings.suite.min_cases = self.min_cases;
        let driver = crate::driver::under_test(&settings)?;
        let oracle = crate::driver::oracle(&settings)?;
        let judge = crate::check::Judge::new(&settings)?;
        self.engine.start()?;
        self.reports.prepare(None)?;
        let suite = self.cases.find()?;
        let list = self.known.list(config)?;
        let known = list.as_ref().map(|list| list.read(&suite)).transpose()?;
        let is_unexpected = |id: &str| !known.as_ref().is_some_and(|known| known.lists(id));
        let mut report = Run {
            settings: &settings,
            driver: driver.as_deref(),
            oracle: oracle.as_deref(),
            judge: &judge,
            max_fixture: self.engine.reading.max_fixture,
            shard: self.shard,
            stops_run: self.fail_fast.then_some(&is_unexpected),
            progress: &Bar::new(),
        }
        .all(&suite)?;
        report.gates.min_cases = self.min_cases;
        run::conclude(&mut report);
        if let (Some(list), Some(known)) = (&list, &known) {
            list.enforce(known, &suite, &mut report)?;
        }
        settings
            .stamp(&mut report, (self.driving.memory, known.as_ref().map(|known| known.entries())));
        report.seconds = crate::outcome::to_microseconds(started.elapsed().as_secs_f64());
        std::mem::forget(suite); // Freeing 100,000 cases takes longer than exiting.
        self.reports.publish(report, None)
    }
}
