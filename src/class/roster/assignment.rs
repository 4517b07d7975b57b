//! Which assignment a fest is about, and where in each checkout it is.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::class::HandIn;
use crate::class::launcher;
use crate::paths;
use crate::suite::{self, ARCHIVE_LITTER, DELIVERABLES, holds_deliverables};

pub fn name_of(path: &Path) -> String {
    text::of_name(path.file_name().unwrap_or_default()).into_owned()
}

/// Hidden ones and litter aside. Links count, so check where a folder really is before using it.
pub fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let names = paths::entries(folder).map(|entry| entry.file_name());
    let visible =
        names.filter(|name| !name.as_encoded_bytes().starts_with(b".") && name != ARCHIVE_LITTER);
    let mut folders: Vec<PathBuf> =
        visible.map(|name| folder.join(name)).filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
}

pub fn has_program(folder: &Path) -> bool {
    launcher::has_makefile(folder) || launcher::find_driver(folder).is_some()
}

/// `3.1`, as in `Deliverables/3/3.1`.
pub fn is_numbered(folder: &Path) -> bool {
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    name_of(folder)
        .split_once('.')
        .is_some_and(|(major, minor)| is_number(major) && is_number(minor))
}

/// The folders one and two levels down, where assignments are.
fn near_folders(base: &Path) -> Vec<PathBuf> {
    let outer = subfolders(base);
    let inner = outer.iter().flat_map(|folder| subfolders(folder));
    inner.chain(outer.iter().cloned()).collect()
}

pub fn is_in_checkout(wanted: &str, checkout: &Path) -> bool {
    let Some(base) = holds_deliverables(checkout) else { return false };
    near_folders(&base).iter().any(|folder| folder.ends_with(wanted))
}

/// For classes that do not number their assignments: the outermost folders with a program or cases.
fn unnumbered(folder: &Path, depth: usize) -> Vec<PathBuf> {
    if launcher::find_driver(folder).is_some() || suite::holds_cases(folder) {
        return vec![folder.to_owned()];
    }
    if depth == 0 {
        return Vec::new();
    }
    subfolders(folder).iter().flat_map(|inner| unnumbered(inner, depth - 1)).collect()
}

/// The names of the assignments beneath these folders, in order.
fn present(bases: &[&PathBuf]) -> Vec<String> {
    let mut folders: Vec<PathBuf> = bases.iter().flat_map(|base| near_folders(base)).collect();
    folders.retain(|folder| is_numbered(folder));
    if folders.is_empty() {
        folders = bases.iter().flat_map(|base| unnumbered(base, 2)).collect();
    }
    let distinct: BTreeSet<String> = folders.iter().map(|folder| name_of(folder)).collect();
    let mut names = Vec::from_iter(distinct);
    names.sort_by_key(|name| text::natural_key(name));
    names
}

/// Sets each hand-in's folder, and gives the assignment's name. In a plain class, assignments lie
/// directly in the checkouts.
pub fn locate(hand_ins: &mut [&mut HandIn], asked: Option<&str>, is_plain: bool) -> Result<String> {
    let base_of = |hand_in: &&mut HandIn| {
        if is_plain { Some(hand_in.root.clone()) } else { holds_deliverables(&hand_in.root) }
    };
    let bases: Vec<Option<PathBuf>> = hand_ins.iter().map(base_of).collect();
    let present = present(&bases.iter().flatten().collect::<Vec<_>>());
    let wanted = match (asked, &present[..]) {
        (Some(asked), _) => asked,
        (None, [only]) => only,
        (None, []) => {
            bail!("no team's {DELIVERABLES} holds an assignment, such as {DELIVERABLES}/3/3.1")
        }
        (None, _) => bail!(
            "there are several assignments: {}; choose one with --assignment",
            present.join(", ")
        ),
    };
    for (hand_in, base) in hand_ins.iter_mut().zip(bases) {
        let mut places = base.as_deref().map(near_folders).unwrap_or_default();
        places.extend(base);
        places.retain(|folder| folder.ends_with(wanted));
        hand_in.folder = choose_folder(hand_in, &places)
            .ok_or_else(|| format!("there is no folder for assignment {wanted}"));
    }
    if hand_ins.iter().all(|hand_in| hand_in.folder.is_err()) {
        bail!("no team has assignment {wanted}; those present are: {}", present.join(", "));
    }
    Ok(wanted.to_owned())
}

/// Of the folders named like the assignment, the fullest that really lies in the checkout.
fn choose_folder(hand_in: &mut HandIn, named: &[PathBuf]) -> Option<PathBuf> {
    let root = paths::or_dot(&hand_in.root).canonicalize().ok()?;
    let within =
        |folder: &PathBuf| Some(folder.canonicalize().ok()?.strip_prefix(&root).ok()?.to_owned());
    let distinct: BTreeSet<PathBuf> = named.iter().filter_map(within).collect();
    let mut folders = Vec::from_iter(distinct);
    folders.sort_by_cached_key(|folder| {
        let folder = root.join(folder);
        Reverse((has_program(&folder), suite::holds_cases(&folder)))
    });
    if let [used, other, ..] = &folders[..] {
        let (used, other) = (text::of_name(used), text::of_name(other));
        hand_in.warnings.push(format!("{used} was used, and not {other}"));
    }
    folders.into_iter().next()
}
