//! How the teams' code is built and run.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueHint;
use exec::Environment;

use super::flags::DriverFlags;
use crate::settings::{CommandLine, FEST_QUOTA, SandboxSettings, Settings, limits, mistake};

#[derive(clap::Args)]
pub struct TeamFlags {
    /// Every team's driver, started in its assignment's folder [default: run, runme or *-test-harness]
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Driver")]
    run: Option<String>,
    /// Copy this folder's files over each hand-in before its build
    #[arg(long, value_name = "DIR", help_heading = "Driver")]
    overlay: Option<PathBuf>,
    /// Run no team's make
    #[arg(long, help_heading = "Driver")]
    no_build: bool,
    #[command(flatten)]
    driving: DriverFlags,
    /// Run builds and drivers with your own rights and environment
    #[arg(long, conflicts_with = "require_sandbox", help_heading = "Sandbox")]
    no_sandbox: bool,
    /// Stop if this system cannot enforce all of the sandbox
    #[arg(long, help_heading = "Sandbox")]
    pub require_sandbox: bool,
    /// Let builds and drivers read this too
    #[arg(long, value_name = "PATH", help_heading = "Sandbox")]
    allow_read: Vec<PathBuf>,
    /// Let them write here too; all teams and all executions share it
    #[arg(long, value_name = "PATH", help_heading = "Sandbox")]
    allow_write: Vec<PathBuf>,
    /// Give builds and drivers this variable as you have it
    #[arg(long, value_name = "NAME", help_heading = "Sandbox")]
    pass_env: Vec<String>,
    /// Stop a team's make that takes longer
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = limits::seconds, help_heading = "Limits")]
    build_timeout: Duration,
    /// Stop a driver that writes more to files in one execution [default: 1G]
    #[arg(long, value_name = "BYTES", value_parser = limits::room, help_heading = "Limits")]
    max_disk: Option<u64>,
}

impl TeamFlags {
    pub fn apply_to(&self, settings: &mut Settings) -> Result<()> {
        ensure!(
            !(self.no_sandbox && self.require_sandbox),
            "no-sandbox and require-sandbox contradict each other"
        );
        settings.execution.quota = FEST_QUOTA;
        settings.execution.quota.max_disk = self.max_disk.unwrap_or(FEST_QUOTA.max_disk);
        self.driving.apply_to(settings);
        settings.execution.driver = self.run.clone().map(CommandLine::here);
        settings.execution.build_timeout = self.build_timeout;
        if let Some(folder) = self.overlay.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(mistake(
                &["overlay"],
                format!("the overlay {} is not a folder", text::of_name(folder)),
            ));
        }
        settings.execution.overlay = self.overlay.clone();
        settings.execution.no_build = self.no_build;
        let environment = Environment::inherited().standardized(&self.pass_env);
        if self.no_sandbox {
            settings.execution.environment = environment.outside_make();
        } else {
            settings.execution.environment = environment.scrubbed(&self.pass_env);
            settings.execution.sandbox = Some(SandboxSettings {
                allow_read: self.allow_read.clone(),
                allow_write: self.allow_write.clone(),
            });
        }
        Ok(())
    }
}
