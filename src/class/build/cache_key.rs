//! The name under which a build's executions are kept.

use serde::Serialize;

use super::workspace::Recipe;
use crate::class::launcher;
use crate::settings::staff::TeamSettings;
use crate::settings::{ExecutionSettings, digest};

/// Stands for all that can change what a team's driver does.
pub fn cache_key(recipe: &Recipe, tree: [u8; 32], build_failed: bool) -> blake3::Hash {
    #[derive(Serialize)]
    struct Key<'a> {
        release: &'static str,
        settings: &'a ExecutionSettings,
        team_settings: TeamSettings,
        team: &'a str,
        assignment: &'a str,
        tree: [u8; 32],
        outside_files: Vec<Option<[u8; 32]>>,
        build_failed: bool,
    }
    let command = recipe.given_command().unwrap_or_default();
    let words = launcher::command_words(command, recipe.assignment).unwrap_or_default();
    let hash_file = |path| Some(blake3::hash(&std::fs::read(path).ok()?).into());
    digest(&Key {
        release: env!("CARGO_PKG_VERSION"),
        settings: &recipe.settings,
        team_settings: recipe.team_settings.without_marks(),
        team: &recipe.hand_in.name,
        assignment: &text::of_name(recipe.assignment),
        tree,
        outside_files: launcher::outside_files(&words).map(hash_file).collect(),
        build_failed,
    })
}
