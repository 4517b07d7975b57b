use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueHint;

use super::config::Config;
use super::flags::{self, Conduct};
use super::publish::Reports;
use super::verify::Examining;
use crate::jobs::fest::{Confinement, Fest};
use crate::outcome::Shard;
use crate::{files, text};

/// Build every team's driver, run it on every team's valid cases, and give marks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest fest class --assignment 3.1 --out fest-report
  testfest fest class --cases staff-tests --cache cache --out fest-report
  testfest fest class --team alpha --keep
  testfest fest . --assignment 3.1    (your own checkout, as the grader will run it)")]
pub struct Args {
    #[command(flatten)]
    class: Class,
    /// Grade only this team, on everyone's cases
    #[arg(long, value_name = "NAME", help_heading = "Class")]
    team: Vec<String>,
    /// Run only every Nth counted case, starting with the Ith; `merge` joins the reports
    #[arg(long, value_name = "I/N", value_parser = flags::shard, help_heading = "Class")]
    shard: Option<Shard>,
    /// Every team's driver, started in its assignment's folder [default: run, runme or *-test-harness]
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Driver")]
    run: Option<String>,
    /// Leave the scratch copies in place, and say where they are
    #[arg(long, help_heading = "Driver")]
    keep: bool,
    /// Reuse the executions of teams that have not changed
    #[arg(long, value_name = "DIR", help_heading = "Driver")]
    cache: Option<PathBuf>,
    #[command(flatten)]
    conduct: Conduct,
    /// Run builds and drivers with your own rights and environment
    #[arg(long, conflicts_with = "require_sandbox", help_heading = "Sandbox")]
    no_sandbox: bool,
    /// Stop if this system cannot enforce all of the sandbox
    #[arg(long, help_heading = "Sandbox")]
    require_sandbox: bool,
    /// Let builds and drivers read this too
    #[arg(long, value_name = "PATH", help_heading = "Sandbox")]
    allow_read: Vec<PathBuf>,
    /// Let them write here too, such as /dev/shm for Python's multiprocessing; all teams share it
    #[arg(long, value_name = "PATH", help_heading = "Sandbox")]
    allow_write: Vec<PathBuf>,
    /// Let builds and drivers see this variable too
    #[arg(long, value_name = "NAME", help_heading = "Sandbox")]
    pass_env: Vec<String>,
    #[command(flatten)]
    examining: Examining,
    /// Stop a team's make that takes longer
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = flags::seconds, help_heading = "Limits")]
    build_timeout: Duration,
    /// Write index.html, report.json, grades.csv and each team's feedback here
    #[arg(long, value_name = "DIR", help_heading = "Reports")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reports: Reports,
}

#[derive(clap::Args)]
#[group(id = "class-flags")]
#[command(next_help_heading = "Class")]
pub struct Class {
    /// A folder of team checkouts, or one checkout
    #[arg(help_heading = "Arguments")]
    pub root: PathBuf,
    /// Which assignment, such as 3.1 for Deliverables/3/3.1
    #[arg(long, value_name = "NAME")]
    pub assignment: Option<String>,
    /// Add a staff suite or a flat pool, whose authors get no marks
    #[arg(long, value_name = "PATH")]
    pub cases: Vec<PathBuf>,
    /// Only cases whose id holds this text
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
}

impl Args {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let started = Instant::now();
        ensure!(
            !(self.no_sandbox && self.require_sandbox),
            "no-sandbox and require-sandbox contradict each other"
        );
        ensure!(
            self.class.root.is_dir(),
            "{} is not a folder; name the one that holds the teams' checkouts",
            text::of_name(&self.class.root)
        );
        self.reports.prepare(self.out.as_deref())?;
        if let Some(cache) = &self.cache {
            files::prepare_folder(cache)
                .with_context(|| format!("cannot write to the cache {}", text::of_name(cache)))?;
        }
        let confinement = Confinement {
            required: self.require_sandbox,
            allow_read: &self.allow_read,
            allow_write: &self.allow_write,
            pass_env: &self.pass_env,
        };
        let (mut report, judge) = self.examining.with(&self.conduct, config, |examiner| {
            Fest {
                root: &self.class.root,
                assignment: self.class.assignment.as_deref(),
                added: &self.class.cases,
                filter: self.class.filter.as_deref(),
                teams: &self.team,
                run: self.run.as_deref(),
                build_timeout: self.build_timeout,
                memory: self.conduct.memory,
                keep: self.keep,
                cache: self.cache.as_deref(),
                shard: self.shard,
                sandbox: (!self.no_sandbox).then_some(confinement),
                private: self
                    .reports
                    .files()
                    .map(PathBuf::from)
                    .chain(self.out.clone())
                    .chain(config.path.clone())
                    .collect(),
                staff: &config.staff,
                examiner,
            }
            .hold()
        })?;
        self.examining.judging.stamp(&judge, &mut report, ());
        report.seconds = crate::check::to_microseconds(started.elapsed().as_secs_f64());
        self.reports.publish(report, self.out.as_deref())
    }
}
