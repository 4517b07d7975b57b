//! Settles which mark stands for each team and assignment.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::fests::GradedFest;
use super::{TEAM, TOTAL};
use crate::merge::regrades::why_foreign;
use crate::outcome::{Cents, standing_marks};

pub struct Assignment {
    pub name: String,
    pub full_marks: Cents,
    pub marks: BTreeMap<Arc<str>, Cents>,
}

/// In the order of their names, with 3.2 before 3.10.
pub fn collect(fests: &[GradedFest], warnings: &mut Vec<String>) -> Result<Vec<Assignment>> {
    let mut by_name: BTreeMap<&str, Vec<&GradedFest>> = BTreeMap::new();
    for fest in fests {
        let name = &fest.assignment;
        ensure!(
            !name.eq_ignore_ascii_case(TEAM) && !name.eq_ignore_ascii_case(TOTAL),
            "cannot use {}: its column would be called {name}, like one of the gradebook's own",
            fest.sheet.name
        );
        by_name.entry(name).or_default().push(fest);
    }
    let mut assignments = Vec::new();
    for (name, fests) in by_name {
        check_regrades(&fests, warnings)?;
        assignments.push(settle(name, &fests, warnings));
        if name.contains('.') && name.ends_with('0') && name.parse::<f64>().is_ok() {
            warnings.push(format!(
                "a spreadsheet drops the last 0 of the heading {name}; upload the file without saving it from one"
            ));
        }
    }
    assignments.sort_by_cached_key(|assignment| text::natural_key(&assignment.name));
    Ok(assignments)
}

/// A regrade's mark must rest on the same cases as those of the teams beside it.
fn check_regrades(fests: &[&GradedFest], warnings: &mut Vec<String>) -> Result<()> {
    for (index, regrade) in fests.iter().enumerate().filter(|(_, fest)| fest.sheet.is_regrade) {
        // Sections of a course may each have a fest of their own.
        let is_its_class = |class: &&&GradedFest| {
            let mut teams = regrade.sheet.marks.keys().chain(&regrade.other_teams);
            !class.sheet.is_regrade && teams.any(|team| class.sheet.marks.contains_key(team))
        };
        if fests[index..].iter().find(is_its_class).is_some() {
            continue;
        }
        let Some(class) = fests[..index].iter().rfind(is_its_class) else {
            warnings.push(format!(
                "{} is only a regrade; name the whole class's report for {} before it",
                regrade.sheet.name, regrade.assignment
            ));
            continue;
        };
        if let Some(reason) = why_foreign(&regrade.report, &class.report) {
            bail!("the regrade {} does not fit {}: {reason}", regrade.sheet.name, class.sheet.name);
        }
    }
    Ok(())
}

fn settle(name: &str, fests: &[&GradedFest], warnings: &mut Vec<String>) -> Assignment {
    let sheets: Vec<_> = fests.iter().map(|fest| &fest.sheet).collect();
    let standing = standing_marks(&sheets, warnings).into_iter();
    Assignment {
        name: name.into(),
        full_marks: fests.last().map(|fest| fest.full_marks).unwrap_or_default(),
        marks: standing.map(|(team, index)| (team.clone(), sheets[index].marks[&team])).collect(),
    }
}
