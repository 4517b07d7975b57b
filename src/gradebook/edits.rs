//! A mark that was typed into `grades.csv` is in no report, so a gradebook would pass over it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::sheet::{Sheet, StudentsFile};
use super::{students, team_names};
use crate::manifest::Manifest;
use crate::outcome::{Cents, Report};
use crate::paths;
use crate::report::folder;
use crate::settings::staff;

/// For a JSON report. A spreadsheet may have saved the file again, and staff may have added notes.
pub fn ensure_unedited(file: &Path) -> Result<()> {
    let Some(grades) = folder::grades_beside(file) else { return Ok(()) };
    if !Manifest::of(paths::folder_of(file))
        .is_edited(&text::of_name(grades.file_name().unwrap_or_default()))
    {
        return Ok(());
    }
    let report = Report::read(file)?;
    let name = text::of_name(&grades);
    let sheet = Sheet::read(StudentsFile { path: &grades, encoding: None }, &mut Vec::new())
        .with_context(|| {
            format!("{name} has been edited, and cannot be held against its report")
        })?;
    let column_of = |wanted| {
        sheet.headings.iter().position(|heading| heading.trim().eq_ignore_ascii_case(wanted))
    };
    ensure!(column_of("score").is_some(), "{name} has been edited, and has no column called score");
    let teams: Vec<_> = report.teams.iter().map(|team| team.name.clone()).collect();
    for row in &sheet.rows {
        let typed = &row.cells[sheet.team_column];
        let found = team_names::find(typed, &teams, &[])?;
        let Some(team) = report.teams.iter().find(|team| Some(&team.name) == found) else {
            bail!(
                "{name} has been edited: it has a row for \"{typed}\", which is no team of its report; remove the row, or put the team on the roster with an adjustment"
            );
        };
        // Part of a fest has no marks.
        let Some((score, marks)) = team.score.zip(team.marks.as_ref()) else { continue };
        for (heading, given) in [
            ("score", score),
            ("tests", marks.tests),
            ("driver", marks.driver),
            ("adjustment", marks.adjustment),
        ] {
            let Some(cell) = column_of(heading).map(|column| &row.cells[column]) else { continue };
            let remedy = match students::number(cell) {
                Some(typed) if typed == Cents::of(given) => continue,
                Some(typed) => format!(
                    "to record the change, put {} and a reason under {} in testfest.toml, and hold the fest again",
                    match marks.set_score {
                        Some(_) => format!("score = {}", (Cents::of(score) + typed - Cents::of(given)).points()),
                        None => format!("adjustment = {}", (Cents::of(marks.adjustment) + typed - Cents::of(given)).points()),
                    },
                    staff::heading_for(&team.name, report.assignment())
                ),
                None => "a report holds only numbers, so put that back, and make the exception after the upload".into(),
            };
            bail!(
                "{name} has been edited: it has \"{cell}\" as the {heading} of {typed}, where its report has {given:.2}; {remedy}"
            );
        }
    }
    Ok(())
}
