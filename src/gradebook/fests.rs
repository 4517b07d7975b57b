//! Reads the reports, and tells which assignment each is for and which are regrades.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use crate::outcome::{Cents, Report};
use crate::paths;

const REPORT_FILE: &str = "report.json";

pub struct GradedFest {
    /// As it was typed.
    pub name: String,
    pub assignment: String,
    pub is_regrade: bool,
    pub full_marks: Cents,
    pub marks: BTreeMap<Arc<str>, Cents>,
    pub other_teams: Vec<Arc<str>>,
    pub report: Report,
}

impl GradedFest {
    /// The first reports of format 1 do not name the teams that they leave out.
    fn is_part_of(&self, class: &GradedFest) -> bool {
        self.report.assignment() == class.report.assignment()
            && self.report.identity.suite == class.report.identity.suite
            && self.marks.len() < class.marks.len()
            && self.marks.keys().all(|team| class.marks.contains_key(team))
    }
}

pub fn read_all(paths: &[PathBuf], warnings: &mut Vec<String>) -> Result<Vec<GradedFest>> {
    let mut fests = Vec::new();
    for path in paths {
        fests.push(read(path).with_context(|| format!("cannot use {}", text::of_name(path)))?);
    }
    for index in 0..fests.len() {
        if fests.iter().any(|class| fests[index].is_part_of(class)) {
            fests[index].is_regrade = true;
        }
    }
    for index in 0..fests.len() {
        let fest = &fests[index];
        if fest.report.assignment().is_some() {
            continue;
        }
        match class_of_unnamed(fest, &fests) {
            Some(class) => fests[index].assignment = class.assignment.clone(),
            None => warnings.push(format!(
                "{} names no assignment, so its column is called {}",
                fest.name, fest.assignment
            )),
        }
    }
    Ok(fests)
}

/// With no name to go by, a regrade belongs with the fest that had its cases. Failing that, it is
/// held against the last one, which will say how they differ.
fn class_of_unnamed<'a>(regrade: &GradedFest, fests: &'a [GradedFest]) -> Option<&'a GradedFest> {
    if !regrade.is_regrade {
        return None;
    }
    let classes =
        fests.iter().filter(|fest| !fest.is_regrade && fest.report.assignment().is_none());
    classes.max_by_key(|class| class.report.identity.suite == regrade.report.identity.suite)
}

fn read(path: &Path) -> Result<GradedFest> {
    let mut file = path.to_owned();
    if path.is_dir() {
        file.push(REPORT_FILE);
        ensure!(file.exists(), "it has no {REPORT_FILE}; name a folder that `fest --out` wrote");
    }
    let report = Report::read(&file)?;
    let Some(grading) = &report.grading else {
        bail!("it is a report of `{}`, and only a fest has marks", report.command);
    };
    ensure!(report.complete, "its marks are not final: the fest was interrupted; run it again");
    ensure!(
        report.shard.is_none(),
        "its marks are not final: it is a shard; join the shards with `testfest merge`"
    );
    if let Some(reason) = report.not_final() {
        bail!("its marks are {reason}; run the fest on all cases");
    }
    let mut marks = BTreeMap::new();
    for team in &report.teams {
        if let Some(score) = team.score {
            marks.insert(team.name.clone(), Cents::of(score));
        }
    }
    ensure!(!marks.is_empty(), "it has no marks");
    let assignment = grading.assignment.clone().unwrap_or_else(|| name_from_place(&file));
    Ok(GradedFest {
        name: text::of_name(path).into_owned(),
        assignment: text::printable(&assignment).into_owned(),
        is_regrade: !grading.other_teams.is_empty(),
        full_marks: Cents::of(grading.weights.pairs_max) + Cents::of(grading.weights.driver),
        marks,
        other_teams: grading.other_teams.clone(),
        report,
    })
}

/// `hw1`, for `hw1.json` and for the reports in the `--out` folder `hw1`.
fn name_from_place(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default();
    if (stem == "report" || stem == "previous-report")
        && let Ok(folder) = paths::folder_of(file).canonicalize()
        && let Some(name) = folder.file_name()
    {
        return text::of_name(name).into_owned();
    }
    text::of_name(stem).into_owned()
}
