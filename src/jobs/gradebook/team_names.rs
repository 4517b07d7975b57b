//! Finds the team that a name typed in a spreadsheet stands for.

use std::sync::Arc;

use anyhow::{Result, ensure};
use unicode_normalization::UnicodeNormalization;

use crate::text;

pub fn find<'a>(typed: &str, teams: &'a [Arc<str>]) -> Result<Option<&'a Arc<str>>> {
    if let Some(team) = teams.iter().find(|team| ***team == *typed.trim()) {
        return Ok(Some(team));
    }
    let wanted = loosely(typed);
    let mut found: Vec<&Arc<str>> = teams.iter().filter(|team| loosely(team) == wanted).collect();
    if found.is_empty() {
        // GitHub Classroom's teams are named like `hw3-submissions/hw3-alice`.
        let ending = format!("/{wanted}");
        found.extend(teams.iter().filter(|team| loosely(team).ends_with(&ending)));
    }
    ensure!(
        found.len() < 2,
        "the team {} could be {}; spell it as one of them",
        typed.trim(),
        text::some_of(&found, found.len())
    );
    Ok(found.pop())
}

/// A gradebook puts an apostrophe before a name that looks like a formula, and a spreadsheet drops
/// the zeros before a number.
fn loosely(name: &str) -> String {
    let words: Vec<&str> = name.trim().trim_start_matches('\'').split_whitespace().collect();
    let name = text::printable(&words.join(" ")).to_lowercase();
    match name.parse::<u64>() {
        Ok(number) => number.to_string(),
        Err(_) => name.nfc().collect(),
    }
}
