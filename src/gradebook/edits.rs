//! A mark that was typed into `grades.csv` is in no report, so a gradebook would pass over it.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::sheet::{Sheet, StudentsFile};
use super::{students, team_names};
use crate::outcome::{Cents, Report};
use crate::report::folder;

/// A spreadsheet may have saved the file again, and staff may have added notes to it.
pub fn ensure_none(report: &Report, file: &Path) -> Result<()> {
    let Some(grades) = folder::grades_beside(file) else { return Ok(()) };
    let name = text::of_name(&grades);
    let sheet = Sheet::read(StudentsFile { path: &grades, encoding: None }, &mut Vec::new())
        .with_context(|| {
            format!("{name} has been edited, and cannot be held against its report")
        })?;
    let teams: Vec<_> = report.teams.iter().map(|team| team.name.clone()).collect();
    for row in &sheet.rows {
        let typed = &row.cells[sheet.team_column];
        let found = team_names::find(typed, &teams, &[])?;
        let team = report.teams.iter().find(|team| Some(&team.name) == found);
        let marks = team.and_then(|team| team.marks.as_ref());
        for (heading, given) in [
            ("score", team.and_then(|team| team.score)),
            ("tests", marks.map(|marks| marks.tests)),
            ("driver", marks.map(|marks| marks.driver)),
            ("adjustment", marks.map(|marks| marks.adjustment)),
        ] {
            let Some(column) = sheet.headings.iter().position(|other| other == heading) else {
                continue;
            };
            let (cell, given) = (&row.cells[column], given.map(Cents::of));
            if students::number(cell) == given {
                continue;
            }
            let earlier = Cents::of(marks.map_or(0.0, |marks| marks.adjustment));
            let change = students::number(cell).unwrap_or_default() - given.unwrap_or_default();
            bail!(
                "{name} has been edited: the {heading} of {typed} is \"{cell}\" there, and not as in its report; to record the change, put adjustment = {} and a reason under [teams.{}] in testfest.toml, and hold the fest again",
                (earlier + change).points(),
                toml::Value::from(typed.as_str())
            );
        }
    }
    Ok(())
}
