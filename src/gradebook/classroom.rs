//! GitHub Classroom names a team's clone `SLUG-submissions/SLUG-TEAM`, with another slug for each
//! assignment. A gradebook needs one name for the whole term.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::fests::GradedFest;

const FOLDER_ENDING: &str = "-submissions";

/// Takes the slugs off the teams' names, and gives them.
pub fn shorten_names(fests: &mut [GradedFest]) -> Vec<String> {
    let mut by_assignment: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for fest in fests.iter() {
        by_assignment.entry(fest.assignment.clone()).or_default().extend(slugs_in(fest));
    }
    // Several slugs for one assignment are sections, whose teams may share names.
    if by_assignment.values().any(|slugs| slugs.len() > 1) {
        return Vec::new();
    }
    for fest in fests {
        if let Some(slug) = by_assignment[&fest.assignment].first() {
            shorten(fest, slug);
        }
    }
    by_assignment.into_values().flatten().collect()
}

pub fn without_slug<'a>(name: &'a str, slug: &str) -> Option<&'a str> {
    let clone = name.strip_prefix(&format!("{slug}{FOLDER_ENDING}/")).unwrap_or(name);
    clone.strip_prefix(slug)?.strip_prefix('-')
}

fn slugs_in(fest: &GradedFest) -> BTreeSet<String> {
    let mut slugs = BTreeSet::new();
    for team in &fest.report.teams {
        let folder = team.hand_in.as_ref().and_then(|hand_in| hand_in.folder.as_deref());
        let path = folder.unwrap_or(&team.name);
        let found = path.split('/').filter_map(|part| part.strip_suffix(FOLDER_ENDING));
        let own = found.filter(|slug| without_slug(&team.name, slug).is_some());
        slugs.extend(own.map(String::from));
    }
    slugs
}

fn shorten(fest: &mut GradedFest, slug: &str) {
    let taken: BTreeSet<Arc<str>> =
        fest.sheet.marks.keys().chain(&fest.other_teams).cloned().collect();
    let short = |name: &Arc<str>| match without_slug(name, slug) {
        Some(short) if !taken.contains(short) => short.into(),
        _ => name.clone(),
    };
    fest.sheet.marks = fest.sheet.marks.iter().map(|(name, &mark)| (short(name), mark)).collect();
    fest.other_teams = fest.other_teams.iter().map(short).collect();
}
