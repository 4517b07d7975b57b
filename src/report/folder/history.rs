//! Earlier sets of reports: the latest as `previous-*`, and older ones in `history/1`, `history/2`
//! and so on. Files are only ever renamed.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::{FEEDBACK, GRADES, INDEX, REPORT, RESULTS, TEAMS};
use crate::outcome::{Cents, Dates, MarkSheet, MarkSubject, Report, standing_marks};
use crate::{files, paths};

pub const HISTORY: &str = "history";

/// As much of a stored report as tells its marks.
#[derive(Deserialize)]
struct StoredMarks {
    assignment: Option<String>,
    filter: Option<String>,
    #[serde(default)]
    other_teams: Vec<String>,
    teams: Vec<StoredScore>,
}

#[derive(Deserialize)]
struct StoredScore {
    name: Arc<str>,
    score: Option<f64>,
    hand_in: Option<StoredHandIn>,
}

#[derive(Deserialize)]
struct StoredHandIn {
    dates: Option<Dates>,
}

impl StoredMarks {
    fn read(report: &Path) -> Option<Self> {
        // A pipe or a device is not ours to read.
        let bytes = report.is_file().then(|| fs::read(report))?.ok()?;
        serde_json::from_str(&text::decode(&bytes).ok()?).ok()
    }

    fn are_final(&self) -> bool {
        self.filter.is_none() && self.teams.iter().any(|team| team.score.is_some())
    }
}

pub fn previous(out: &Path, name: &str) -> PathBuf {
    out.join(format!("previous-{name}"))
}

/// Whether writing the report into the folder would destroy a mark that it does not repeat.
pub fn would_lose_marks(report: &Report, out: &Path) -> bool {
    StoredMarks::read(&out.join(REPORT)).is_some_and(|stored| has_other_marks(stored, report))
}

/// Copies a JSON report that is about to be replaced, if it has a mark that the new one lacks.
pub fn keep_other_marks(file: &Path, report: &Report) -> io::Result<Option<PathBuf>> {
    if !StoredMarks::read(file).is_some_and(|stored| has_other_marks(stored, report)) {
        return Ok(None);
    }
    files::keep_copy(file, &fs::read(file)?).map(Some)
}

/// Whether the file is the report of a fest with final marks for its whole class.
pub fn has_class_marks(file: &Path) -> bool {
    StoredMarks::read(file)
        .is_some_and(|stored| stored.are_final() && stored.other_teams.is_empty())
}

/// A line for each final mark in a JSON file that the report changes.
pub fn changes_of_marks(report: &Report, file: &Path) -> Vec<String> {
    let is_comparable = |stored: &StoredMarks| {
        stored.are_final()
            && report.not_final().is_none()
            && stored.assignment.as_deref() == report.assignment()
    };
    let Some(stored) = StoredMarks::read(file).filter(is_comparable) else { return Vec::new() };
    let scores =
        stored.teams.into_iter().filter_map(|team| Some((team.name, Cents::of(team.score?))));
    let before =
        MarkSheet { name: text::of_name(file).into(), is_regrade: false, marks: scores.collect() };
    let mut changes = Vec::new();
    standing_marks(&[&before, &MarkSheet::of(report, "This report")], &mut changes);
    changes
}

fn has_other_marks(
    StoredMarks { assignment, filter, teams, .. }: StoredMarks,
    report: &Report,
) -> bool {
    teams.into_iter().any(|StoredScore { name, score, .. }| {
        let subject =
            MarkSubject { team: name, assignment: assignment.clone(), filter: filter.clone() };
        score.is_some_and(|score| !report.has_mark(&subject, score))
    })
}

/// Makes the current reports, and the feedback in these teams' folders, the previous set.
pub fn set_aside(out: &Path, team_folders: &[String]) -> io::Result<()> {
    let next_number = numbered_sets(out).last().map_or(1, |last| last + 1);
    let archive = out.join(HISTORY).join(next_number.to_string());
    for name in [INDEX, REPORT, GRADES, TEAMS] {
        move_if_present(&previous(out, name), &archive.join(name))?;
    }
    for name in [INDEX, REPORT, GRADES] {
        move_if_present(&out.join(name), &previous(out, name))?;
    }
    for folder in team_folders {
        let current = out.join(TEAMS).join(folder);
        for name in [FEEDBACK, RESULTS] {
            move_if_present(&current.join(name), &previous(out, TEAMS).join(folder).join(name))?;
        }
        // It stays if staff keep files of their own in it.
        let _ = fs::remove_dir(current);
    }
    Ok(())
}

fn move_if_present(from: &Path, to: &Path) -> io::Result<()> {
    if !from.exists() {
        return Ok(());
    }
    fs::create_dir_all(paths::folder_of(to))?;
    fs::rename(from, to)
}

/// Oldest first.
fn numbered_sets(out: &Path) -> Vec<u64> {
    let names = paths::entries(&out.join(HISTORY)).map(|entry| entry.file_name());
    let mut numbers: Vec<u64> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    numbers.sort_unstable();
    numbers
}

/// The folder's latest report of the whole class on this assignment, and then the regrades since
/// that still stand.
pub fn class_and_regrades(out: &Path, assignment: Option<&str>) -> Option<Vec<PathBuf>> {
    let mut found = Vec::new();
    let mut regraded = HashSet::new();
    for path in reports_newest_first(out) {
        let Some(marks) = StoredMarks::read(&path) else { continue };
        if marks.are_final() && marks.assignment.as_deref() == assignment {
            let is_whole_class = marks.other_teams.is_empty();
            if is_whole_class || marks.teams.iter().any(|team| !regraded.contains(&team.name)) {
                found.insert(0, path);
            }
            if is_whole_class {
                return Some(found);
            }
            regraded.extend(marks.teams.into_iter().map(|team| team.name));
        }
    }
    None
}

fn reports_newest_first(out: &Path) -> Vec<PathBuf> {
    let mut newest_first = vec![out.join(REPORT), previous(out, REPORT)];
    for number in numbered_sets(out).iter().rev() {
        newest_first.push(out.join(HISTORY).join(number.to_string()).join(REPORT));
    }
    newest_first
}

/// For each of these teams, the dates in the folder's latest report on this assignment that has any.
pub fn earlier_dates(
    out: &Path,
    assignment: Option<&str>,
    teams: &[Arc<str>],
) -> HashMap<Arc<str>, Dates> {
    let mut found = HashMap::new();
    for path in reports_newest_first(out) {
        if teams.iter().all(|team| found.contains_key(team)) {
            break;
        }
        let Some(marks) = StoredMarks::read(&path) else { continue };
        if marks.assignment.as_deref() != assignment {
            continue;
        }
        for StoredScore { name, hand_in, .. } in marks.teams {
            if let Some(dates) = hand_in.and_then(|hand_in| hand_in.dates) {
                found.entry(name).or_insert(dates);
            }
        }
    }
    found
}
