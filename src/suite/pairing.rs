//! Pairs up the files of one folder.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::Case;
use super::name::{Half, Name, Style};
use crate::text;

pub struct Folder<'a> {
    pub index: usize,
    pub path: &'a Path,
    /// The start of each case's id: empty, or ending in `/`.
    pub id: String,
    pub team: Arc<str>,
    /// A checkout owns its cases whatever their names say.
    pub is_in_checkout: bool,
}

struct File<'a> {
    key: (Style, Vec<u8>),
    name: Name<'a>,
    shown: &'a str,
    real: &'a OsString,
}

fn key(name: &Name) -> (Style, Vec<u8>) {
    (name.style, text::natural_key(name.id))
}

pub fn cases(folder: &Folder, names: &[OsString]) -> Vec<Case> {
    let shown: Vec<_> = names.par_iter().with_min_len(1024).map(text::of_name).collect();
    let named = names.par_iter().zip(&shown).with_min_len(1024);
    let mut files: Vec<File> = named
        .filter_map(|(real, shown)| {
            Name::read(shown).map(|name| File { key: key(&name), name, shown, real })
        })
        .collect();
    settle_double_readings(&mut files);
    files.par_sort_unstable_by(|a, b| {
        (&a.key, a.name.half, a.shown).cmp(&(&b.key, b.name.half, b.shown))
    });
    let is_pool = !folder.is_in_checkout && files.iter().any(|file| file.name.names_a_team());
    let groups: Vec<&[File]> = files.chunk_by(|a, b| a.key == b.key).collect();
    groups
        .into_par_iter()
        .with_min_len(1024)
        .filter_map(|group| case(folder, group, is_pool))
        .collect()
}

/// `input-checks-in.json` fits both styles. It is a suffix name only if that alone finds a partner.
fn settle_double_readings(files: &mut [File]) {
    let other_reading = |file: &File<'_>| {
        Name::read_as(file.shown, Style::Suffix).map(|name| (key(&name), name.half))
    };
    if !files.iter().any(|file| file.name.style == Style::Prefix && other_reading(file).is_some()) {
        return;
    }
    let readings = files
        .iter()
        .flat_map(|file| [Some((file.key.clone(), file.name.half)), other_reading(file)]);
    let present: HashSet<_> = readings.flatten().collect();
    let is_pair = |key: &(Style, Vec<u8>)| {
        [Half::Input, Half::Output].iter().all(|&half| present.contains(&(key.clone(), half)))
    };
    for file in files.iter_mut().filter(|file| !is_pair(&file.key)) {
        if let Some(name) =
            Name::read_as(file.shown, Style::Suffix).filter(|name| is_pair(&key(name)))
        {
            (file.key, file.name) = (key(&name), name);
        }
    }
}

fn case(folder: &Folder, group: &[File], is_pool: bool) -> Option<Case> {
    let (inputs, outputs) =
        group.split_at(group.partition_point(|file| file.name.half == Half::Input));
    if (inputs.is_empty() || outputs.is_empty())
        && group.iter().all(|file| file.name.needs_partner())
    {
        return None;
    }
    let path = |file: &File| folder.path.join(file.real);
    Some(Case {
        id: [&folder.id, group[0].shown].concat().into(),
        team: group[0]
            .name
            .tag()
            .filter(|_| is_pool)
            .map_or_else(|| folder.team.clone(), Arc::from),
        folder: folder.index,
        checkout_root: None,
        input: inputs.first().map(path),
        output: outputs.first().map(path),
        rivals: inputs.iter().skip(1).chain(outputs.iter().skip(1)).map(path).collect(),
    })
}
