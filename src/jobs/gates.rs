//! What can fail a run or a verification beyond its cases: known failures, and too few cases.

use std::path::Path;

use anyhow::{Context, Result};

use super::known_failures::KnownFailures;
use crate::outcome::Report;
use crate::suite::Suite;
use crate::{files, text};

/// Where the known failures are listed.
pub struct KnownFailureList<'a> {
    pub path: &'a Path,
    /// The folder that its ids start at.
    pub base: &'a Path,
    /// It is to be rewritten to match the run.
    pub update: bool,
}

impl KnownFailureList<'_> {
    /// Fails now, not after the run, if the list cannot be rewritten.
    pub fn read(&self, suite: &Suite) -> Result<KnownFailures> {
        if self.update {
            files::check_writable(self.path).with_context(|| self.cannot_write())?;
        }
        KnownFailures::read(self.path, self.base, suite, self.update)
    }

    /// Holds a finished run against what was read, rewriting the list first if that was asked for.
    pub fn enforce(&self, known: &KnownFailures, suite: &Suite, report: &mut Report) -> Result<()> {
        if !self.update || !report.complete {
            known.apply(report);
            return Ok(());
        }
        let updated = known.updated(report);
        files::replace(self.path, |file| file.write_all(updated.as_bytes()))
            .with_context(|| self.cannot_write())?;
        report
            .notices
            .push(format!("{} was rewritten to match this run", text::of_name(self.path)));
        self.read(suite)?.apply(report);
        Ok(())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", text::of_name(self.path))
    }
}
