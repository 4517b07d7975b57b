//! Finding cases: which files pair up, whose they are, and what they are called.

mod discover;
mod document;
pub mod fixture;
mod name;
mod pairing;
#[allow(dead_code)]
pub mod table;
pub mod taken;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
pub use discover::{
    ARCHIVE_LITTER, DELIVERABLES, discover, holds_cases, holds_deliverables, is_skipped_folder,
};
pub use document::{Document, Unusable};
pub use name::{is_fixture, next_pair, output_for, pair_names};

use crate::outcome::Finding;
use crate::text;

#[derive(Clone)]
pub struct Case {
    pub id: Arc<str>,
    pub team: Arc<str>,
    /// An index into [`Suite::folders`].
    pub folder: usize,
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    /// Further files that claim to be this case's input or output.
    pub rivals: Vec<PathBuf>,
    /// For a case that a team handed in: the canonical folder that its files must lie in.
    pub checkout_root: Option<Arc<Path>>,
}

impl Case {
    /// An input that belongs to no suite.
    pub fn lone(input: &Path) -> Self {
        let id = text::of_name(input).into();
        Self {
            id,
            team: Arc::default(),
            folder: 0,
            input: Some(input.into()),
            output: None,
            rivals: Vec::new(),
            checkout_root: None,
        }
    }

    /// Makes a finding one about this case, placed in its input.
    pub fn own(&self, finding: Finding) -> Finding {
        Finding { case: Some(self.id.clone()), ..finding }.of_team(&self.team).in_file(self.file())
    }

    /// The input, or else the output.
    pub fn file(&self) -> &Path {
        self.input.as_deref().or(self.output.as_deref()).expect("a case has at least one file")
    }
}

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
    /// What discovery passed over.
    pub notices: Vec<String>,
}

impl Suite {
    pub fn retain(&mut self, keep: impl Fn(&Case) -> bool) {
        self.bystanders.extend(self.cases.extract_if(.., |case| !keep(case)));
    }
}

/// The cases beneath the paths whose ids hold `filter`. To find none is an error.
pub fn find(paths: &[PathBuf], filter: Option<&str>) -> Result<Suite> {
    let mut suite = discover(paths)?;
    if suite.cases.is_empty() {
        let places = text::some_of(&paths.iter().map(text::of_name).collect::<Vec<_>>(), 3);
        let passed_over =
            suite.notices.first().map(|notice| format!(" ({notice})")).unwrap_or_default();
        bail!(
            "no cases found in {places}{passed_over}; a case is a pair of files such as input1.json and output1.json"
        );
    }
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
