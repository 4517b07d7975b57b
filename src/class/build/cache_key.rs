//! The name under which a build's executions are kept.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use exec::files::facts_of;
use filetime::FileTime;
use serde::Serialize;

use super::tree::TreeSurvey;
use super::workspace::Recipe;
use crate::class::launcher;
use crate::paths;
use crate::settings::staff::TeamSettings;
use crate::settings::{ExecutionSettings, digest};

/// Stands for all that can change what a team's driver does.
pub fn cache_key(recipe: &Recipe, survey: &TreeSurvey, build_failed: bool) -> blake3::Hash {
    #[derive(Serialize)]
    struct Key<'a> {
        release: &'static str,
        settings: &'a ExecutionSettings,
        team_settings: TeamSettings,
        team: &'a str,
        assignment: &'a str,
        tree: [u8; 32],
        outside_files: Vec<Option<[u8; 32]>>,
        tools: [u8; 32],
        interpreters: Vec<Stamp>,
        build_failed: bool,
        warm: bool,
    }
    let command = recipe.given_command().unwrap_or_default();
    let words = launcher::command_words(command, recipe.assignment).unwrap_or_default();
    let own_path = recipe.team_settings.env.get("PATH").map(OsStr::new);
    let searched = own_path.or(recipe.settings.environment.get("PATH")).unwrap_or_default();
    let hash_file = |path| Some(blake3::hash(&std::fs::read(path).ok()?).into());
    digest(&Key {
        release: env!("CARGO_PKG_VERSION"),
        settings: &recipe.settings,
        team_settings: recipe.team_settings.without_marks(),
        team: &recipe.hand_in.name,
        assignment: &text::of_name(recipe.assignment),
        tree: survey.digest,
        tools: programs_on(searched),
        interpreters: survey.interpreters.iter().map(|path| stamp(path)).collect(),
        outside_files: launcher::outside_files(&words).map(hash_file).collect(),
        build_failed,
        warm: recipe.settings.warm,
    })
}

/// A program's size and time, if it is one.
type Stamp = Option<(u64, i64, i64)>;

fn stamp(path: &Path) -> Stamp {
    let program = path
        .metadata()
        .ok()
        .filter(|found| found.is_file() && facts_of(found).mode & 0o111 != 0)?;
    let modified = FileTime::from_last_modification_time(&program);
    Some((program.len(), modified.unix_seconds(), modified.nanoseconds().into()))
}

/// Changes when an interpreter or a compiler on this `PATH` does.
fn programs_on(searched: &OsStr) -> [u8; 32] {
    static KNOWN: Mutex<BTreeMap<OsString, [u8; 32]>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    *known.entry(searched.into()).or_insert_with(|| {
        let folders = std::env::split_paths(searched).filter(|folder| folder.is_absolute());
        let files = folders.flat_map(|folder| paths::entries(&folder).collect::<Vec<_>>());
        let stamped =
            files.filter_map(|file| Some((file.path().into_os_string(), stamp(&file.path())?)));
        let mut programs: Vec<_> = stamped.collect();
        programs.sort();
        digest(&programs).into()
    })
}
