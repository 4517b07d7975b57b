//! Which feedback folder is whose. A team keeps its folder from run to run, since links to it have
//! been sent.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;

use super::{FEEDBACK, RESULTS};
use crate::outcome::{MarkSubject, Report};
use crate::{files, paths};

/// What an earlier fest left in a team's folder.
#[derive(Default, Deserialize)]
struct StoredResults {
    score: Option<f64>,
    /// The first release wrote none.
    extra_data: Option<MarkSubject>,
}

pub struct TeamFolders {
    /// For each team of the report, in its order.
    pub names: Vec<String>,
    /// The folders whose feedback must be set aside: it has a mark that the report does not repeat,
    /// or it would pass for current and is not.
    pub outdated: Vec<String>,
}

impl TeamFolders {
    pub fn plan(report: &Report, teams_folder: &Path) -> Self {
        let stored = read_all(teams_folder);
        let assignment = report.grading.as_ref().and_then(|grading| grading.assignment.as_ref());
        let folders = allot(report, &stored);
        let names: Vec<String> =
            report.teams.iter().map(|team| folders[&*team.name].clone()).collect();

        let mut outdated = Vec::new();
        for (folder, results) in &stored {
            let subject = results.extra_data.as_ref();
            let is_outdated = if names.contains(folder) {
                let is_repeated =
                    |score| subject.is_some_and(|subject| report.has_mark(subject, score));
                results.score.is_some_and(|score| !is_repeated(score))
            } else {
                let is_gone = !folders.values().any(|allotted| allotted == folder);
                is_gone || subject.is_some_and(|subject| subject.assignment.as_ref() != assignment)
            };
            if is_outdated {
                outdated.push(folder.clone());
            }
        }
        Self { names, outdated }
    }
}

fn read_all(teams_folder: &Path) -> Vec<(String, StoredResults)> {
    let mut all = Vec::new();
    for entry in paths::entries(teams_folder) {
        let Ok(name) = entry.file_name().into_string() else { continue };
        if entry.path().join(FEEDBACK).is_file() {
            let bytes = std::fs::read(entry.path().join(RESULTS)).unwrap_or_default();
            all.push((name, serde_json::from_slice(&bytes).unwrap_or_default()));
        }
    }
    all.sort_by(|(a, _), (b, _)| a.cmp(b));
    all
}

/// A folder for every team of the class, graded or not.
fn allot<'a>(report: &'a Report, stored: &[(String, StoredResults)]) -> HashMap<&'a str, String> {
    let others = report.grading.iter().flat_map(|grading| &grading.other_teams);
    let mut teams: Vec<&str> =
        report.teams.iter().map(|team| &team.name).chain(others).map(|name| &**name).collect();
    // A name that needs no change must not lose its folder to one that does.
    teams.sort_by_key(|&name| (files::safe_name(name, &mut HashSet::new()) != name, name));

    let mut folders = HashMap::new();
    let mut taken = HashSet::new();
    for (folder, results) in stored {
        let Some(subject) = &results.extra_data else { continue };
        taken.insert(folder.to_lowercase());
        if let Some(&owner) = teams.iter().find(|&&team| team == text::composed(&subject.team)) {
            folders.entry(owner).or_insert_with(|| folder.clone());
        }
    }
    for team in teams {
        folders.entry(team).or_insert_with(|| files::safe_name(team, &mut taken));
    }
    folders
}
