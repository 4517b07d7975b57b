//! Gives each student the marks of their team, and names those who get none.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::assignments::Assignment;
use super::columns::{self, Columns};
use super::dialect::Dialect;
use super::sheet::{Sheet, SheetRow};
use super::{sum, team_names};
use crate::outcome::Cents;

/// Gives the number of students.
pub fn fill(
    sheet: &mut Sheet,
    teams: &[Arc<str>],
    slugs: &[String],
    assignments: &[Assignment],
    warnings: &mut Vec<String>,
) -> Result<usize> {
    let columns = columns::arrange(sheet, assignments, warnings)?;
    let Sheet { headings, rows, team_column, dialect, .. } = sheet;
    let mut teams_with_students = HashSet::new();
    let mut students = 0;
    let identifying = identifying_columns(headings, *team_column, &columns);
    let mut seen = HashMap::new();
    for row in rows {
        if row.cells.iter().any(|cell| cell.trim() == "Points Possible") {
            fill_points_possible(row, headings, &columns, assignments, *dialect, warnings);
            continue;
        }
        let typed = row.cells[*team_column].trim().to_owned();
        if is_posting_policy(row) || (typed.is_empty() && is_test_student(row)) {
            continue;
        }
        students += 1;
        let student = describe(row, *team_column, &columns);
        let team =
            team_names::find(&typed, teams, slugs).with_context(|| format!("line {}", row.line))?;
        teams_with_students.extend(team);
        let own_team = team.map_or(typed.clone(), |team| team.to_string());
        for identity in &identifying {
            let cells: Vec<String> =
                identity.iter().map(|&column| team_names::loosely(&row.cells[column])).collect();
            if !typed.is_empty()
                && !cells.iter().all(|cell| is_blank(cell))
                && let Some((line, other)) =
                    seen.insert((identity, cells), (row.line, own_team.clone()))
            {
                ensure!(
                    other == own_team,
                    "{student} is on line {line} too, with another team, and would get the marks of both; keep one row, or tell the two apart by an ID column"
                );
            }
        }
        let mut missing = Vec::new();
        for (assignment, &column) in assignments.iter().zip(&columns.marks) {
            let cell = &mut row.cells[column];
            match team.and_then(|team| assignment.marks.get(team)) {
                Some(&mark) => {
                    if !is_blank(cell) && number(cell) != Some(mark) {
                        let (name, mark) = (&assignment.name, dialect.number(mark));
                        warnings
                            .push(format!("{student} had {cell} for {name}, and now has {mark}"));
                    }
                    *cell = dialect.number(mark);
                }
                // Importing a blank would erase a mark that staff gave by hand.
                None if !is_blank(cell) => {
                    missing.push(format!("{} (the file's {cell} stays)", assignment.name));
                }
                None => missing.push(assignment.name.clone()),
            }
        }
        fill_total(row, &columns, *dialect);
        if typed.is_empty() {
            warnings.push(format!("{student} has no team"));
        } else if !missing.is_empty() {
            let missing = missing.join(", ");
            let mut warning = format!("{student} is in {typed}, which has no mark for {missing}");
            if team.is_none()
                && let Some(near) = text::closest(&typed, teams.iter().map(|team| &**team))
            {
                warning += &format!("; did you mean {near}?");
            }
            warnings.push(warning);
        }
    }
    ensure!(students > 0, "it has no students");
    for team in teams.iter().filter(|team| !teams_with_students.contains(team)) {
        warnings.push(format!("the team {team} has no students"));
    }
    Ok(students)
}

/// Sets of columns that each tell a student: one for each id or address, or else all that is known.
fn identifying_columns(
    headings: &[String],
    team_column: usize,
    columns: &Columns,
) -> Vec<Vec<usize>> {
    let has_word = |column: usize, words: &[&str]| {
        let heading = headings[column].to_lowercase();
        heading.split([' ', '-', '_']).any(|word| words.contains(&word))
    };
    let is_personal = |&column: &usize| {
        let is_mark = column == columns.total || columns.marks.contains(&column);
        column != team_column
            && !is_mark
            && !has_word(column, &["class", "course", "group", "section", "team"])
    };
    let personal: Vec<usize> = (0..headings.len()).filter(is_personal).collect();
    let is_id = |&&column: &&usize| {
        has_word(column, &["id", "netid", "login", "username", "mail", "email"])
    };
    let ids: Vec<_> = personal.iter().filter(is_id).map(|&column| vec![column]).collect();
    if ids.is_empty() { vec![personal] } else { ids }
}

/// Canvas sets an assignment's points from this row, so those that it exported stay.
fn fill_points_possible(
    row: &mut SheetRow,
    headings: &[String],
    columns: &Columns,
    assignments: &[Assignment],
    dialect: Dialect,
    warnings: &mut Vec<String>,
) {
    for (assignment, &column) in assignments.iter().zip(&columns.marks) {
        let cell = &mut row.cells[column];
        let full_marks = dialect.number(assignment.full_marks);
        if is_blank(cell) || columns::without_canvas_id(&headings[column]).is_none() {
            *cell = full_marks;
        } else if number(cell) != Some(assignment.full_marks) {
            warnings.push(format!(
                "{} is out of {cell} in Canvas, and out of {full_marks} in its report; the marks are not scaled",
                assignment.name
            ));
        }
    }
    fill_total(row, columns, dialect);
}

fn fill_total(row: &mut SheetRow, columns: &Columns, dialect: Dialect) {
    let marks = columns.marks.iter().filter_map(|&column| number(&row.cells[column]));
    row.cells[columns.total] = sum(marks).map(|total| dialect.number(total)).unwrap_or_default();
}

/// Canvas takes this row for a student's if anything else is in it.
fn is_posting_policy(row: &SheetRow) -> bool {
    let mut cells = row.cells.iter().map(|cell| cell.trim());
    cells.all(|cell| cell.is_empty() || cell == "Muted" || cell.starts_with("Manual Posting"))
}

/// Canvas's "Student View" adds one to the course.
fn is_test_student(row: &SheetRow) -> bool {
    matches!(row.cells[0].trim(), "Student, Test" | "Test Student")
}

/// Moodle writes `-` for no mark.
pub fn is_blank(cell: &str) -> bool {
    matches!(cell.trim(), "" | "-")
}

pub fn number(cell: &str) -> Option<Cents> {
    let points: f64 = cell.trim().replace(',', ".").parse().ok()?;
    if points.is_finite() { Some(Cents::of(points)) } else { None }
}

/// The first two cells hold a name and an id in Canvas, and the two names in Moodle.
fn describe(row: &SheetRow, team_column: usize, columns: &Columns) -> String {
    let mut words = Vec::new();
    for (column, cell) in row.cells.iter().enumerate() {
        let is_mark = column == columns.total || columns.marks.contains(&column);
        if column != team_column && !is_mark && !cell.trim().is_empty() && words.len() < 2 {
            words.push(text::clip(cell.trim(), 60));
        }
    }
    words.push(format!("(line {})", row.line));
    words.join(" ")
}
