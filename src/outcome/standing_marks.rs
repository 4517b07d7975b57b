//! Which of several marks for one team and assignment stands: the one that is named last.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Cents, Report};

/// The marks of one report.
pub struct MarkSheet {
    /// As it was typed.
    pub name: String,
    pub is_regrade: bool,
    pub marks: BTreeMap<Arc<str>, Cents>,
}

impl MarkSheet {
    pub fn of(report: &Report, name: &str) -> Self {
        let scores = report
            .teams
            .iter()
            .filter_map(|team| Some((team.name.clone(), Cents::of(team.score?))));
        let is_regrade =
            report.grading.as_ref().is_some_and(|grading| !grading.other_teams.is_empty());
        Self { name: name.into(), is_regrade, marks: scores.collect() }
    }
}

/// For each team, the index of the sheet whose mark stands. Each mark that gives way to another
/// number gets a note.
pub fn standing_marks(sheets: &[&MarkSheet], notes: &mut Vec<String>) -> BTreeMap<Arc<str>, usize> {
    let mut standing = BTreeMap::new();
    for (index, sheet) in sheets.iter().enumerate() {
        for (team, mark) in &sheet.marks {
            let Some(earlier) = standing.insert(team.clone(), index).map(|at| sheets[at]) else {
                continue;
            };
            let before = earlier.marks[team];
            if before == *mark {
                continue;
            }
            let verb = if *mark < before { "lowers" } else { "raises" };
            let mut note = format!(
                "{} {verb} the mark of {team} from {:.2} in {} to {:.2}",
                sheet.name,
                before.points(),
                earlier.name,
                mark.points()
            );
            if earlier.is_regrade && !sheet.is_regrade {
                note += &format!(
                    "; the regrade of {team} in {} is not used, since {} comes after it; name it last to use it",
                    earlier.name, sheet.name
                );
            }
            notes.push(note);
        }
    }
    standing
}
