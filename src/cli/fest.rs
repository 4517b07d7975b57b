use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use text::shell;

use super::config::Config;
use super::console::Bar;
use super::flags::{ClassFlags, RefereeFlags, VerifyingFlags};
use super::out_folder::FolderFlags;
use super::publish::Reports;
use super::team_flags::TeamFlags;
use super::values;
use crate::class::ClassSource;
use crate::destinations::Destinations;
use crate::files;
use crate::jobs::fest::{Fest, Venue};
use crate::manifest::Manifest;
use crate::outcome::{Report, Shard};
use crate::settings::{FILE_NAME, Settings};

/// Build every team's driver, run it on every team's valid cases, and give marks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest fest class --out fest-report
  testfest fest class --assignment 3.1 --cases staff-tests --cache cache --out fest-report
  testfest fest class --team alpha --keep
  testfest fest . --assignment 3.1    (your own checkout, as the grader will run it)")]
pub struct FestCommand {
    #[command(flatten)]
    class: ClassFlags,
    /// A team's copy of an input found here earns nothing
    #[arg(long, value_name = "PATH", help_heading = "Class")]
    against: Vec<PathBuf>,
    /// Also grade the last commit of each of this many days after --code-due; the best mark stands
    #[arg(long, value_name = "N", default_value = "0", help_heading = "Class")]
    late_days: u16,
    /// What each late day that is begun costs, in per cent of the driver's marks
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = values::per_cent, help_heading = "Class")]
    late_penalty: f64,
    /// Grade only this team, on everyone's cases
    #[arg(long, value_name = "NAME", help_heading = "Class")]
    team: Vec<String>,
    /// Run only the Ith of N parts of the teams, or of the cases if teams are fewer; `merge` joins the reports
    #[arg(long, value_name = "I/N", value_parser = values::shard, help_heading = "Class")]
    shard: Option<Shard>,
    #[command(flatten)]
    teams: TeamFlags,
    /// Leave the scratch copies in place, and say where they are
    #[arg(long, help_heading = "Driver")]
    keep: bool,
    /// Reuse the executions of teams that have not changed
    #[arg(long, value_name = "DIR", help_heading = "Driver")]
    cache: Option<PathBuf>,
    #[command(flatten)]
    refereeing: RefereeFlags,
    #[command(flatten)]
    verifying: VerifyingFlags,
    #[command(flatten)]
    pub folder: FolderFlags,
    #[command(flatten)]
    reports: Reports,
}

impl FestCommand {
    pub fn settings(&self, config: &Config) -> Result<Settings> {
        let mut settings = self.verifying.settings(config);
        self.teams.apply_to(&mut settings)?;
        self.refereeing.apply_to(&mut settings, config)?;
        settings.class = self.class.settings(config)?;
        ensure!(
            self.late_days == 0 || self.class.code_due.is_some() || config.supplies("late-days"),
            "--late-days needs --code-due"
        );
        settings.class.deadlines.late_days = self.late_days;
        settings.class.deadlines.late_penalty = self.late_penalty;
        settings.class.only_teams = self.team.iter().map(|name| text::composed(name)).collect();
        self.class.suites.apply_to(&mut settings, config, false)?;
        Ok(settings)
    }

    pub fn run(&self, config: &Config) -> Result<bool> {
        self.reports.publish(self.report(config, &[])?, Some(&self.folder))
    }

    /// No team may see the `private` paths.
    pub fn report(&self, config: &Config, private: &[PathBuf]) -> Result<Report> {
        let started = Instant::now();
        ensure!(
            self.class.root.is_dir(),
            "{} is not a folder; name the one that holds the teams' checkouts",
            text::of_name(&self.class.root)
        );
        let destinations = self.reports.prepare(config, self.folder.out.as_deref())?;
        if !self.team.is_empty() {
            self.reports.spare_class_marks()?;
        }
        if let Some(cache) = &self.cache {
            files::prepare_folder(cache)
                .and_then(|()| Manifest::of(cache).record([]))
                .with_context(|| format!("cannot write to the cache {}", text::of_name(cache)))?;
        }
        let mut report = self.hold(config, &destinations, private)?;
        self.note_config(config, &mut report);
        report.took(started.elapsed());
        Ok(report)
    }

    fn note_config(&self, config: &Config, report: &mut Report) {
        if let Some(grading) = &mut report.grading {
            grading.config = config.path.as_ref().map(|path| text::of_name(path).into());
        }
        report.notices.extend_from_slice(&config.warnings);
        if self.late_days > 0 && self.class.code_due.is_none() {
            report.notices.push("late-days has no effect without code-due".into());
        }
        let at_root = self.class.root.join(FILE_NAME);
        let in_use = config.path.as_ref().and_then(|path| path.canonicalize().ok());
        if at_root.is_file() && at_root.canonicalize().ok() != in_use {
            let path = text::of_name(&at_root);
            report.notices.push(format!(
                "{path} is ignored; to use it, give --config {}",
                shell::path(&at_root)
            ));
        }
    }

    fn hold(
        &self,
        config: &Config,
        destinations: &Destinations,
        private: &[PathBuf],
    ) -> Result<Report> {
        let settings = self.settings(config)?;
        let bar = Bar::new();
        let engine = self.verifying.engine.start(&settings, &bar)?;
        destinations.spare_inputs(&settings, &self.against)?;
        destinations.spare_inputs(&settings, &self.class.cases)?;
        destinations.spare_inputs(&settings, &self.class.source().hidden_present())?;
        let mut private = private.to_vec();
        private.extend(self.reports.files().map(PathBuf::from));
        private.extend(self.folder.out.clone());
        private.extend(config.path.clone());
        let venue = Venue {
            cache: self.cache.as_deref(),
            keep_copies: self.keep,
            require_sandbox: self.teams.require_sandbox,
            private,
            config_folder: config.path.as_ref().map(|_| config.folder()),
            destinations,
        };
        let source = ClassSource { against: &self.against, ..self.class.source() };
        Fest { engine: &engine, source, venue, shard: self.shard }.hold()
    }
}
