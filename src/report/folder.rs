//! The folder of reports that `--out` names.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::html::{self, TEAMS};
use super::{WriteReport, grades, gradescope};
use crate::files;
use crate::outcome::Report;

const FILES: [(&str, WriteReport); 3] = [
    ("index.html", html::index_with_links),
    ("report.json", super::json),
    ("grades.csv", grades::csv),
];

/// Makes the folder, and fails if [`write()`] would.
pub fn prepare(out: &Path) -> io::Result<()> {
    files::prepare_folder(&out.join(TEAMS))?;
    for (name, _) in FILES {
        files::check_writable(&out.join(name))?;
    }
    Ok(())
}

/// A regrade of one team, or a fest that was cut short, must not cost the class's marks. Says
/// where they went, if the folder held more marks than the report does.
pub fn set_aside_fuller(report: &Report, out: &Path) -> io::Result<Option<String>> {
    let marked_now = report.teams.iter().filter(|team| team.score.is_some()).count();
    if marked_teams(&out.join("grades.csv")) <= marked_now {
        return Ok(None);
    }
    for (name, _) in FILES.iter().filter(|(name, _)| out.join(name).exists()) {
        std::fs::rename(out.join(name), out.join(format!("previous-{name}")))?;
    }
    Ok(Some("the reports that were here had marks for more teams, and are kept as previous-grades.csv and so on".into()))
}

fn marked_teams(grades: &Path) -> usize {
    let Ok(reader) = csv::Reader::from_path(grades) else { return 0 };
    let rows = reader.into_records().flatten();
    rows.filter(|row| row.get(1).is_some_and(|score| !score.is_empty())).count()
}

pub fn write(report: &Report, out: &Path, visibility: &str) -> io::Result<()> {
    let (shared, each_team) =
        rayon::join(|| write_shared(report, out), || write_each_team(report, out, visibility));
    shared.and(each_team)
}

fn write_shared(report: &Report, out: &Path) -> io::Result<()> {
    FILES
        .par_iter()
        .try_for_each(|(name, write)| files::replace(&out.join(name), |file| write(report, file)))
}

fn write_each_team(report: &Report, out: &Path, visibility: &str) -> io::Result<()> {
    let names = html::team_folders(report);
    let cases: HashMap<_, _> = report.cases.iter().map(|case| (&*case.id, case)).collect();
    let rows: Vec<_> = report.results.chunk_by(|a, b| a.driver == b.driver).collect();
    report.teams.par_iter().zip(&names).try_for_each(|(team, name)| {
        let row = rows.iter().find(|row| row[0].driver == team.name);
        let results = row.copied().unwrap_or_default();
        let folder = out.join(TEAMS).join(name);
        std::fs::create_dir_all(&folder)?;
        files::replace(&folder.join("feedback.html"), |file| {
            html::feedback(report, team, results, &cases, file)
        })?;
        files::replace(&folder.join("results.json"), |file| {
            gradescope::write(report, team, results, visibility, file)
        })
    })
}
