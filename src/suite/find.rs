//! Finds the cases that a job was asked for.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::locate::Locator;
use super::{Case, Suite};
use crate::settings::{Glob, Settings};
use crate::text;

/// The cases beneath the paths whose ids hold `filter`. To find none is an error.
pub fn find(paths: &[PathBuf], filter: Option<&str>, settings: &Settings) -> Result<Suite> {
    let mut suite = gather(paths, settings, true)?;
    ensure_found(&suite, paths, settings.suite.layout.files.as_ref())?;
    let layout = &settings.suite.layout;
    for glob in layout.must_reject.iter().chain(&layout.exclude).filter(|glob| glob.must_match) {
        ensure!(
            suite.matched_globs.contains(&glob.text),
            "the glob {} matches no case; `testfest list` shows their ids",
            glob.text
        );
    }
    if let Some(filter) = filter {
        let found = suite.cases.len();
        suite.retain(|case| case.id.contains(filter));
        suite.empty_teams.clear();
        ensure!(
            !suite.cases.is_empty(),
            "no cases found: --filter {filter} matches none of the {found}; `testfest list` shows their ids"
        );
    }
    Ok(suite)
}

/// The cases beneath the paths, which may be none.
pub fn gather(paths: &[PathBuf], settings: &Settings, may_guess: bool) -> Result<Suite> {
    Locator { layout: &settings.suite.layout, compare: settings.comparison.compare, may_guess }
        .locate(paths)
}

/// Fails if there is no case, or none for a path that is a file.
fn ensure_found(suite: &Suite, paths: &[PathBuf], files: Option<&Glob>) -> Result<()> {
    const USUAL: &str = "a case is a pair of files such as input1.json and output1.json";
    let advice = suite.advice.as_ref().map(|advice| format!("; {advice}")).unwrap_or_default();
    for file in paths.iter().filter(|path| !path.is_dir()) {
        let has_file = |case: &Case| case.files().any(|own| own.file_name() == file.file_name());
        ensure!(
            suite.all_cases().any(has_file),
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
