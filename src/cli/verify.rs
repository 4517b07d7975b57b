use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use super::config::Config;
use super::flags::{CaseFlags, KnownFailureFlags, VerifyingFlags};
use super::publish::Reports;
use crate::jobs::verify::{self, Options};

/// Check the fixtures themselves, and say how to mend them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest verify Deliverables/3/3.1 --min-cases 5 --strength
  testfest verify tests --oracle 'python3 reference.py' --against staff-tests")]
pub struct Args {
    #[command(flatten)]
    cases: CaseFlags,
    /// Count the inputs here as taken when looking for duplicates
    #[arg(long, value_name = "PATH", help_heading = "Cases")]
    against: Vec<PathBuf>,
    #[command(flatten)]
    verifying: VerifyingFlags,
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

impl Args {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let started = Instant::now();
        self.reports.prepare(None)?;
        let mut settings = self.verifying.settings(config);
        settings.suite.min_cases = self.min_cases;
        self.verifying.engine.start()?;
        let list = self.known.list(config)?;
        let mut report = crate::jobs::verify::with_examiner(
            &settings,
            &super::console::Bar::new(),
            |examiner| {
                let suite = self.cases.find()?;
                let known = list.as_ref().map(|list| list.read(&suite)).transpose()?;
                let against = if self.against.is_empty() {
                    Vec::new()
                } else {
                    crate::suite::find(&self.against, None)?.cases
                };
                let mut report = verify::verify(
                    &suite,
                    examiner,
                    &Options {
                        against: &against,
                        min_cases: settings.suite.min_cases,
                        strength: self.strength,
                    },
                );
                if let (Some(list), Some(known)) = (&list, &known) {
                    list.enforce(known, &suite, &mut report)?;
                }
                std::mem::forget(suite); // Freeing 100,000 cases takes longer than exiting.
                Ok(report)
            },
        )?;
        settings.stamp(&mut report, ());
        report.seconds = crate::outcome::to_microseconds(started.elapsed().as_secs_f64());
        self.reports.publish(report, None)
    }
}
