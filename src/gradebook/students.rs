//! Gives each student the marks of their team, and names those who get none.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::assignments::Assignment;
use super::columns::{self, Columns};
use super::dialect::Dialect;
use super::sheet::{self, Sheet, SheetRow};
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
    let team_columns = sheet.team_columns();
    let own_columns = assignments.iter().map(|assignment| sheet.team_column_for(&assignment.name));
    let own_columns: Vec<Option<usize>> = own_columns.collect::<Result<_>>()?;
    warn_of_unused(sheet, &own_columns, warnings);
    let Sheet { headings, rows, team_column, dialect, .. } = sheet;
    let mut teams_with_students = HashSet::new();
    let mut students = 0;
    let identifying = identifying_columns(headings, &team_columns, &columns);
    let mut seen = HashMap::new();
    for row in rows {
        if row.cells.iter().any(|cell| cell.trim() == "Points Possible") {
            fill_points_possible(row, headings, &columns, assignments, *dialect, warnings);
            continue;
        }
        // For each assignment.
        let typed_in = |own: &Option<usize>| {
            let column = own.filter(|&own| !row.cells[own].trim().is_empty());
            row.cells[column.unwrap_or(*team_column)].trim().to_owned()
        };
        let typed: Vec<String> = own_columns.iter().map(typed_in).collect();
        let has_team = typed.iter().any(|name| !name.is_empty());
        if is_posting_policy(row) || (!has_team && is_test_student(row)) {
            continue;
        }
        students += 1;
        let student = describe(row, &team_columns, &columns);
        let found = typed.iter().map(|name| team_names::find(name, teams, slugs));
        let found: Vec<_> =
            found.collect::<Result<_>>().with_context(|| format!("line {}", row.line))?;
        teams_with_students.extend(found.iter().flatten().copied());
        let own_team: Vec<String> = found
            .iter()
            .zip(&typed)
            .map(|(team, typed)| team.map_or(typed.clone(), |team| team.to_string()))
            .collect();
        for identity in &identifying {
            let cells: Vec<String> =
                identity.iter().map(|&column| team_names::loosely(&row.cells[column])).collect();
            if has_team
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
        let mut missing: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (index, assignment) in assignments.iter().enumerate() {
            let cell = &mut row.cells[columns.marks[index]];
            let mut lack = |what| missing.entry(&typed[index]).or_default().push(what);
            match found[index].and_then(|team| assignment.marks.get(team)) {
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
                    lack(format!("{} (the file's {cell} stays)", assignment.name));
                }
                None => lack(assignment.name.clone()),
            }
        }
        fill_total(row, &columns, *dialect);
        if !has_team {
            warnings.push(format!("{student} has no team"));
            continue;
        }
        for (typed, missing) in missing {
            let missing = missing.join(", ");
            let near = text::closest(typed, teams.iter().map(|team| &**team));
            let is_known = team_names::find(typed, teams, slugs)?.is_some();
            let warning = format!("{student} is in {typed}, which has no mark for {missing}");
            warnings.push(match near {
                _ if typed.is_empty() => format!("{student} has no team for {missing}"),
                Some(near) if !is_known => format!("{warning}; did you mean {near}?"),
                _ => warning,
            });
        }
    }
    ensure!(students > 0, "it has no students");
    for team in teams.iter().filter(|team| !teams_with_students.contains(team)) {
        warnings.push(format!("the team {team} has no students"));
    }
    Ok(students)
}

/// A slip in such a heading would give a student another team's marks.
fn warn_of_unused(sheet: &Sheet, used: &[Option<usize>], warnings: &mut Vec<String>) {
    for (column, heading) in sheet.headings.iter().enumerate() {
        let is_numbered =
            sheet::assignment_in(heading).is_some_and(|name| name.contains(char::is_numeric));
        if is_numbered && !used.contains(&Some(column)) {
            warnings.push(format!("the column \"{heading}\" is for no assignment that has marks"));
        }
    }
}

/// Sets of columns that each tell a student: one for each id or address, or else all that is known.
fn identifying_columns(
    headings: &[String],
    team_columns: &[usize],
    columns: &Columns,
) -> Vec<Vec<usize>> {
    let has_word = |column: usize, words: &[&str]| {
        let heading = headings[column].to_lowercase();
        heading.split([' ', '-', '_']).any(|word| words.contains(&word))
    };
    let is_personal = |&column: &usize| {
        let is_mark = column == columns.total || columns.marks.contains(&column);
        !team_columns.contains(&column)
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
fn describe(row: &SheetRow, team_columns: &[usize], columns: &Columns) -> String {
    let mut words = Vec::new();
    for (column, cell) in row.cells.iter().enumerate() {
        let is_mark = column == columns.total || columns.marks.contains(&column);
        if !team_columns.contains(&column) && !is_mark && !cell.trim().is_empty() && words.len() < 2
        {
            words.push(text::clip(cell.trim(), 60));
        }
    }
    words.push(format!("(line {})", row.line));
    words.join(" ")
}
