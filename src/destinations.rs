//! Where a job's reports will go, and what they must not replace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::class::checkout_among;
use crate::class::roster::Roster;
use crate::paths;
use crate::report::folder;
use crate::report::html::TEAMS;
use crate::report::recognise::is_someones_work;
use crate::settings::Settings;
use crate::suite::{self, Case, Suite};

/// All paths are canonical.
pub struct Destinations {
    /// The files to be replaced that hold something other than a report.
    occupied: Vec<PathBuf>,
    /// Where `--out` moves and writes files of any name.
    places: Vec<PathBuf>,
}

impl Destinations {
    /// Fails if two reports collide, or if one would replace a file that is named like a fixture.
    pub fn new(files: &[&Path], out: Option<&Path>) -> Result<Self> {
        for file in files {
            let Some(target) = paths::real(file) else { continue };
            let is_in_out = out.and_then(paths::real).is_some_and(|out| target.starts_with(out));
            if folder::holds_marks(&target) && !is_in_out {
                return refuse(file, "a file with the marks of an --out folder");
            }
        }
        let mut files: Vec<PathBuf> = files.iter().map(PathBuf::from).collect();
        let mut places = Vec::new();
        if let Some(out) = out {
            if let Some(checkout) = checkout_among(&out.join(TEAMS)) {
                return refuse_checkout(&checkout);
            }
            files.extend(folder::own_files(out));
            places.extend(folder::own_places(out).iter().filter_map(|place| paths::real(place)));
        }
        let mut targets: Vec<PathBuf> = Vec::new();
        for file in files.iter().filter(|file| *file != Path::new("/dev/null")) {
            let Some(target) = paths::real(file) else { continue };
            ensure!(
                !targets.contains(&target) && !places.iter().any(|place| target.starts_with(place)),
                "two reports cannot go to the same place, {}",
                text::of_name(file)
            );
            if (suite::is_fixture(file) || suite::is_fixture(&target)) && is_someones_work(file) {
                return refuse(file, "a fixture");
            }
            targets.push(target);
        }
        targets.retain(|target| is_someones_work(target));
        Ok(Self { occupied: targets, places })
    }

    /// `what` says what the file is to the job.
    pub fn spare(&self, file: &Path, what: &str) -> Result<()> {
        if file.canonicalize().is_ok_and(|real| self.occupied.contains(&real)) {
            return refuse(file, what);
        }
        Ok(())
    }

    /// The programs and the lists that the settings name, and the cases beneath these paths, which
    /// the job reads beside its own.
    pub fn spare_inputs(&self, settings: &Settings, paths: &[PathBuf]) -> Result<()> {
        for command in settings.commands() {
            for word in exec::split(command.program_text(), &command.folder).unwrap_or_default() {
                self.spare(&command.folder.join(word), "part of a program's command")?;
            }
        }
        for list in settings.suites().filter_map(|view| view.layout.only.as_ref()) {
            self.spare(list, "the list of --only")?;
        }
        if self.occupied.is_empty() || paths.is_empty() {
            return Ok(());
        }
        self.spare_suite(&suite::gather(paths, settings)?)
    }

    pub fn spare_suite(&self, suite: &Suite) -> Result<()> {
        if self.occupied.is_empty() {
            return Ok(());
        }
        if let Some(file) = suite.file_among(&self.occupied) {
            return refuse(file, "a fixture");
        }
        // In `--json tables/*.json` the flag takes the first file, so that is not in the suite.
        let shared = suite.all_cases().filter(|case| case.shares_file()).map(Case::file);
        for shared in BTreeSet::from_iter(shared).into_iter().filter_map(paths::real) {
            let is_alike = |file: &&PathBuf| {
                file.parent() == shared.parent() && file.extension() == shared.extension()
            };
            if let Some(file) = self.occupied.iter().find(is_alike) {
                return refuse(file, "probably a fixture, like the table beside it");
            }
        }
        Ok(())
    }

    pub fn spare_class(&self, roster: &Roster) -> Result<()> {
        for hand_in in roster.hand_ins.iter().filter(|hand_in| hand_in.has_checkout) {
            let Ok(root) = paths::or_dot(&hand_in.root).canonicalize() else { continue };
            if let Some(file) = self.occupied.iter().find(|file| file.starts_with(&root)) {
                return refuse(file, &format!("a file of the team {}", hand_in.name));
            }
            if self.places.iter().any(|place| root.starts_with(place)) {
                return refuse_checkout(&hand_in.root);
            }
        }
        Ok(())
    }
}

fn refuse<T>(file: &Path, what: &str) -> Result<T> {
    bail!("a report would replace {}, which is {what}; give it another name", text::of_name(file))
}

fn refuse_checkout<T>(checkout: &Path) -> Result<T> {
    bail!(
        "--out would write into {}, which is a team's checkout; name another folder",
        text::of_name(checkout)
    )
}
