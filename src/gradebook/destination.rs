//! Saves a gradebook without losing what was in its place.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::sheet::{Sheet, StudentsFile};
use super::{Gradebook, TOTAL, columns};
use crate::destinations::Destinations;
use crate::report::recognise::is_someones_work;
use crate::{files, paths};

pub struct Destination<'a> {
    path: &'a Path,
    /// The file may hold the only record of who is in which team, or columns that staff added.
    is_occupied: bool,
}

impl<'a> Destination<'a> {
    /// Only the students' file and an earlier gradebook may be replaced.
    pub fn new(path: &'a Path, students: Option<StudentsFile>) -> Result<Self> {
        Destinations::new(&[path], None)?;
        if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok(Self { path, is_occupied: false });
        }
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
        Ok(Self { path, is_occupied: true })
    }

    /// Gives the place of the earlier file's copy, if one was needed.
    pub fn save(&self, book: &Gradebook) -> Result<Option<PathBuf>> {
        let context = || format!("cannot write {}", text::of_name(self.path));
        let mut bytes = Vec::new();
        book.write(&mut bytes)?;
        let mut copy = None;
        if self.is_occupied {
            let earlier = std::fs::read(self.path).with_context(context)?;
            if earlier != bytes {
                copy = Some(self.keep_copy(&earlier).with_context(context)?);
            }
        }
        files::replace(self.path, |out| out.write_all(&bytes)).with_context(context)?;
        Ok(copy)
    }

    fn keep_copy(&self, bytes: &[u8]) -> std::io::Result<PathBuf> {
        let name = text::of_name(self.path.file_name().unwrap_or_default());
        let mut number = 1;
        loop {
            let copy = self.path.with_file_name(format!("previous-{number}-{name}"));
            match files::create(&copy, bytes) {
                Ok(()) => return Ok(copy),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(error),
            }
        }
    }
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
