//! `input/input00.txt` beside `output/output00.txt`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Listing, pairs};
use crate::paths;
use crate::suite::name::{FixtureName, Half};

pub fn join(listings: &mut [Listing]) {
    let mut taken_over = HashSet::new();
    for listing in listings.iter_mut() {
        let Some((sibling, outputs)) = outputs_beside(listing) else { continue };
        let within = Path::new("..").join(sibling.file_name().unwrap_or_default());
        let mut names = listing.halves.clone();
        names.extend(outputs.iter().map(|name| within.join(name).into_os_string()));
        listing.cases = pairs::cases(listing, &names);
        for case in listing.cases.iter_mut().filter(|case| case.output.is_none()) {
            let name = crate::suite::output_for(case.file());
            let wanted = within.join(name.file_name().unwrap_or_default()).into_os_string();
            case.wanted_output = Some(paths::resolve_dots(&listing.typed.join(wanted)).into());
        }
        listing.may_hold_text = true;
        taken_over.insert(sibling);
    }
    for listing in listings.iter_mut().filter(|listing| taken_over.contains(&listing.real)) {
        listing.cases.clear();
    }
}

/// The folder of outputs that goes with a folder of inputs, and the outputs in it. Neither may hold
/// a half of the other kind.
fn outputs_beside(listing: &Listing) -> Option<(PathBuf, Vec<OsString>)> {
    if !is_named(&listing.real, "input")
        || listing.halves.is_empty()
        || !are_all(&listing.halves, Half::Input)
    {
        return None;
    }
    let folders = paths::entries(listing.real.parent()?)
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let sibling =
        folders.map(|entry| entry.path()).filter(|path| is_named(path, "output")).min()?;
    let mut names: Vec<OsString> =
        paths::entries(&sibling).map(|entry| entry.file_name()).collect();
    names.retain(|name| half_of(name).is_some());
    are_all(&names, Half::Output).then_some((sibling, names))
}

/// In the singular or the plural.
fn is_named(folder: &Path, word: &str) -> bool {
    let name = text::of_name(folder.file_name().unwrap_or_default()).to_lowercase();
    name.strip_suffix('s').unwrap_or(&name) == word
}

fn half_of(name: &OsString) -> Option<Half> {
    Some(FixtureName::read(&text::of_name(name))?.half)
}

fn are_all(names: &[OsString], half: Half) -> bool {
    names.iter().all(|name| half_of(name) == Some(half))
}
