//! Finding cases: which files pair up, whose they are, and what they are called.

mod advice;
mod case;
mod discover;
mod document;
pub mod fixture;
mod layouts;
mod name;
#[allow(dead_code)]
pub mod table;
pub mod taken;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
pub use case::Case;
pub use discover::{
    ARCHIVE_LITTER, DELIVERABLES, discover, holds_cases, holds_deliverables, is_skipped_folder,
};
pub use document::{Document, Form, Unusable};
pub use name::{is_fixture, next_pair, output_for, pair_names};

use crate::outcome::Grouping;
use crate::settings::Compare;
use crate::text;

#[derive(Default)]
pub struct Suite {
    /// In natural order.
    pub cases: Vec<Case>,
    /// Cases in the same folders that were not asked for. They still tell a folder's game.
    pub bystanders: Vec<Case>,
    pub folders: Vec<PathBuf>,
    /// The folders that were to be searched to any depth, as ids name them.
    pub searched: Vec<PathBuf>,
    /// Checkouts in which no case was found.
    pub empty_teams: Vec<Arc<str>>,
    /// What each case's `team` names.
    pub grouping: Grouping,
    /// A notice of how the cases compare, if that was a guess.
    pub guess: Option<String>,
    /// If no case was found: the flags that may find some.
    pub advice: Option<String>,
    /// What discovery passed over.
    pub notices: Vec<String>,
}

impl Suite {
    /// Fails if there is no case, or none for a path that is a file.
    fn ensure_found(&self, paths: &[PathBuf]) -> Result<()> {
        const USUAL: &str = "a case is a pair of files such as input1.json and output1.json";
        let advice = self.advice.as_ref().map(|advice| format!("; {advice}")).unwrap_or_default();
        for file in paths.iter().filter(|path| !path.is_dir()) {
            let has_file =
                |case: &Case| case.files().any(|own| own.file_name() == file.file_name());
            ensure!(
                self.cases.iter().any(has_file),
                "no cases found in {}: it is not named like half of a case; {USUAL}{advice}",
                text::of_name(file)
            );
        }
        if self.cases.is_empty() {
            let places = text::some_of(&paths.iter().map(text::of_name).collect::<Vec<_>>(), 3);
            let passed_over =
                self.notices.first().map(|notice| format!(" ({notice})")).unwrap_or_default();
            bail!("no cases found in {places}{passed_over}; {USUAL}{advice}");
        }
        Ok(())
    }

    /// With `None`, each case stays as its layout has it.
    pub fn compare_as(&mut self, compare: Option<Compare>) {
        let Some(compare) = compare else {
            self.notices.extend(self.guess.take());
            return;
        };
        for case in self.cases.iter_mut().chain(&mut self.bystanders) {
            case.compare_as(compare);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Case) -> bool) {
        self.bystanders.extend(self.cases.extract_if(.., |case| !keep(case)));
    }
}

/// The cases beneath the paths whose ids hold `filter`. To find none is an error.
pub fn find(paths: &[PathBuf], filter: Option<&str>, compare: Option<Compare>) -> Result<Suite> {
    let mut suite = discover(paths, true)?;
    suite.compare_as(compare);
    suite.ensure_found(paths)?;
    if let Some(filter) = filter {
        let found = suite.cases.len();
        suite.retain(|case| case.id.contains(filter));
        suite.empty_teams.clear();
        ensure!(
            !suite.cases.is_empty(),
            "no cases found: --filter {filter} matches none of the {found}; `testfest list` shows their ids"
        );
    }
    Ok(suite)
}
