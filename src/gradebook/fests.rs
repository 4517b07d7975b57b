//! Reads the reports, and tells which assignment each is for and which are regrades.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::edits;
use crate::outcome::{Cents, MarkSheet, Report};
use crate::paths;

const REPORT_FILE: &str = "report.json";

pub struct GradedFest {
    pub sheet: MarkSheet,
    /// Canonical. The `--out` folder, or else the file without its extension.
    place: PathBuf,
    pub assignment: String,
    pub full_marks: Cents,
    pub other_teams: Vec<Arc<str>>,
    pub report: Report,
}

impl GradedFest {
    /// The first reports of format 1 do not name the teams that they leave out.
    fn is_part_of(&self, class: &GradedFest) -> bool {
        self.report.assignment() == class.report.assignment()
            && self.report.identity.suite == class.report.identity.suite
            && self.sheet.marks.len() < class.sheet.marks.len()
            && self.sheet.marks.keys().all(|team| class.sheet.marks.contains_key(team))
    }
}

pub fn read_all(paths: &[PathBuf], warnings: &mut Vec<String>) -> Result<Vec<GradedFest>> {
    let mut fests = Vec::new();
    for path in paths {
        fests.push(read(path).with_context(|| format!("cannot use {}", text::of_name(path)))?);
    }
    for index in 0..fests.len() {
        if fests.iter().any(|class| fests[index].is_part_of(class)) {
            fests[index].sheet.is_regrade = true;
        }
    }
    name_by_place(&mut fests);
    for index in 0..fests.len() {
        let fest = &fests[index];
        if fest.report.assignment().is_some() {
            continue;
        }
        match class_of_unnamed(index, &fests) {
            Some(class) => fests[index].assignment = class.assignment.clone(),
            None => warnings.push(format!(
                "{} names no assignment, so its column is called {}",
                fest.sheet.name, fest.assignment
            )),
        }
    }
    Ok(fests)
}

/// With no name to go by, a regrade belongs with the fest that had its cases. Failing that, it is
/// held against the last one before it, which will say how they differ.
fn class_of_unnamed(index: usize, fests: &[GradedFest]) -> Option<&GradedFest> {
    let regrade = &fests[index];
    if !regrade.sheet.is_regrade {
        return None;
    }
    let is_class = |fest: &GradedFest| !fest.sheet.is_regrade && fest.report.assignment().is_none();
    let fit = |&at: &usize| {
        (fests[at].report.identity.suite == regrade.report.identity.suite, at < index)
    };
    (0..fests.len()).filter(|&at| is_class(&fests[at])).max_by_key(fit).map(|at| &fests[at])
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
    edits::ensure_unedited(&file)?;
    let sheet = MarkSheet::of(&report, &text::of_name(path));
    ensure!(!sheet.marks.is_empty(), "it has no marks");
    Ok(GradedFest {
        sheet,
        place: place_of(&file)?,
        assignment: text::printable(grading.assignment.as_deref().unwrap_or_default()).into_owned(),
        full_marks: Cents::of(grading.weights.pairs_max) + Cents::of(grading.weights.driver),
        other_teams: grading.other_teams.clone(),
        report,
    })
}

fn place_of(file: &Path) -> Result<PathBuf> {
    let folder = paths::folder_of(file).canonicalize()?;
    let stem = file.file_stem().unwrap_or_default();
    Ok(if stem == "report" || stem == "previous-report" { folder } else { folder.join(stem) })
}

/// Gives `hw1` for `hw1.json`, for the folder `hw1`, and for `hw1/out` beside `hw2/out`.
fn name_by_place(fests: &mut [GradedFest]) {
    let is_unnamed = |fest: &GradedFest| fest.report.assignment().is_none();
    let unnamed_classes = fests.iter().filter(|fest| is_unnamed(fest) && !fest.sheet.is_regrade);
    let places: Vec<PathBuf> = unnamed_classes.map(|fest| fest.place.clone()).collect();
    let shared_steps = |one: &Path, other: &Path| {
        one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count()
    };
    // The last step of its path by which it differs from all the others.
    let telling_step = |place: &PathBuf| {
        let others = places.iter().filter(|&other| other != place);
        let shared = others.map(|other| shared_steps(place, other)).max().unwrap_or(0);
        place.iter().rev().nth(shared).unwrap_or_default().to_owned()
    };
    for fest in fests.iter_mut().filter(|fest| is_unnamed(fest)) {
        let step = telling_step(&fest.place);
        let is_taken =
            places.iter().any(|other| *other != fest.place && telling_step(other) == step);
        let name = if is_taken { fest.sheet.name.as_str().into() } else { text::of_name(&step) };
        fest.assignment = text::printable(&name).into_owned();
    }
}
