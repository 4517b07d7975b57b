//! Finding cases: which files pair up, whose they are, and what they are called.

mod advice;
mod case;
mod discover;
mod document;
mod expectation;
mod find;
pub mod fixture;
mod gather;
pub mod ids;
mod layouts;
mod locate;
mod name;
mod narrowing;
mod pattern;
mod request;
mod shared_ids;
mod table;
mod table_cases;
pub mod taken;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

pub use case::{Case, Expect, Origin};
pub use discover::{
    ARCHIVE_LITTER, DELIVERABLES, discover, holds_cases, holds_deliverables, is_skipped_folder,
};
pub use document::{Document, Form, Unusable};
pub use find::find;
pub use gather::{gather, gather_hand_in, gather_picked, join};
pub use layouts::Guessing;
pub use name::{is_fixture, is_named_like_fixture, next_pair, output_for, pair_names};
pub use request::Request;
pub use table::{Effects, Extras, Setup};

use crate::outcome::Grouping;
use crate::settings::Compare;

#[derive(Default)]
pub struct Suite {
    /// In natural order.
    pub cases: Vec<Case>,
    /// Cases in the same folders that were not asked for. They still tell a folder's game.
    pub bystanders: Vec<Case>,
    /// Cases that their table says to skip.
    pub skipped: Vec<Case>,
    /// The ids that cases of the same files may have in suites that were not picked.
    pub unpicked_ids: Vec<Arc<str>>,
    /// Or the files of tables.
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
    /// The paths that hold files of a suite's glob.
    pub claimed: Vec<PathBuf>,
    /// The globs of ids that matched a case.
    pub matched_globs: HashSet<String>,
    /// What discovery passed over.
    pub notices: Vec<String>,
}

impl Suite {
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

    /// Those that were asked for, and those that were not.
    pub fn all_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().chain(&self.bystanders).chain(&self.skipped)
    }

    /// The folders that were listed and the files that were read whole: they hold no other case.
    pub fn seen_whole(&self) -> HashSet<&std::path::Path> {
        self.folders.iter().map(PathBuf::as_path).collect()
    }

    /// A file of any case that is one of these canonical paths.
    pub fn file_among(&self, real_paths: &[PathBuf]) -> Option<&PathBuf> {
        if real_paths.is_empty() {
            return None;
        }
        let files = std::collections::BTreeSet::from_iter(self.all_cases().flat_map(Case::files));
        files
            .into_iter()
            .find(|file| file.canonicalize().is_ok_and(|real| real_paths.contains(&real)))
    }

    /// Of every case that is known to exist.
    pub fn all_ids(&self) -> impl Iterator<Item = &str> {
        self.all_cases().map(|case| &case.id).chain(&self.unpicked_ids).map(|id| &**id)
    }

    /// With no oracle to supply them, a suite with no output at all is meant to have none, if a
    /// program can judge its cases.
    pub fn allow_inputs_alone(&mut self, has_judge: impl Fn(&Case) -> bool) {
        if self.all_cases().all(|case| case.output.is_none() && case.row().is_none()) {
            for case in self.cases.iter_mut().filter(|case| case.is_unpaired() && has_judge(case)) {
                case.expect = Expect::Unstated;
            }
        }
    }

    /// A table has been read by now, so its link is not a finding of one case.
    pub fn ensure_read_within_checkout(&self) -> anyhow::Result<()> {
        let mut in_tables = self.cases.iter().filter(|case| case.row().is_some());
        if let Some(case) = in_tables.find(|case| case.leads_out(case.file())) {
            anyhow::bail!("{} leads out of the team's folder", text::of_name(case.file()));
        }
        Ok(())
    }

    pub fn append(&mut self, mut other: Self) {
        let cases = other.cases.iter_mut().chain(&mut other.bystanders).chain(&mut other.skipped);
        for case in cases {
            case.folder += self.folders.len();
        }
        if self.cases.is_empty() {
            self.grouping = other.grouping;
        }
        self.cases.append(&mut other.cases);
        self.bystanders.append(&mut other.bystanders);
        self.skipped.append(&mut other.skipped);
        self.unpicked_ids.append(&mut other.unpicked_ids);
        self.folders.append(&mut other.folders);
        self.searched.append(&mut other.searched);
        self.empty_teams.append(&mut other.empty_teams);
        self.notices.append(&mut other.notices);
        self.matched_globs.extend(other.matched_globs);
        self.advice = self.advice.take().or(other.advice);
    }

    pub fn retain(&mut self, keep: impl Fn(&Case) -> bool) {
        self.bystanders.extend(self.cases.extract_if(.., |case| !keep(case)));
        self.bystanders.extend(self.skipped.extract_if(.., |case| !keep(case)));
    }
}
