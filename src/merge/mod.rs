//! Makes one report of several: joins shards, and folds regrades into the class's marks.

pub mod regrades;
mod shards;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::class::marks;
use crate::outcome::Report;

/// A report, and the file that it came from.
struct Part {
    report: Report,
    name: String,
    /// Among the arguments. For joined shards, that of the last.
    position: usize,
}

pub fn merge(paths: &[PathBuf]) -> Result<Report> {
    let mut parts = Vec::new();
    for (position, path) in paths.iter().enumerate() {
        let name = text::of_name(path).into_owned();
        let report = read_complete(path).with_context(|| format!("cannot merge {name}"))?;
        parts.push(Part { report, name, position });
    }
    let regrades = regrades::take_from(&mut parts);
    let mut whole = shards::join_parts(parts)?;
    regrades::fold_those_that_stand(&mut whole, regrades)?;
    marks::ensure_judged(&whole.report)?;
    Ok(whole.report)
}

fn read_complete(path: &Path) -> Result<Report> {
    let report = Report::read(path)?;
    ensure!(
        report.complete,
        "it is incomplete: its run was interrupted or stopped early; run it again"
    );
    Ok(report)
}
