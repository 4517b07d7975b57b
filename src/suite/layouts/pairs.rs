//! The usual layout: `input1.json` beside `output1.json`, or `1-in.json` beside `1-out.json`.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;

use rayon::prelude::*;

use super::Listing;
use crate::suite::Case;
use crate::suite::name::{FixtureName, Half, NameStyle};

/// What the two halves of a case share.
type PairKey = (NameStyle, Vec<u8>);

struct FixtureFile<'a> {
    key: PairKey,
    name: FixtureName<'a>,
    shown: &'a str,
    real: &'a OsString,
}

impl<'a> FixtureFile<'a> {
    fn read(real: &'a OsString, shown: &'a str) -> Option<Self> {
        let name = FixtureName::read(shown)?;
        Some(Self { key: key(&name), name, shown, real })
    }

    fn suffix_reading(&self) -> Option<FixtureName<'a>> {
        FixtureName::read_as(self.shown, NameStyle::Suffix)
    }
}

fn key(name: &FixtureName) -> PairKey {
    (name.style, text::natural_key(name.id))
}

/// Fewer files than this are not worth handing to another thread.
const BATCH: usize = 1024;

/// A name may have a folder in front, as seen from the listed one.
pub fn cases(folder: &Listing, names: &[OsString]) -> Vec<Case> {
    let shown: Vec<_> = names.par_iter().with_min_len(BATCH).map(file_name).collect();
    let named = names.par_iter().zip(&shown).with_min_len(BATCH);
    let mut files: Vec<_> =
        named.filter_map(|(real, shown)| FixtureFile::read(real, shown)).collect();
    settle_double_readings(&mut files);
    files.par_sort_unstable_by(|a, b| {
        (&a.key, a.name.half, a.shown).cmp(&(&b.key, b.name.half, b.shown))
    });
    let is_pool = !folder.is_in_checkout && files.iter().any(|file| file.name.names_a_team());
    let groups: Vec<_> = files.chunk_by(|a, b| a.key == b.key).collect();
    groups
        .into_par_iter()
        .with_min_len(BATCH)
        .filter_map(|group| case(folder, group, is_pool))
        .collect()
}

fn file_name(name: &OsString) -> Cow<'_, str> {
    text::of_name(Path::new(name).file_name().unwrap_or_default())
}

/// `input-checks-in.json` fits both styles. It is a suffix name only if that alone finds a partner.
fn settle_double_readings(files: &mut [FixtureFile]) {
    let fits_both = |file: &FixtureFile| {
        file.name.style == NameStyle::Prefix && file.suffix_reading().is_some()
    };
    if !files.iter().any(fits_both) {
        return;
    }
    let mut halves = HashSet::new();
    for file in files.iter() {
        halves.insert((file.key.clone(), file.name.half));
        if let Some(name) = file.suffix_reading() {
            halves.insert((key(&name), name.half));
        }
    }
    let is_pair = |key: &PairKey| {
        halves.contains(&(key.clone(), Half::Input))
            && halves.contains(&(key.clone(), Half::Output))
    };
    for file in files {
        if !is_pair(&file.key)
            && let Some(name) = file.suffix_reading()
            && is_pair(&key(&name))
        {
            file.key = key(&name);
            file.name = name;
        }
    }
}

/// The case that files with one key make, unless they are scratch. The inputs come first.
fn case(folder: &Listing, group: &[FixtureFile], is_pool: bool) -> Option<Case> {
    let (inputs, outputs) =
        group.split_at(group.partition_point(|file| file.name.half == Half::Input));
    let lacks_half = inputs.is_empty() || outputs.is_empty();
    if lacks_half && group.iter().all(|file| file.name.needs_partner()) {
        return None;
    }
    let mut case =
        folder.case(inputs.iter().map(|file| file.real), outputs.iter().map(|file| file.real))?;
    if is_pool && let Some(tag) = group[0].name.tag() {
        case.team = tag.into();
    }
    Some(case)
}
