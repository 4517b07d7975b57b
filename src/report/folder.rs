//! The folder of reports that `--out` names.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use super::grades;
use super::html::{self, TEAMS};
use crate::files;
use crate::outcome::Report;

type Writer = fn(&Report, &mut dyn Write) -> io::Result<()>;

const FILES: [(&str, Writer); 3] = [
    ("index.html", html::index_with_links),
    ("report.json", super::json),
    ("grades.csv", grades::csv),
];

/// Makes the folder, and fails if [`write()`] would.
pub fn prepare(out: &Path) -> io::Result<()> {
    std::fs::create_dir_all(out.join(TEAMS))?;
    files::check_writable(&out.join(TEAMS).join("probe.json"))?;
    FILES.iter().try_for_each(|(name, _)| files::check_writable(&out.join(name)))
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
