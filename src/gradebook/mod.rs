//! Puts the marks of several fests in one table, with a row for each team or each student.

mod assignments;
mod classroom;
mod columns;
mod destination;
mod dialect;
mod edits;
mod fests;
mod sheet;
mod students;
mod team_names;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
pub use destination::save;
pub use edits::ensure_unedited;
pub use sheet::StudentsFile;

use self::assignments::Assignment;
use self::dialect::Dialect;
use self::sheet::Sheet;
use crate::outcome::Cents;

const TEAM: &str = "team";
const TOTAL: &str = "total";
/// Excel reads UTF-8 only after this.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Gradebook {
    pub bytes: Vec<u8>,
    pub summary: String,
    pub warnings: Vec<String>,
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

    let (bytes, whose) = match students {
        None => {
            let csv = dialect::csv(&team_rows(&teams, &assignments), Dialect::PLAIN);
            let start = if csv.is_ascii() { "" } else { BYTE_ORDER_MARK };
            (format!("{start}{csv}").into(), text::count(teams.len(), "team"))
        }
        Some(file) => {
            let context = || format!("cannot use {}", text::of_name(file.path));
            let mut sheet = Sheet::read(file, &mut warnings).with_context(context)?;
            let count = students::fill(&mut sheet, &teams, &slugs, &assignments, &mut warnings)
                .with_context(context)?;
            (sheet.into_bytes().with_context(context)?, text::count(count, "student"))
        }
    };
    let summary = format!("{} for {whose}", text::count(assignments.len(), "assignment"));
    Ok(Gradebook { bytes, summary, warnings })
}

/// With those that a regrade leaves out, so that their missing marks show.
fn all_teams(fests: &[fests::GradedFest]) -> Vec<Arc<str>> {
    let mut teams = BTreeSet::new();
    for fest in fests {
        teams.extend(fest.sheet.marks.keys().cloned());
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
