//! Walks the folders, and tells whose each one is.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::layouts::{self, Guessing, Listing};
use super::name::FixtureName;
use super::{Origin, Suite, advice};
use crate::outcome::Grouping;
use crate::paths::{entries, folder_of, or_dot, relative, tidy};

pub const DELIVERABLES: &str = "Deliverables";

/// macOS adds this to a zip file, with a shadow of every folder in it.
pub const ARCHIVE_LITTER: &str = "__MACOSX";

pub fn is_skipped_folder(name: &OsStr) -> bool {
    [".git", "node_modules", "target", "__pycache__", ARCHIVE_LITTER]
        .iter()
        .any(|skipped| name == *skipped)
}

/// A folder's `Deliverables`, in whatever letter case.
pub fn holds_deliverables(folder: &Path) -> Option<PathBuf> {
    let named =
        entries(folder).filter(|entry| entry.file_name().eq_ignore_ascii_case(DELIVERABLES));
    named
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .map(|entry| folder.join(entry.file_name()))
        .min()
}

pub fn holds_cases(folder: &Path) -> bool {
    let mut names = entries(folder).map(|entry| entry.file_name());
    names.any(|name| {
        FixtureName::read(&text::of_name(&name)).is_some_and(|name| !name.needs_partner())
    })
}

/// A hidden file, or an editor's backup.
pub fn is_litter(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name.as_encoded_bytes().ends_with(b"~")
}

fn is_fixture_name(name: &OsStr) -> bool {
    FixtureName::read(&text::of_name(name)).is_some()
}

/// What the walks have found so far. Paths are canonical, so a folder named twice counts once.
#[derive(Default)]
struct Discovery {
    listings: BTreeMap<PathBuf, Listing>,
    /// The folders that hold `Deliverables`.
    checkouts: HashSet<PathBuf>,
    notices: Vec<String>,
    searched: Vec<PathBuf>,
}

/// Finds the cases beneath each path, in the layouts that need no configuration. A path that is a
/// file stands for its own case.
pub fn discover(paths: &[PathBuf], guessing: Guessing) -> Result<Suite> {
    let here = crate::paths::here().context("cannot tell the current directory")?;
    let mut discovery = Discovery::default();
    for (index, path) in paths.iter().enumerate() {
        discovery
            .walk(index, path, &here)
            .with_context(|| format!("cannot look for cases in {}", text::of_name(path)))?;
    }
    let Discovery { listings, checkouts, notices, searched } = discovery;
    let mut listings: Vec<Listing> = listings.into_values().collect();
    listings.sort_by_cached_key(|listing| text::natural_key(&listing.id));
    for listing in &mut listings {
        listing.is_in_checkout = checkouts.contains(&owner(&listing.real, &checkouts));
    }
    let guess = layouts::find_cases(&mut listings, guessing);

    let mut suite = Suite { notices, searched, guess, ..Suite::default() };
    if let Some(first) = paths.first()
        && listings.iter().all(|listing| !listing.has_asked_case())
    {
        let root = if first.is_dir() { first } else { folder_of(first) };
        suite.advice = advice::flags_for(&listings, &tidy(root));
    }
    listings.retain(|listing| !listing.halves.is_empty() || !listing.cases.is_empty());
    add_cases(&mut suite, listings, &checkouts, &here);
    Ok(suite)
}

fn add_cases(suite: &mut Suite, listings: Vec<Listing>, checkouts: &HashSet<PathBuf>, here: &Path) {
    let owners: Vec<PathBuf> =
        listings.iter().map(|listing| owner(&listing.real, checkouts)).collect();
    let teams = team_names(owners.iter().chain(checkouts), here);
    // The folders with a case somewhere beneath them.
    let mut with_cases: HashSet<&Path> = HashSet::new();
    suite.grouping = if checkouts.is_empty() { Grouping::Folder } else { Grouping::Team };
    for (mut listing, owner) in listings.into_iter().zip(&owners) {
        let mut cases = std::mem::take(&mut listing.cases);
        for case in &mut cases {
            case.folder = suite.folders.len();
            if listing.may_hold_text {
                case.origin = Origin::OtherLayout;
            }
            if case.team.is_empty() {
                case.team = teams[owner.as_path()].clone();
            } else {
                suite.grouping = Grouping::Team;
            }
        }
        suite.bystanders.extend(cases.extract_if(.., |case| !listing.is_asked_for(case)));
        if !cases.is_empty() {
            with_cases.extend(owner.ancestors());
        }
        suite.cases.append(&mut cases);
        suite.folders.push(listing.typed);
    }
    for checkout in checkouts {
        if !with_cases.contains(checkout.as_path()) {
            suite.empty_teams.push(teams[checkout.as_path()].clone());
        }
    }
}

/// The folder that names a folder's team: the nearest checkout, or else itself.
fn owner(folder: &Path, checkouts: &HashSet<PathBuf>) -> PathBuf {
    let checkout = folder.ancestors().find(|above| checkouts.contains(*above));
    checkout.unwrap_or(folder).to_owned()
}

