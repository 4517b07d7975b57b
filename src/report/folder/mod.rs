//! The folder of reports that `--out` names. No mark in it is ever overwritten by another.

mod history;
pub mod rewrites;
mod team_folders;

use std::io;
use std::path::{Path, PathBuf};

pub use history::{
    changes_of_marks, class_and_regrades, earlier_dates, has_class_marks, keep_other_marks,
};
use rayon::prelude::*;
use team_folders::TeamFolders;

use super::html::{self, TEAMS};
use super::recognise::is_someones_work;
use super::{grades, gradescope};
use crate::manifest::Manifest;
use crate::outcome::{Report, TeamViews};
use crate::{files, paths};

pub const INDEX: &str = "index.html";
pub const REPORT: &str = "report.json";
const GRADES: &str = "grades.csv";
const FEEDBACK: &str = "feedback.html";
const RESULTS: &str = "results.json";

/// The files that [`write()`] replaces.
pub fn own_files(out: &Path) -> [PathBuf; 3] {
    [INDEX, REPORT, GRADES].map(|name| out.join(name))
}

/// The other places in which it writes or moves things.
pub fn own_places(out: &Path) -> Vec<PathBuf> {
    let mut places = vec![out.join(TEAMS), out.join(history::HISTORY)];
    places.extend([INDEX, REPORT, GRADES, TEAMS].map(|name| history::previous(out, name)));
    places
}

/// Whether a file is one of the two that hold a set of marks, current or earlier.
pub fn holds_marks(file: &Path) -> bool {
    let folder = paths::folder_of(file);
    let current = [REPORT, GRADES].map(|name| folder.join(name));
    let previous = [REPORT, GRADES].map(|name| history::previous(folder, name));
    let is_report = |file: &PathBuf| file.is_file() && !is_someones_work(file);
    [current, previous]
        .iter()
        .any(|set| set.iter().any(|own| own == file) && set.iter().all(is_report))
}

/// The spreadsheet that was written with this report, if it is one of a folder's.
pub fn grades_beside(report: &Path) -> Option<PathBuf> {
    let prefix = report.file_name()?.to_str()?.strip_suffix(REPORT)?;
    let grades = report.with_file_name(format!("{prefix}{GRADES}"));
    (["", "previous-"].contains(&prefix) && grades.is_file()).then_some(grades)
}

/// Makes the folder, and fails if [`write()`] would.
pub fn prepare(out: &Path) -> io::Result<()> {
    files::prepare_folder(&out.join(TEAMS))?;
    for file in own_files(out) {
        files::check_writable(&file)?;
    }
    Ok(())
}

/// Says whether earlier reports were set aside.
pub fn write(report: &Report, out: &Path, visibility: &str) -> io::Result<bool> {
    // Shards may share the folder.
    let _lock = files::lock_folder(out)?;
    let manifest = Manifest::of(out);
    let mut folders = TeamFolders::plan(report, &out.join(TEAMS));
    let files_of =
        |folder: &String| [FEEDBACK, RESULTS].map(|name| format!("{TEAMS}/{folder}/{name}"));
    let is_edited = |folder: &&String| files_of(folder).iter().any(|file| manifest.is_edited(file));
    folders.outdated.extend(folders.names.iter().filter(is_edited).cloned());
    let must_keep = !folders.outdated.is_empty()
        || [INDEX, REPORT, GRADES].iter().any(|name| manifest.is_edited(name))
        || history::would_lose_marks(report, out);
    if must_keep {
        history::set_aside(out, &folders.outdated)?;
    }
    let (shared, each_team) = rayon::join(
        || write_shared(report, out, &folders.names),
        || write_each_team(report, out, &folders.names, visibility),
    );
    shared.and(each_team)?;
    let of_teams = folders.names.iter().flat_map(files_of);
    manifest.record([INDEX, REPORT, GRADES].map(String::from).into_iter().chain(of_teams))?;
    Ok(must_keep)
}

fn write_shared(report: &Report, out: &Path, folders: &[String]) -> io::Result<()> {
    let grades = files::replace(&out.join(GRADES), |file| grades::csv(report, file));
    let (json, index) = rayon::join(
        || files::replace(&out.join(REPORT), |file| report.write(file)),
        || files::replace(&out.join(INDEX), |file| html::index_with_links(report, folders, file)),
    );
    json.and(index).and(grades)
}

fn write_each_team(
    report: &Report,
    out: &Path,
    folders: &[String],
    visibility: &str,
) -> io::Result<()> {
    let views = TeamViews::of(report);
    let rows: Vec<_> = report.rows().collect();
    report.teams.par_iter().zip(folders).try_for_each(|(team, name)| {
        let row = rows.iter().find(|row| row[0].driver == team.name);
        let results = row.copied().unwrap_or_default();
        let Some(view) = views.for_team(team, results) else { return Ok(()) };
        let folder = out.join(TEAMS).join(name);
        std::fs::create_dir_all(&folder)?;
        files::replace(&folder.join(FEEDBACK), |file| html::feedback(&view, file))?;
        files::replace(&folder.join(RESULTS), |file| gradescope::write(&view, visibility, file))
    })
}
