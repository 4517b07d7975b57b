//! Walks the folders, and tells whose each one is.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::name::Name;
use super::{Case, Suite, pairing};
use crate::paths::{entries, folder_of, or_dot, relative, tidy};
use crate::text;

pub const DELIVERABLES: &str = "Deliverables";

pub fn is_skipped_folder(name: &OsStr) -> bool {
    [".git", "node_modules", "target", "__pycache__"].iter().any(|skipped| name == *skipped)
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
    names.any(|name| Name::read(&text::of_name(&name)).is_some_and(|name| !name.needs_partner()))
}

/// A folder with files that are named like halves of cases.
struct Listing {
    typed: PathBuf,
    id: String,
    files: Vec<OsString>,
    /// The files that were asked for, if the folder as a whole was not.
    only: Option<Vec<OsString>>,
}

#[derive(Default)]
struct Survey {
    /// By canonical path, so that a folder that is named twice counts once.
    listings: BTreeMap<PathBuf, Listing>,
    checkouts: HashSet<PathBuf>,
    notices: Vec<String>,
}

/// Finds the cases beneath each path. A path that is a file stands for its own case.
pub fn discover(paths: &[PathBuf]) -> Result<Suite> {
    let here = std::env::current_dir().context("cannot tell the current directory")?;
    let mut survey = Survey::default();
    for path in paths {
        survey
            .walk(path, &here)
            .with_context(|| format!("cannot look for cases in {}", text::of_name(path)))?;
    }

    let mut listings: Vec<_> = survey.listings.into_iter().collect();
    listings.sort_by_cached_key(|(_, listing)| text::natural_key(&listing.id));
    let checkout = |real: &'_ Path| {
        real.ancestors().find(|folder| survey.checkouts.contains(*folder)).map(Path::to_owned)
    };
    let owners: Vec<PathBuf> =
        listings.iter().map(|(real, _)| checkout(real).unwrap_or_else(|| real.clone())).collect();
    let names = team_names(owners.iter().chain(&survey.checkouts), &here);
    let paired =
        listings.par_iter().zip(&owners).enumerate().map(|(index, ((_, listing), owner))| {
            let (id, team) = (listing.id.clone(), names[owner.as_path()].as_str().into());
            let is_in_checkout = survey.checkouts.contains(owner);
            pairing::cases(
                &pairing::Folder { index, path: &listing.typed, id, team, is_in_checkout },
                &listing.files,
            )
        });

    let mut suite = Suite { notices: survey.notices, ..Suite::default() };
    for (mut cases, (_, listing)) in paired.collect::<Vec<_>>().into_iter().zip(listings) {
        if let Some(only) = &listing.only {
            suite.bystanders.extend(cases.extract_if(.., |case| !has_file(case, only)));
        }
        suite.cases.append(&mut cases);
        suite.folders.push(listing.typed);
    }
    let firsts =
        suite.cases.chunk_by(|a, b| a.folder == b.folder).map(|cases| &owners[cases[0].folder]);
    let busy: HashSet<&Path> = firsts.flat_map(|owner| owner.ancestors()).collect();
    let idle = survey.checkouts.iter().filter(|checkout| !busy.contains(checkout.as_path()));
    suite.empty_teams = idle.map(|checkout| names[checkout.as_path()].as_str().into()).collect();
    Ok(suite)
}

fn has_file(case: &Case, names: &[OsString]) -> bool {
    let mut files = case.input.iter().chain(&case.output).chain(&case.rivals);
    files.any(|file| names.iter().any(|name| file.ends_with(name)))
}

/// A team is called after its folder, with as much of the path as tells it from the others.
fn team_names<'a>(
    owners: impl Iterator<Item = &'a PathBuf>,
    here: &Path,
) -> HashMap<&'a Path, String> {
    let distinct: HashSet<&Path> = owners.map(PathBuf::as_path).collect();
    let mut uses = HashMap::new();
    distinct.iter().for_each(|owner| *uses.entry(owner.file_name()).or_insert(0) += 1);
    let name = |owner: &Path| match owner.file_name() {
        Some(name) if uses[&Some(name)] == 1 => text::of_name(name).into_owned(),
        _ => text::of_name(or_dot(&relative(owner, here))).into_owned(),
    };
    distinct.iter().map(|&owner| (owner, name(owner))).collect()
}

impl Survey {
    fn walk(&mut self, path: &Path, here: &Path) -> Result<()> {
        path.symlink_metadata()?;
        let only = path.file_name().filter(|_| !path.is_dir());
        if only.is_some_and(|name| Name::read(&text::of_name(name)).is_none()) {
            bail!("it is not named like half of a case (input1.json, output1.json, 1-in.json)");
        }
        let root = if only.is_some() { folder_of(path) } else { path };
        let real = root.canonicalize()?;
        root.read_dir()?;
        let enclosing = real.ancestors().find(|folder| {
            folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(DELIVERABLES))
        });
        self.checkouts.extend(enclosing.and_then(Path::parent).map(Path::to_owned));

        // A plain relative path keeps its links, so that an id does not depend on where they lead.
        let is_plain = tidy(root).components().all(|part| matches!(part, Component::Normal(_)));
        let named = if is_plain { tidy(root) } else { relative(&real, here) };
        for (within, files) in self.list(root, &real, only.is_none()) {
            let id = named
                .join(&within)
                .iter()
                .map(|part| format!("{}/", text::of_name(part)))
                .collect();
            let fresh =
                Listing { typed: tidy(&root.join(&within)), id, files, only: Some(Vec::new()) };
            let listing = self.listings.entry(tidy(&real.join(within))).or_insert(fresh);
            match (only, &mut listing.only) {
                (Some(name), Some(names)) => names.push(name.to_owned()),
                (_, wanted) => *wanted = None,
            }
        }
        Ok(())
    }

    /// The case-like files of each folder, by the folder's path within the root.
    fn list(&mut self, root: &Path, real: &Path, deep: bool) -> Vec<(PathBuf, Vec<OsString>)> {
        let mut folders = vec![(PathBuf::new(), Vec::new())];
        // The folders that lead to the current entry, as indexes into `folders`.
        let mut open = vec![0];
        let walk = WalkDir::new(root)
            .min_depth(1)
            .max_depth(if deep { usize::MAX } else { 1 })
            .max_open(8);
        for entry in walk.into_iter().filter_entry(|entry| !is_skipped_folder(entry.file_name())) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let reason =
                        error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    let path = tidy(error.path().unwrap_or(root));
                    self.notices.push(format!(
                        "cannot read {}, so any cases in it are left out: {reason}",
                        text::of_name(&path)
                    ));
                    continue;
                }
            };
            open.truncate(entry.depth());
            let (name, parent) = (entry.file_name(), open[open.len() - 1]);
            if entry.file_type().is_dir() {
                if name.eq_ignore_ascii_case(DELIVERABLES) {
                    self.checkouts.insert(tidy(&real.join(&folders[parent].0)));
                }
                open.push(folders.len());
                folders.push((folders[parent].0.join(name), Vec::new()));
            } else if entry.file_type().is_symlink() && entry.path().is_dir() {
                // A link to a place that is being walked anyway hides nothing.
                if deep && !entry.path().canonicalize().is_ok_and(|target| target.starts_with(real))
                {
                    let link = text::of_name(&tidy(entry.path())).into_owned();
                    self.notices.push(format!("{link} links to a folder and was not followed; name it as a PATH to include it"));
                }
            } else if Name::read(&text::of_name(name)).is_some() {
                folders[parent].1.push(name.to_owned());
            }
        }
        folders.retain(|(_, files)| !files.is_empty());
        folders
    }
}
