//! Tells the folders that are checkouts from those that only hold some, and from clutter.

use std::path::{Path, PathBuf};

use super::assignment::{has_program, name_of, subfolders};
use crate::manifest::Manifest;
use crate::paths;
use crate::suite::{self, holds_deliverables};

/// An unpacked archive adds a level or two.
const DEPTH: usize = 2;

/// The outermost folders that hold `Deliverables`.
pub fn find(folder: &Path) -> Vec<PathBuf> {
    find_within(folder, DEPTH)
}

fn find_within(folder: &Path, depth: usize) -> Vec<PathBuf> {
    if holds_deliverables(folder).is_some() {
        return vec![folder.to_owned()];
    }
    if depth == 0 {
        return Vec::new();
    }
    let inner = subfolders(folder).into_iter().filter(|inner| !inner.is_symlink());
    inner.flat_map(|inner| find_within(&inner, depth - 1)).collect()
}

pub fn is_clone(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// A folder directly in this one that is plainly some team's work.
pub fn checkout_among(folder: &Path) -> Option<PathBuf> {
    let is_checkout = |inner: &PathBuf| holds_deliverables(inner).is_some() || has_program(inner);
    subfolders(folder).into_iter().find(is_checkout)
}

/// Whether a folder holds several teams. `found` are the checkouts in it.
pub fn is_group(folder: &Path, found: &[PathBuf]) -> bool {
    if found.len() > 1 {
        return true;
    }
    if is_clone(folder) || has_program(folder) || holds_deliverables(folder).is_some() {
        return false;
    }
    let clones = subfolders(folder).into_iter().filter(|inner| is_clone(inner)).count();
    // `gh classroom clone student-repos` writes SLUG-submissions/REPO.
    let is_classroom = name_of(folder).ends_with("-submissions");
    (is_classroom && clones > 0) || (found.is_empty() && clones > 1)
}

/// The folders in `folder` that are none of `found`, and lead to none.
pub fn passed_over(folder: &Path, found: &[PathBuf]) -> Vec<PathBuf> {
    if found.iter().any(|checkout| checkout == folder) {
        return Vec::new();
    }
    let mut others = Vec::new();
    for inner in subfolders(folder) {
        if found.iter().any(|checkout| checkout.starts_with(&inner)) {
            others.extend(passed_over(&inner, found));
        } else {
            others.push(inner);
        }
    }
    others
}

/// The checkouts in a folder whose names start with a dot.
pub fn hidden(folder: &Path) -> Vec<PathBuf> {
    let names = paths::entries(folder).map(|entry| entry.file_name());
    let hidden = names.filter(|name| name.as_encoded_bytes().starts_with(b"."));
    let folders = hidden.map(|name| folder.join(name));
    folders.filter(|inner| is_clone(inner) || holds_deliverables(inner).is_some()).collect()
}

pub fn broken_links(folder: &Path) -> Vec<PathBuf> {
    let entries = paths::entries(folder).map(|entry| folder.join(entry.file_name()));
    entries.filter(|entry| entry.is_symlink() && !entry.exists()).collect()
}

/// Reports, a pool or a cache. A team's folder stays a team's if one of those is written into it.
pub fn is_testfests_own(folder: &Path) -> bool {
    if Manifest::is_in(folder) {
        return !has_program(folder) && !is_clone(folder);
    }
    let entries: Vec<PathBuf> = paths::entries(folder).map(|entry| entry.path()).collect();
    if !entries.is_empty()
        && entries.iter().all(|inner| Manifest::is_in(inner) && !has_program(inner))
    {
        return true;
    }
    // A fest that was refused leaves no manifest, nor did earlier releases.
    if name_of(folder) == "teams" && paths::entries(folder).count() == 0 {
        return true;
    }
    folder.join("teams").is_dir()
        && (folder.join("report.json").is_file() || paths::entries(folder).count() == 1)
        && !has_program(folder)
        && !suite::holds_cases(folder)
}
