use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use super::config::Config;
use super::console::Bar;
use super::flags::{CaseFlags, KnownFailureFlags, RefereedCaseFlags, VerifyingFlags};
use super::publish::Reports;
use crate::jobs::verify::VerifyJob;
use crate::outcome::Report;

/// Check the fixtures themselves, and say how to mend them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest verify Deliverables/3/3.1
  testfest verify Deliverables/3/3.1 --min-cases 5 --strength
  testfest verify tests --oracle 'python3 reference.py' --against staff-tests")]
pub struct VerifyCommand {
    #[command(flatten)]
    cases: CaseFlags,
    /// Count the inputs here as taken when looking for duplicates
    #[arg(long, value_name = "PATH", help_heading = "Cases")]
    against: Vec<PathBuf>,
    #[command(flatten)]
    verifying: VerifyingFlags,
    #[command(flatten)]
    refereed: RefereedCaseFlags,
    #[command(flatten)]
    known: KnownFailureFlags,
    /// Fail if a team has fewer valid cases
    #[arg(long, value_name = "N", help_heading = "Gates")]
    min_cases: Option<usize>,
    /// Say which plausible mistakes the suite would miss, and what of the protocol it covers
    #[arg(long, help_heading = "Reports")]
    strength: bool,
    #[command(flatten)]
    reports: Reports,
}

impl VerifyCommand {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let started = Instant::now();
        let mut report = self.verify(config)?;
        report.took(started.elapsed());
        self.reports.publish(report, None)
    }

    fn verify(&self, config: &Config) -> Result<Report> {
        let mut settings = self.verifying.settings(config);
        settings.suite.is_refereed = self.refereed.referee.is_some();
        self.cases.apply_to(&mut settings, config)?;
        settings.suite.min_cases = self.min_cases;
        let bar = Bar::new();
        let engine = self.verifying.engine.start(&settings, &bar)?;
        let destinations = self.reports.prepare(config, None)?;
        let (destinations, known) = (&destinations, self.known.file(config)?);
        let job =
            VerifyJob { destinations, known, against: &self.against, strength: self.strength };
        job.report(&engine, self.cases.find(&settings)?)
    }
}
