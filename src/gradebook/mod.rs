//! Puts the marks of several fests in one table, with a row for each team or each student.

mod assignments;
mod classroom;
mod columns;
mod destination;
mod fests;
mod sheet;
mod students;
mod team_names;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
pub use destination::Destination;
pub use sheet::StudentsFile;

use self::assignments::Assignment;
use self::sheet::Sheet;
use crate::outcome::Cents;
use crate::report::gradebook::{self, Dialect};

const TEAM: &str = "team";
const TOTAL: &str = "total";

pub struct Gradebook {
    /// The headings come first.
    rows: Vec<Vec<String>>,
    dialect: Dialect,
    /// A students' file has names with accents, and goes to readers that expect the mark.
    has_byte_order_mark: bool,
    pub summary: String,
    pub warnings: Vec<String>,
}

impl Gradebook {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.has_byte_order_mark {
            out.write_all(gradebook::BYTE_ORDER_MARK.as_bytes())?;
        }
        gradebook::csv(&self.rows, self.dialect, out)
    }
}

pub fn compile(reports: &[PathBuf], students: Option<StudentsFile>) -> Result<Gradebook> {
    let mut warnings = Vec::new();
    let mut fests = fests::read_all(reports, &mut warnings)?;
    let slugs = classroom::shorten_names(&mut fests);
    let assignments = assignments::collect(&fests, &mut warnings)?;
    let teams = all_teams(&fests);
    for assignment in &assignments {
        let mut missing = teams.clone();
        missing.retain(|team| !assignment.marks.contains_key(team));
        if !missing.is_empty() {
            warnings.push(format!("{} has no mark for {}", assignment.name, missing.join(", ")));
        }
    }

    let (rows, dialect, whose) = match students {
        None => (team_rows(&teams, &assignments), Dialect::PLAIN, text::count(teams.len(), "team")),
        Some(file) => {
            let context = || format!("cannot use {}", text::of_name(file.path));
            let mut sheet = Sheet::read(file, &mut warnings).with_context(context)?;
            let count = students::fill(&mut sheet, &teams, &slugs, &assignments, &mut warnings)
                .with_context(context)?;
            let dialect = sheet.dialect;
            (sheet.into_rows(), dialect, text::count(count, "student"))
        }
    };
    let has_accents = rows.iter().flatten().any(|cell| !cell.is_ascii());
    Ok(Gradebook {
        rows,
        dialect,
        has_byte_order_mark: students.is_some() || has_accents,
        summary: format!("{} for {whose}", text::count(assignments.len(), "assignment")),
        warnings,
    })
}

/// With those that a regrade leaves out, so that their missing marks show.
fn all_teams(fests: &[fests::GradedFest]) -> Vec<Arc<str>> {
    let mut teams = BTreeSet::new();
    for fest in fests {
        teams.extend(fest.marks.keys().cloned());
        teams.extend(fest.other_teams.iter().cloned());
    }
    let mut teams = Vec::from_iter(teams);
    teams.sort_by_cached_key(|team| text::natural_key(team));
    teams
}

fn team_rows(teams: &[Arc<str>], assignments: &[Assignment]) -> Vec<Vec<String>> {
    let mut headings = vec![TEAM.to_owned()];
    headings.extend(assignments.iter().map(|assignment| assignment.name.clone()));
    headings.push(TOTAL.into());
    let mut rows = vec![headings];
    for team in teams {
        let mut marks: Vec<Option<Cents>> =
            assignments.iter().map(|assignment| assignment.marks.get(team).copied()).collect();
        marks.push(sum(marks.iter().flatten().copied()));
        let mut row = vec![text::printable(team).into_owned()];
        for mark in marks {
            row.push(mark.map(|mark| Dialect::PLAIN.number(mark)).unwrap_or_default());
        }
        rows.push(row);
    }
    rows
}

/// No marks make no total, which is not a total of 0.
fn sum(marks: impl Iterator<Item = Cents>) -> Option<Cents> {
    marks.reduce(|total, mark| total + mark)
}
