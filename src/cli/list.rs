use std::path::PathBuf;

use anyhow::Result;

use super::config::Config;
use super::flags::{CaseFlags, ReadingFlags};
use super::publish::Reports;
use crate::jobs::list;
use crate::settings::{Compare, Settings};

/// Show what discovery finds: each case's team, input and output
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest list class
  testfest list pool --filter team14 --json -")]
pub struct ListCommand {
    #[command(flatten)]
    cases: CaseFlags,
    /// How replies are compared, which says what the expected outputs must be [default: json]
    #[arg(long, value_name = "HOW")]
    compare: Option<Compare>,
    #[command(flatten)]
    reading: ReadingFlags,
    /// Write the JSON report; - is stdout, and then all else goes to stderr
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    json: Option<PathBuf>,
}

impl ListCommand {
    pub fn run(self, config: &Config) -> Result<bool> {
        let reports = Reports::only_json(self.json);
        let destinations = reports.prepare(config, None)?;
        self.reading.start_threads()?;
        let mut settings = Settings::default();
        settings.comparison.compare = self.compare;
        self.cases.apply_to(&mut settings, config)?;
        let suite = self.cases.find(&settings)?;
        destinations.spare_suite(&suite)?;
        destinations.spare_inputs(&settings, &[])?;
        reports.publish(list::list(&suite, self.reading.max_fixture), None)
    }
}
