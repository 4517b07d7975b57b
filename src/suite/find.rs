//! Finds the cases that a job was asked for.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use text::shell;

use super::{Case, Suite, gather, gather_picked, join};
use crate::settings::{Glob, Settings};

/// The cases beneath the paths whose ids hold one of the filters, if there are any. To find none is
/// an error.
pub fn find(paths: &[PathBuf], filters: &[String], settings: &Settings) -> Result<Suite> {
    for path in paths {
        ensure_exists(path)?;
    }
    let runs_named =
        settings.suite.are_picked || (paths.is_empty() && !settings.suite.named.is_empty());
    let mut suite =
        if runs_named { of_named_suites(paths, settings)? } else { gather(paths, settings)? };
    ensure_found(&suite, paths, settings.suite.layout.files.as_ref())?;
    let globs = settings
        .suites()
        .flat_map(|view| view.layout.must_reject.iter().chain(&view.layout.exclude));
    for glob in globs.filter(|glob| glob.must_match) {
        ensure!(
            suite.matched_globs.contains(&glob.text),
            "the glob {} matches no case; `testfest list` shows their ids",
            glob.text
        );
    }
    if !filters.is_empty() {
        let filter = filters.join(" or ");
        let found = suite.cases.len();
        // Otherwise nothing could pick `t.json#1` without `t.json#10`.
        let is_table_id = |filter: &String| {
            suite.all_cases().any(|case| case.row().is_some() && *case.id == **filter)
        };
        let (ids, parts): (Vec<String>, Vec<String>) =
            filters.iter().cloned().partition(is_table_id);
        suite.retain(|case| case.matches_any(&parts) || ids.iter().any(|id| **id == *case.id));
        suite.empty_teams.clear();
        ensure!(
            !suite.cases.is_empty(),
            "no cases found: --filter {filter} matches none of the {found}; `testfest list` shows their ids"
        );
    }
    Ok(suite)
}

fn ensure_exists(path: &Path) -> Result<()> {
    let Err(error) = path.symlink_metadata() else { return Ok(()) };
    let name = text::of_name(path);
    if name.match_indices('#').any(|(end, _)| Path::new(&name[..end]).is_file()) {
        bail!("{name} is no file; pick a case of a table with --filter {}", shell::word(path));
    }
    Err(error).context(format!("cannot look for cases in {name}"))
}

fn of_named_suites(paths: &[PathBuf], settings: &Settings) -> Result<Suite> {
    let parts = gather_picked(paths, settings)?;
    if paths.is_empty() {
        for (view, part) in &parts {
            let name = view.named.map_or("", |named| &named.name);
            ensure_found(part, paths, view.layout.files.as_ref())
                .with_context(|| format!("in the suite {name}"))?;
        }
    } else if let [(view, part)] = &parts[..]
        && let Some(named) = view.named
        && view.layout.files.is_some()
        && part.all_cases().next().is_none()
        && part.notices.is_empty()
    {
        let names: Vec<_> = paths.iter().map(text::of_name).collect();
        let place = text::some_of(&names, 3);
        bail!("no cases found in {place}: the suite {} has none there", named.name);
    }
    let mut suite = join(parts);
    if settings.suite.are_picked {
        // Another suite may have cases in the same folders.
        suite.searched.clear();
    }
    Ok(suite)
}

/// Fails if there is no case, or none for a path that is a file.
fn ensure_found(suite: &Suite, paths: &[PathBuf], files: Option<&Glob>) -> Result<()> {
    const USUAL: &str = "a case is a pair of files such as input1.json and output1.json";
    let advice = suite.advice.as_ref().map(|advice| format!("; {advice}")).unwrap_or_default();
    for file in paths.iter().filter(|path| !path.is_dir()) {
        let has_file = |case: &Case| case.files().any(|own| own.file_name() == file.file_name());
        ensure!(
            suite.all_cases().any(has_file) || suite.folders.contains(file),
            "no cases found in {}: it is not named like half of a case; {USUAL}{advice}",
            text::of_name(file)
        );
    }
    if !suite.cases.is_empty() {
        return Ok(());
    }
    let names: Vec<_> = paths.iter().map(text::of_name).collect();
    let mut place = if names.is_empty() { ".".into() } else { text::some_of(&names, 3) };
    if let Some(notice) = suite.notices.first() {
        place += &format!(" ({notice})");
    }
    let left_out = suite.all_cases().count();
    ensure!(
        left_out == 0,
        "no cases found in {place}: all {left_out} are skipped, or left out by exclude, only or unpaired"
    );
    if let Some(glob) = files {
        bail!(
            "no cases found in {place}: the glob {} matches no file, or only empty tables",
            glob.text
        );
    }
    bail!("no cases found in {place}; {USUAL}{advice}")
}
