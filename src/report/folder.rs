//! The folder of reports that `--out` names.

use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::html::{self, TEAMS};
use super::{Writer, grades};
use crate::files;
use crate::outcome::Report;

const FILES: [(&str, Writer); 3] = [
    ("index.html", html::index_with_links),
    ("report.json", super::json),
    ("grades.csv", grades::csv),
];

/// Makes the folder, and fails if [`write()`] would.
pub fn prepare(out: &Path) -> io::Result<()> {
    files::prepare_folder(&out.join(TEAMS))?;
    FILES.iter().try_for_each(|(name, _)| files::check_writable(&out.join(name)))
}

/// A regrade of one team, or a fest that was cut short, must not cost the class's marks. Says
/// where they went, if the folder held more marks than the report does.
pub fn set_aside_fuller(report: &Report, out: &Path) -> io::Result<Option<String>> {
    let rows = csv::Reader::from_path(out.join("grades.csv"))
        .into_iter()
        .flat_map(csv::Reader::into_records);
    let marked = rows.flatten().filter(|row| row.get(1).is_some_and(|score| !score.is_empty()));
    if marked.count() <= report.teams.iter().filter(|team| team.score.is_some()).count() {
        return Ok(None);
    }
    for (name, _) in FILES.iter().filter(|(name, _)| out.join(name).exists()) {
        std::fs::rename(out.join(name), out.join(format!("previous-{name}")))?;
    }
    Ok(Some("the reports that were here had marks for more teams, and are kept as previous-grades.csv and so on".into()))
}

pub fn write(report: &Report, out: &Path) -> io::Result<()> {
    let (names, cases) =
        (html::team_folders(report), report.cases.iter().map(|case| (&*case.id, case)).collect());
    let by_driver: Vec<_> = report.results.chunk_by(|a, b| a.driver == b.driver).collect();
    let shared = || {
        FILES.par_iter().try_for_each(|(name, write)| {
            files::replace(&out.join(name), |file| write(report, file))
        })
    };
    let each_team = || {
        report.teams.par_iter().zip(&names).try_for_each(|(team, name)| {
            let results = by_driver
                .iter()
                .find(|results| results[0].driver == team.name)
                .copied()
                .unwrap_or_default();
            let folder = out.join(TEAMS).join(name);
            std::fs::create_dir_all(&folder)?;
            files::replace(&folder.join("feedback.html"), |file| {
                html::feedback(report, team, results, &cases, file)
            })?;
            files::replace(&folder.join("results.json"), |file| {
                grades::gradescope(report, team, results, file)
            })
        })
    };
    let (shared, each_team) = rayon::join(shared, each_team);
    shared.and(each_team)
}
