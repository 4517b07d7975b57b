//! Where a run looked for cases, which tells a deleted case from one that it could not have found.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::entry;
use crate::suite::ids::possible_files;
use crate::{paths, suite};

/// How much a run saw of the place that an entry points to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SearchCoverage {
    /// All of it, so the entry has no cases but those that were found.
    Whole,
    /// The run was to look there, but cannot rule out other cases, for this reason.
    Unsure(&'static str),
    /// It lies outside the search, at least in part.
    Outside,
}

const ABSENT_FOLDER: SearchCoverage =
    SearchCoverage::Unsure("its folder is absent or cannot be read");
const NOT_A_CASE: SearchCoverage = SearchCoverage::Unsure("its file is there, but gave no case");
const PASSED_OVER: SearchCoverage =
    SearchCoverage::Unsure("it may match in a folder that was not searched");
const OTHER_START: SearchCoverage =
    SearchCoverage::Unsure("it may be meant for a run in another directory");

pub struct SearchedPlaces {
    /// The canonical folder that the list's ids start at.
    base: PathBuf,
    /// The searched folders as the list names them: empty, or ending in `/`.
    roots: Vec<String>,
    /// The files that the cases found may share.
    shared_files: HashSet<String>,
    /// Other folders in which the list may be used as well.
    other_starts: Vec<PathBuf>,
    passed_over_some: bool,
}

/// The folders from the list's own up to the first that holds `base`, but not `base` itself.
fn other_starts(list: &Path, base: &Path) -> Vec<PathBuf> {
    let Ok(home) = paths::folder_of(list).canonicalize() else { return Vec::new() };
    let mut starts = Vec::new();
    for folder in home.ancestors() {
        if folder != base {
            starts.push(folder.to_owned());
        }
        if base.starts_with(folder) {
            break;
        }
    }
    starts
}

impl SearchedPlaces {
    pub fn new(
        list: &Path,
        base: &Path,
        roots: Vec<String>,
        names: &BTreeSet<String>,
        passed_over_some: bool,
    ) -> Self {
        let shared_files =
            names.iter().flat_map(|name| possible_files(name)).map(Into::into).collect();
        let other_starts = other_starts(list, base);
        Self { base: base.into(), roots, shared_files, other_starts, passed_over_some }
    }

    pub fn coverage(&self, entry: &str, has_cases: bool) -> SearchCoverage {
        let (fixed, wild) = entry::split_at_wildcard(entry);
        if has_cases && wild.is_empty() {
            return SearchCoverage::Whole;
        }
        let shared = possible_files(&fixed).find(|file| self.base.join(file).is_file());
        if shared.is_some_and(|file| self.shared_files.contains(file)) {
            return SearchCoverage::Whole;
        }
        let file = shared.unwrap_or(&fixed);
        let folder = &file[..file.rfind('/').map_or(0, |slash| slash + 1)];
        let coverage = self.coverage_of_folder(folder);
        if coverage != SearchCoverage::Whole {
            return coverage;
        }
        let is_there = |path: &str| self.base.join(path).symlink_metadata().is_ok();
        // An id may be listed without its escapes, so the entry is tried as it stands too.
        if !has_cases && (is_there(entry) || wild.is_empty() && is_there(&fixed)) {
            return NOT_A_CASE;
        }
        if shared.is_some() {
            return NOT_A_CASE;
        }
        let may_miss_folder = !has_cases && wild.contains('/');
        if may_miss_folder || !wild.is_empty() && self.passed_over_some {
            return PASSED_OVER;
        }
        if self.fits_other_start(folder) { OTHER_START } else { SearchCoverage::Whole }
    }

    fn coverage_of_folder(&self, folder: &str) -> SearchCoverage {
        let above = self.roots.iter().filter(|root| folder.starts_with(*root));
        let Some(root) = above.max_by_key(|root| root.len()) else {
            return SearchCoverage::Outside;
        };
        let mut path = self.base.join(root);
        for step in folder[root.len()..].split_terminator('/') {
            path.push(step);
            // Discovery enters none of these.
            if step == ".." || suite::is_skipped_folder(step.as_ref()) || path.is_symlink() {
                return SearchCoverage::Outside;
            }
            if path.read_dir().is_err() {
                return ABSENT_FOLDER;
            }
        }
        SearchCoverage::Whole
    }

    /// A list does not record where its ids start. Below `base`, a folder such as `ci` is only the
    /// list's home, unless the entry would lead to cases from there.
    fn fits_other_start(&self, folder: &str) -> bool {
        self.other_starts.iter().any(|start| {
            let there = start.join(folder);
            if start.starts_with(&self.base) { suite::holds_cases(&there) } else { there.is_dir() }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_in_a_table_is_gone_only_if_the_table_was_read_or_deleted() {
        let dir = tempfile::tempdir().unwrap();
        let base = dir.path().canonicalize().unwrap();
        for file in ["read.json", "broken.json"] {
            std::fs::write(base.join(file), "").unwrap();
        }
        let names = BTreeSet::from(["read.json#one".to_owned()]);
        let places =
            SearchedPlaces::new(&base.join("known"), &base, vec![String::new()], &names, false);
        for (entry, coverage) in [
            ("read.json#a/../b#c", SearchCoverage::Whole),
            ("read.json#two*", SearchCoverage::Whole),
            ("deleted.json#one", SearchCoverage::Whole),
            ("broken.json#a/b", NOT_A_CASE),
            ("broken.json#*", NOT_A_CASE),
            ("C#/input1.json", ABSENT_FOLDER),
        ] {
            assert_eq!(places.coverage(entry, false), coverage, "{entry}");
        }
    }
}
