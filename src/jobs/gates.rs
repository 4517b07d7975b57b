//! Holds a run against its list of known failures, and keeps that list up to date.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::known_failures::KnownFailures;
use crate::outcome::Report;
use crate::suite::Suite;
use crate::{files, text};

pub struct KnownFailureGate {
    pub list: KnownFailures,
    /// The folder that the list's ids start at.
    base: PathBuf,
    /// The list is to be rewritten to match the run.
    update: bool,
}

impl KnownFailureGate {
    /// Fails now, not after the run, if the list cannot be rewritten.
    pub fn read(path: &Path, base: &Path, update: bool, suite: &Suite) -> Result<Self> {
        if update {
            files::check_writable(path).with_context(|| cannot_write(path))?;
        }
        Ok(Self {
            list: KnownFailures::read(path, base, suite, update)?,
            base: base.into(),
            update,
        })
    }

    pub fn enforce(&self, suite: &Suite, report: &mut Report) -> Result<()> {
        if !self.update || !report.complete {
            self.list.apply(report);
            return Ok(());
        }
        let path = &self.list.path;
        let updated = self.list.updated(report);
        files::replace(path, |file| file.write_all(updated.text().as_bytes()))
            .with_context(|| cannot_write(path))?;
        report.notices.extend(updated.notices);
        report.notices.push(format!("{} was rewritten to match this run", text::of_name(path)));
        KnownFailures::read(path, &self.base, suite, false)?.apply(report);
        Ok(())
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", text::of_name(path))
}
