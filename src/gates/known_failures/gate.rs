//! Holds a run against its lists of known failures, and keeps those up to date.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::KnownFailures;
use crate::destinations::Destinations;
use crate::files::{self, cannot_write};
use crate::outcome::{CaseResult, Report};
use crate::paths::folder_of;
use crate::suite::Suite;

const DRIVER: &str = "{driver}";

/// As `--known-failures` names it.
#[derive(Clone, Copy)]
pub struct KnownFailureFile<'a> {
    pub path: &'a Path,
    /// The folder that the lists' ids start at.
    pub base: &'a Path,
    /// The lists are to be rewritten to match the run.
    pub update: bool,
}

pub struct KnownFailureGate<'a> {
    /// One for all drivers, or one for each.
    lists: Vec<KnownFailures>,
    pub file: KnownFailureFile<'a>,
}

impl<'a> KnownFailureGate<'a> {
    /// Fails now, not after the run, if a list cannot be rewritten.
    pub fn read(
        file: KnownFailureFile<'a>,
        suite: &Suite,
        drivers: &[Arc<str>],
        destinations: &Destinations,
    ) -> Result<Self> {
        let KnownFailureFile { path, base, update } = file;
        let mut lists = Vec::new();
        for (path, driver) in paths(path, drivers)? {
            if update {
                ensure!(
                    suite.file_among(&Vec::from_iter(path.canonicalize())).is_none(),
                    "{} is a fixture, so it cannot be the list of known failures",
                    text::of_name(&path)
                );
                if driver.is_some() {
                    std::fs::create_dir_all(folder_of(&path))
                        .with_context(|| cannot_write(&path))?;
                }
                files::check_writable(&path).with_context(|| cannot_write(&path))?;
            }
            // A driver with no known failure needs no list of its own.
            let mut list = KnownFailures::read(&path, base, suite, update || driver.is_some())?;
            destinations.spare(&path, "the list of known failures")?;
            list.driver = driver;
            lists.push(list);
        }
        Ok(Self { lists, file })
    }

    pub fn excuses(&self, result: &CaseResult) -> bool {
        self.lists.iter().any(|list| list.excuses(result))
    }

    /// None if the lists are being rewritten, since each shard then starts from others.
    pub fn entries(&self) -> Vec<Vec<String>> {
        self.lists.iter().filter(|_| !self.file.update).map(KnownFailures::entries).collect()
    }

    pub fn enforce(&self, suite: &Suite, report: &mut Report) -> Result<()> {
        for list in &self.lists {
            if list.driver.is_none() && report.is_matrix() {
                report.notices.push(format!(
                    "{} excuses its cases for every driver; put {DRIVER} in its path to give each its own list",
                    text::of_name(&list.path)
                ));
            }
            if !self.file.update || !report.complete {
                list.apply(report);
                continue;
            }
            let path = &list.path;
            // Another shard may have rewritten it since this run read it.
            let target = path.canonicalize().unwrap_or(path.clone());
            let _lock =
                files::lock_folder(folder_of(&target)).with_context(|| cannot_write(path))?;
            let read = || -> Result<KnownFailures> {
                let mut current = KnownFailures::read(path, self.file.base, suite, true)?;
                current.driver.clone_from(&list.driver);
                Ok(current)
            };
            let updated = read()?.updated(report);
            files::replace(path, |file| file.write_all(updated.text().as_bytes()))
                .with_context(|| cannot_write(path))?;
            report.notices.extend(updated.notices);
            report.notices.push(format!("{} was rewritten to match this run", text::of_name(path)));
            read()?.apply(report);
        }
        Ok(())
    }
}

/// Each list's path, with its driver if it is for one alone.
fn paths(path: &Path, drivers: &[Arc<str>]) -> Result<Vec<(PathBuf, Option<Arc<str>>)>> {
    let Some(template) = path.to_str().filter(|path| path.contains(DRIVER)) else {
        return Ok(vec![(path.into(), None)]);
    };
    ensure!(!drivers.is_empty(), "{template} needs a --driver to fill in {DRIVER}");
    let mut paths = Vec::new();
    for driver in drivers {
        let name = files::safe_name(driver.trim_start_matches("./"), &mut HashSet::new());
        let path = PathBuf::from(template.replace(DRIVER, &name));
        ensure!(
            paths.iter().all(|(other, _)| *other != path),
            "two drivers would share {}; give them names under [drivers]",
            text::of_name(&path)
        );
        paths.push((path, Some(driver.clone())));
    }
    Ok(paths)
}