/// A team is called after its folder, with as much of the path as tells it from the others.
fn team_names<'a>(
    owners: impl Iterator<Item = &'a PathBuf>,
    here: &Path,
) -> HashMap<&'a Path, Arc<str>> {
    let distinct: HashSet<&Path> = owners.map(PathBuf::as_path).collect();
    let mut uses = HashMap::new();
    for owner in &distinct {
        *uses.entry(owner.file_name()).or_insert(0) += 1;
    }
    let name = |owner: &Path| match owner.file_name() {
        Some(name) if uses[&Some(name)] == 1 => text::of_name(name).into(),
        _ => text::of_name(or_dot(&relative(owner, here))).into(),
    };
    distinct.iter().map(|&owner| (owner, name(owner))).collect()
}

/// The checkout in whose `Deliverables` a folder lies.
fn enclosing_checkout(real: &Path) -> Option<&Path> {
    let is_deliverables = |folder: &&Path| {
        folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(DELIVERABLES))
    };
    real.ancestors().find(is_deliverables)?.parent()
}

/// How ids name a root. A plain relative path keeps its links, so that an id does not depend on
/// where they lead.
pub(super) fn root_in_ids(root: &Path, real: &Path, here: &Path) -> PathBuf {
    let is_plain = tidy(root).components().all(|part| matches!(part, Component::Normal(_)));
    if is_plain { tidy(root) } else { relative(real, here) }
}

impl Discovery {
    fn walk(&mut self, index: usize, path: &Path, here: &Path) -> Result<()> {
        // A path that is absent, or a root that cannot be read, is an error and not a notice.
        path.symlink_metadata()?;
        let one_file = if path.is_dir() { None } else { path.file_name() };
        let root = if one_file.is_some() { folder_of(path) } else { path };
        let real = root.canonicalize()?;
        root.read_dir()?;
        if let Some(checkout) = enclosing_checkout(&real) {
            self.checkouts.insert(checkout.to_owned());
        }

        let named = root_in_ids(root, &real, here);
        if one_file.is_none() {
            self.searched.push(named.clone());
        }
        for (within, names) in self.list(root, &real, one_file.is_none()) {
            let id = super::ids::id_prefix(&named.join(&within));
            let typed = tidy(&root.join(&within));
            let real = tidy(&real.join(within));
            let (halves, others) = names.into_iter().partition(|name| is_fixture_name(name));
            let only = Some(Vec::new());
            let fresh = Listing {
                real,
                typed,
                id,
                root: index,
                halves,
                others,
                only,
                ..Listing::default()
            };
            let listing = self.listings.entry(fresh.real.clone()).or_insert(fresh);
            if let Some(name) = one_file
                && let Some(only) = &mut listing.only
            {
                only.push(name.to_owned());
            } else {
                listing.only = None;
            }
        }
        Ok(())
    }

    /// The files of each folder, by the folder's path within the root.
    fn list(&mut self, root: &Path, real: &Path, deep: bool) -> Vec<(PathBuf, Vec<OsString>)> {
        let mut folders = vec![(PathBuf::new(), Vec::new())];
        // The folders that lead to the current entry, as indexes into `folders`.
        let mut trail = vec![0];
        let max_depth = if deep { usize::MAX } else { 1 };
        let walk = WalkDir::new(root).min_depth(1).max_depth(max_depth).max_open(8);
        for entry in walk.into_iter().filter_entry(|entry| !is_skipped_folder(entry.file_name())) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.note_unreadable(&error, root);
                    continue;
                }
            };
            trail.truncate(entry.depth());
            let (parent, files) = &mut folders[trail[trail.len() - 1]];
            let name = entry.file_name();
            if entry.file_type().is_dir() {
                if name.eq_ignore_ascii_case(DELIVERABLES) {
                    self.checkouts.insert(tidy(&real.join(&parent)));
                }
                let within = parent.join(name);
                trail.push(folders.len());
                folders.push((within, Vec::new()));
            } else if entry.file_type().is_symlink() && entry.path().is_dir() {
                if deep {
                    self.note_link(&entry, real);
                }
            } else if !is_litter(name) {
                files.push(name.to_owned());
            }
        }
        folders.retain(|(_, files)| !files.is_empty());
        folders
    }

    fn note_unreadable(&mut self, error: &walkdir::Error, root: &Path) {
        let reason = match error.io_error() {
            Some(cause) => cause.to_string(),
            None => error.to_string(),
        };
        let path = tidy(error.path().unwrap_or(root));
        let path = text::of_name(&path);
        self.notices.push(format!("cannot read {path}, so any cases in it are left out: {reason}"));
    }

    fn note_link(&mut self, link: &DirEntry, real_root: &Path) {
        // A link to a place that is being walked anyway hides nothing.
        if link.path().canonicalize().is_ok_and(|target| target.starts_with(real_root)) {
            return;
        }
        self.notices.push(format!(
            "{} links to a folder and was not followed; name it as a PATH to include it",
            text::of_name(&tidy(link.path()))
        ));
    }
}
