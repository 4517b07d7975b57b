//! Which suites a job's paths stand for, and their cases as one.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::layouts::{self, Guessing};
use super::locate::Locator;
use super::{Suite, shared_ids};
use crate::outcome::Grouping;
use crate::settings::{Settings, SuiteView};

/// The cases beneath the paths, which may be none. A path that holds files of a named suite stands
/// for those.
pub fn gather(paths: &[PathBuf], settings: &Settings) -> Result<Suite> {
    let mut parts = Vec::new();
    let mut unclaimed = paths.to_vec();
    for view in settings.named_suites().filter(|view| view.layout.files.is_some()) {
        let mut locator = Locator::new(view, settings);
        locator.takes_any_path = false;
        let found = locate(locator, paths)?;
        unclaimed.retain(|path| !found.claimed.contains(path));
        parts.push((view, found));
    }
    if !unclaimed.is_empty() || paths.is_empty() {
        let view = settings.unnamed_suite();
        parts.push((view, locate(Locator::new(view, settings), &unclaimed)?));
    }
    Ok(join(parts))
}

/// The cases of each named suite in the settings: all, or those beneath the paths.
pub fn gather_picked<'a>(
    paths: &[PathBuf],
    settings: &'a Settings,
) -> Result<Vec<(SuiteView<'a>, Suite)>> {
    let mut parts = Vec::new();
    for view in settings.named_suites() {
        let mut part = locate(Locator::new(view, settings), paths)?;
        shared_ids::allow_for_unpicked(&mut part, view, settings);
        parts.push((view, part));
    }
    Ok(parts)
}

/// A team's cases: in the layout of the suites that were picked, if it has any such.
pub fn gather_hand_in(folder: &Path, settings: &Settings, may_guess: bool) -> Result<Suite> {
    let folder = [folder.to_owned()];
    let part = |view| {
        let mut locator = Locator::new(view, settings);
        locator.is_hand_in = true;
        if !may_guess {
            locator.guessing = Guessing::Off;
        }
        let mut found = locate(locator, &folder)?;
        if view.comparison.compare.is_none() && !settings.suite.is_refereed {
            layouts::confine_guess(&mut found.cases);
        }
        Ok((view, found))
    };
    let mut parts = Vec::new();
    if settings.suite.are_picked {
        parts = settings.named_suites().map(part).collect::<Result<_>>()?;
    }
    if parts.iter().all(|(_, found)| found.cases.is_empty()) {
        parts = vec![part(settings.unnamed_suite())?];
    }
    Ok(join(parts))
}

fn locate(locator: Locator, paths: &[PathBuf]) -> Result<Suite> {
    let found = locator.locate(paths);
    match locator.view.named {
        Some(named) => found.with_context(|| format!("in the suite {}", named.name)),
        None => found,
    }
}

/// Where several suites have cases, each one's are tallied under its name.
pub fn join(mut parts: Vec<(SuiteView, Suite)>) -> Suite {
    if parts.len() == 1 {
        return parts.remove(0).1;
    }
    let are_several = parts.iter().filter(|(_, part)| !part.cases.is_empty()).count() > 1;
    let mut whole = Suite::default();
    let mut ids = HashSet::new();
    for (view, mut part) in parts {
        if are_several {
            put_under_name(&mut part, view.named.map_or("other", |named| &named.name), &mut ids);
        }
        whole.append(part);
    }
    whole
}

fn put_under_name(part: &mut Suite, name: &str, taken_ids: &mut HashSet<Arc<str>>) {
    shared_ids::avoid(part, name, taken_ids);
    taken_ids.extend(shared_ids::ids_taken_by(part));
    let name: Arc<str> = name.into();
    part.grouping = Grouping::Suite;
    for case in part.cases.iter_mut().chain(&mut part.skipped) {
        case.team = name.clone();
    }
}
