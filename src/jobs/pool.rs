//! Exports a class's valid, distinct cases, a folder for each team.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use exec::interrupt;

use super::fest::Fest;
use crate::class::cases::Selection;
use crate::class::cases::pool_rules::PoolRules;
use crate::class::cases::standing::Standings;
use crate::class::history::snapshots::Snapshots;
use crate::class::roster::Roster;
use crate::class::{ClassSource, history};
use crate::engine::Engine;
use crate::manifest::Manifest;
use crate::outcome::Report;
use crate::scratch_folder::ScratchFolder;
use crate::settings::FILE_NAME;
use crate::suite::Expect;
use crate::suite::fixture::LoadedCase;
use crate::{files, paths, suite};

pub struct Exported {
    pub found: usize,
    pub written: usize,
    pub folders: usize,
    pub notices: Vec<String>,
}

/// The fest is held only if it takes the teams' drivers to find the disputed cases.
pub fn export(fest: &Fest, out: &Path) -> Result<Exported> {
    let engine = fest.engine;
    let (mut standings, teams) = select(engine, &fest.source, out)?;
    let hidden = standings.counted.extract_if(.., |case| case.loaded.case.is_hidden).count();
    if hidden > 0 {
        standings
            .notices
            .push(format!("the pool leaves out {}", text::count(hidden, "hidden case")));
    }
    standings.counted.retain(|case| !case.is_capped);
    if teams > 1 && standings.counted.iter().any(|case| !case.is_settled) {
        drop_disputed(
            &mut standings,
            &fest
                .hold()
                .context("with no oracle, the teams' drivers must find the disputed cases")?,
        );
    }
    let unfit = standings
        .counted
        .extract_if(.., |case| {
            let LoadedCase { case, alternatives, .. } = &case.loaded;
            case.expect == Expect::Rejection || case.extras().is_some() || !alternatives.is_empty()
        })
        .count();
    if unfit > 0 {
        let cases = text::count(unfit, "case");
        standings.notices.push(format!("a pair of files cannot say what {cases} expected"));
    }
    ensure!(!interrupt::happened(), "interrupted");
    let mut taken_names = HashSet::new();
    let mut folders: HashMap<_, (PathBuf, usize)> = HashMap::new();
    let mut rules = PoolRules::default();
    let mut written = Vec::new();
    for counted in &standings.counted {
        let case = &counted.loaded.case;
        let team = &case.team;
        let (folder, count) = folders
            .entry((team, case.suite, case.compare.name()))
            .or_insert_with(|| (out.join(files::safe_name(team, &mut taken_names)), 0));
        // Renumbered, since one author's cases may come from several folders.
        *count += 1;
        rules.add(folder, &counted.loaded, &engine.judge(case).settings);
        let files = write_pair(folder, *count, &counted.loaded)
            .with_context(|| format!("cannot write to {}", text::of_name(folder)))?;
        written.extend(files.iter().map(|file| text::of_name(&paths::relative(file, out)).into()));
    }
    if let Some(text) = rules.into_toml() {
        let file = out.join(FILE_NAME);
        files::create(&file, text.as_bytes()).with_context(|| files::cannot_write(&file))?;
        written.push(FILE_NAME.into());
        standings.notices.push(format!(
            "{} says how these cases are compared; run them from that folder, or with --config, and hand out any checker that it names",
            text::of_name(&file)
        ));
    }
    Manifest::of(out).record(written).with_context(|| files::cannot_write(out))?;
    Ok(Exported {
        found: standings.cases.len(),
        written: standings.counted.len(),
        folders: folders.len(),
        notices: standings.notices.clone(),
    })
}

fn drop_disputed(standings: &mut Standings, report: &Report) {
    let disputed: Vec<&str> = report.disputes().iter().map(|dispute| &*dispute.case).collect();
    standings.counted.retain(|case| !disputed.contains(&&*case.loaded.case.id));
    if !disputed.is_empty() {
        let ids = text::some_of(&disputed, 5);
        standings
            .notices
            .push(format!("these are disputed, and left out until staff rule on them: {ids}"));
    }
}

/// Also gives the number of teams.
fn select(engine: &Engine, source: &ClassSource, out: &Path) -> Result<(Standings, usize)> {
    let overlay = &engine.settings.execution.overlay;
    let not_teams =
        source.added.iter().chain(source.hidden).chain(overlay).map(PathBuf::as_path).chain([out]);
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
    let selection = Selection::make(engine, &class, ClassSource { added: &added, ..*source })?;
    Ok((selection.standings, class.teams.len()))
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
