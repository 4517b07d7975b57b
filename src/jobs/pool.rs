//! Exports a class's valid, distinct cases, a folder for each team.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use exec::interrupt;

use crate::class::cases::Selection;
use crate::class::cases::standing::Standings;
use crate::class::history::snapshots::Snapshots;
use crate::class::roster::Roster;
use crate::class::{ClassSource, history};
use crate::engine::Engine;
use crate::manifest::Manifest;
use crate::scratch_folder::ScratchFolder;
use crate::suite::Expect;
use crate::suite::fixture::LoadedCase;
use crate::{files, paths, suite};

pub struct Exported {
    pub found: usize,
    pub written: usize,
    pub folders: usize,
    pub notices: Vec<String>,
}

pub fn export(engine: &Engine, source: &ClassSource, out: &Path) -> Result<Exported> {
    let mut standings = select(engine, source, out)?;
    standings.counted.retain(|case| !case.is_capped);
    let unfit = standings
        .counted
        .extract_if(.., |case| {
            case.loaded.case.expect == Expect::Rejection || !case.loaded.alternatives.is_empty()
        })
        .count();
    if unfit > 0 {
        let cases = text::count(unfit, "case");
        standings.notices.push(format!("a pair of files cannot say what {cases} expected"));
    }
    ensure!(!interrupt::happened(), "interrupted");
    let mut taken_names = HashSet::new();
    let mut folders: HashMap<&str, (PathBuf, usize)> = HashMap::new();
    let mut written = Vec::new();
    for counted in &standings.counted {
        let team = &counted.loaded.case.team;
        let (folder, count) = folders
            .entry(team)
            .or_insert_with(|| (out.join(files::safe_name(team, &mut taken_names)), 0));
        // Renumbered, since one author's cases may come from several folders.
        *count += 1;
        let files = write_pair(folder, *count, &counted.loaded)
            .with_context(|| format!("cannot write to {}", text::of_name(folder)))?;
        written.extend(files.iter().map(|file| text::of_name(&paths::relative(file, out)).into()));
    }
    Manifest::of(out).record(written).with_context(|| files::cannot_write(out))?;
    Ok(Exported {
        found: standings.cases.len(),
        written: standings.counted.len(),
        folders: folders.len(),
        notices: standings.notices.clone(),
    })
}

fn select(engine: &Engine, source: &ClassSource, out: &Path) -> Result<Standings> {
    let not_teams = source.added.iter().map(PathBuf::as_path).chain([out]);
    let not_teams: Vec<PathBuf> = not_teams.filter_map(|path| path.canonicalize().ok()).collect();
    let settings = &engine.settings.class;
    let mut roster = Roster::find(source.root, settings, &not_teams)?;
    let mut added = source.added.to_vec();
    // A root that holds cases itself is a flat pool, not a class.
    if roster.is_plain && suite::holds_cases(source.root) {
        roster = Roster::default();
        added.insert(0, source.root.to_owned());
    }
    let scratch = ScratchFolder::new()?;
    let snapshots = Snapshots::new(&scratch.path().canonicalize()?);
    let class = history::class_of(roster, settings, &snapshots)?;
    Ok(Selection::make(engine, &class, ClassSource { added: &added, ..*source })?.standings)
}

fn write_pair(folder: &Path, number: usize, loaded: &LoadedCase) -> io::Result<Vec<PathBuf>> {
    let names = suite::pair_names(number, loaded.expected.form.extension());
    let contents = [Some(&loaded.input), loaded.has_output().then_some(&loaded.expected)];
    std::fs::create_dir_all(folder)?;
    let mut written = Vec::new();
    for (name, content) in names.iter().zip(contents.into_iter().flatten()) {
        files::create(&folder.join(name), content.bytes())?;
        written.push(folder.join(name));
    }
    Ok(written)
}
