//! Saves a gradebook without losing what was in its place.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::sheet::{Sheet, StudentsFile};
use super::{TOTAL, columns};
use crate::destinations::Destinations;
use crate::report::recognise::is_someones_work;
use crate::{files, paths};

/// Gives the place of the earlier file's copy, if one was needed. That file may hold the only record
/// of who is in which team, or columns that staff added.
pub fn save(path: &Path, students: Option<StudentsFile>, bytes: &[u8]) -> Result<Option<PathBuf>> {
    Destinations::new(&[path], None)?;
    let context = || files::cannot_write(path);
    let mut copy = None;
    if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        ensure_replaceable(path, students)?;
        let earlier = std::fs::read(path).with_context(context)?;
        if earlier != bytes {
            copy = Some(files::keep_copy(path, &earlier).with_context(context)?);
        }
    }
    files::replace(path, |out| out.write_all(bytes)).with_context(context)?;
    Ok(copy)
}

/// Only the students' file and an earlier gradebook may be replaced.
fn ensure_replaceable(path: &Path, students: Option<StudentsFile>) -> Result<()> {
    let name = text::of_name(path);
    ensure!(
        is_someones_work(path),
        "the gradebook would replace {name}, which is a report; give it another name"
    );
    let is_students_file =
        students.is_some_and(|students| paths::real(students.path) == paths::real(path));
    ensure!(
        is_students_file || is_earlier_gradebook(path, students.is_some()),
        "the gradebook would replace {name}, which holds something else; give it another name"
    );
    Ok(())
}

/// A gradebook of teams does not replace one of students, as it would if `--students` were forgotten.
fn is_earlier_gradebook(path: &Path, has_students: bool) -> bool {
    let Ok(sheet) = Sheet::read(StudentsFile { path, encoding: None }, &mut Vec::new()) else {
        return false;
    };
    let mut mark_cells = sheet.rows.iter().flat_map(|row| row.cells.iter().skip(1));
    let is_of_teams = sheet.team_column == 0
        && mark_cells.all(|cell| cell.is_empty() || cell.parse::<f64>().is_ok());
    sheet.headings.iter().any(|heading| columns::title(heading) == TOTAL)
        && (has_students || is_of_teams)
}
