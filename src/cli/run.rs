use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueHint;

use super::config::Config;
use super::console::Bar;
use super::flags::{CaseFlags, DriverFlags, EngineFlags, KnownFailureFlags, RefereeFlags};
use super::live::LiveFailures;
use super::publish::Reports;
use super::values;
use crate::jobs::run::RunJob;
use crate::outcome::{Report, Shard};
use crate::report::terminal::FailurePrinter;
use crate::settings::Settings;

/// Run a driver, or several side by side, on the cases found
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest run tests --driver ./run
  testfest run pool --driver 'python3 board.py' --oracle builtin:backgammon
  testfest run --driver ./run --known-failures known.txt --junit junit.xml
  testfest run tests --driver ./run --driver 'node other.js' --html conformance.html
  testfest run --driver ./run --baseline main.json
  testfest run --driver ./run --shard 2/4 --json shard-2.json")]
pub struct RunCommand {
    #[command(flatten)]
    cases: CaseFlags,
    /// Take only every Nth case, starting with the Ith; `merge` joins the reports
    #[arg(long, value_name = "I/N", value_parser = values::shard, help_heading = "Cases")]
    shard: Option<Shard>,
    /// Run only the cases that failed in this earlier --json report
    #[arg(long, value_name = "REPORT", help_heading = "Cases")]
    failed_in: Option<PathBuf>,
    /// Skip the cases that this program finds invalid, and ask it where an output file is missing
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Cases")]
    oracle: Option<String>,
    /// The program to test: CMD, serve:CMD, builtin:GAME or a name under [drivers]. Repeat it to compare several [default: all under [drivers], or the built-in game that fits]
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Driver")]
    driver: Vec<String>,
    /// Start the driver in this folder
    #[arg(long, value_name = "DIR", help_heading = "Driver")]
    cwd: Option<PathBuf>,
    #[command(flatten)]
    driving: DriverFlags,
    #[command(flatten)]
    refereeing: RefereeFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    known: KnownFailureFlags,
    /// Fail only on what did not fail in this earlier --json report, and list what changed
    #[arg(long, value_name = "REPORT", help_heading = "Gates")]
    baseline: Option<PathBuf>,
    /// Stop at the first failure
    #[arg(long, help_heading = "Gates")]
    fail_fast: bool,
    /// Fail if the suite has fewer valid cases
    #[arg(long, value_name = "N", help_heading = "Gates")]
    min_cases: Option<usize>,
    #[command(flatten)]
    reports: Reports,
}

impl RunCommand {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let started = Instant::now();
        ensure!(
            !(self.known.update_known_failures && self.fail_fast),
            "--update-known-failures needs a whole run, so drop --fail-fast"
        );
        let (mut report, printer) = self.run_suite(config)?;
        report.took(started.elapsed());
        self.reports.publish_rest(report, None, printer)
    }

    fn settings(&self, config: &Config) -> Result<Settings> {
        let mut settings = self.engine.settings(config, self.oracle.as_deref());
        self.driving.apply_to(&mut settings);
        self.refereeing.apply_to(&mut settings, config)?;
        let asked: Vec<&String> = if self.driver.is_empty() {
            config.drivers.keys().collect()
        } else {
            self.driver.iter().collect()
        };
        for text in asked {
            settings.suite.drivers.extend(super::settings::driver(
                config,
                Some(text),
                self.cwd.as_deref(),
            )?);
        }
        self.cases.apply_to(&mut settings, config)?;
        if self.failed_in.is_none() {
            settings.suite.min_cases = self.min_cases;
        }
        Ok(settings)
    }

    fn run_suite(&self, config: &Config) -> Result<(Report, FailurePrinter)> {
        let settings = self.settings(config)?;
        let bar = Bar::new();
        let engine = self.engine.start(&settings, &bar)?;
        let destinations = self.reports.prepare(config, None)?;
        let live = LiveFailures::new(self.reports.for_people(), &bar, self.reports.printer());
        let job = RunJob {
            destinations: &destinations,
            failed_in: self.failed_in.as_deref(),
            known: self.known.file(config)?,
            baseline: self.baseline.as_deref(),
            shard: self.shard,
            fail_fast: self.fail_fast,
            listener: &|failure| live.show(failure),
        };
        let report = job.report(&engine, self.cases.find(&settings)?)?;
        Ok((report, live.into_printer()))
    }
}
