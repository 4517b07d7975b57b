use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::config::Config;
use super::out_folder::FolderFlags;
use super::publish::Reports;
use crate::{gradebook, merge};

/// Join the reports of shards, fold a regrade into a class's marks, or change a report's format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest merge shard-*.json --junit junit.xml
  testfest merge fest-*.json --out fest-report
  testfest merge class.json regrade.json --out fest-report
  testfest merge report.json --html report.html")]
pub struct MergeCommand {
    /// The report of every shard, in any order, and any regrades. Of two marks for a team, the later one stands
    #[arg(value_name = "REPORT", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    folder: FolderFlags,
    #[command(flatten)]
    reports: Reports,
}

impl MergeCommand {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let report = merge::merge(&self.paths)?;
        self.paths.iter().try_for_each(|path| gradebook::ensure_unedited(path))?;
        ensure!(
            self.folder.out.is_none() || report.grading.is_some(),
            "--out is for the reports of a fest; use --html, --junit or --json"
        );
        // In `merge --json class.json regrade.json` the flag takes the report that was meant as a part.
        if report.grading.as_ref().is_some_and(|grading| !grading.other_teams.is_empty()) {
            self.reports.spare_class_marks()?;
        }
        self.reports.prepare(config, self.folder.out.as_deref())?;
        self.reports.publish(report, Some(&self.folder))
    }
}
