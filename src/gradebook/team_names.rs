//! Finds the team that a name typed in a spreadsheet stands for.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::classroom;

/// `slugs` are those that were taken off the teams' names.
pub fn find<'a>(
    typed: &str,
    teams: &'a [Arc<str>],
    slugs: &[String],
) -> Result<Option<&'a Arc<str>>> {
    if let Some(team) = teams.iter().find(|team| ***team == *typed.trim()) {
        return Ok(Some(team));
    }
    let wanted = loosely(typed);
    let mut found: Vec<&Arc<str>> = teams.iter().filter(|team| loosely(team) == wanted).collect();
    if found.is_empty() {
        let short =
            slugs.iter().filter_map(|slug| classroom::without_slug(&wanted, &slug.to_lowercase()));
        let short: Vec<String> = short.map(loosely).collect();
        // A team in a folder of checkouts is named like `section-1/alice`.
        let ending = format!("/{wanted}");
        let is_meant = |name: String| name.ends_with(&ending) || short.contains(&name);
        found.extend(teams.iter().filter(|team| is_meant(loosely(team))));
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
pub fn loosely(name: &str) -> String {
    let words: Vec<&str> = name.trim().trim_start_matches('\'').split_whitespace().collect();
    let name = text::printable(&words.join(" ")).to_lowercase();
    match name.parse::<u64>() {
        Ok(number) => number.to_string(),
        Err(_) => text::composed(&name),
    }
}
