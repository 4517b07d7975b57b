//! What a team's files call a case: its own by the path in its checkout, the staff's by its id, and any
//! other by its label.

use std::collections::HashSet;
use std::sync::Arc;

use super::{CaseInfo, Report, Team};
use crate::files;

pub struct CaseNames<'a> {
    /// The ids of the cases that staff added, and that name no team, as those of a pool do.
    staffs: HashSet<&'a str>,
}

impl<'a> CaseNames<'a> {
    pub fn of(report: &'a Report) -> Self {
        let class = report.teams.iter().map(|team| &team.name).chain(report.other_teams());
        // A pool's folder spells a name in its own way, and an id may lack a team's folder.
        let spellings = |name: &Arc<str>| {
            [
                words(&files::safe_name(name, &mut HashSet::new())),
                words(name.rsplit('/').next().unwrap_or(name)),
            ]
        };
        let names: HashSet<String> = class.flat_map(spellings).collect();
        let names_team = |id: String| names.iter().any(|name| id.contains(name));
        let staffs = report.cases.iter().filter(|case| case.added && !names_team(words(&case.id)));
        Self { staffs: staffs.map(|case| &*case.id).collect() }
    }

    /// `None` if the team is to know it only by its label.
    pub fn open_name(&self, case: &CaseInfo, team: &Team) -> Option<Arc<str>> {
        if case.team == team.name {
            return Some(own_name(case, team).unwrap_or(case.id.clone()));
        }
        self.staffs.contains(&*case.id).then(|| case.id.clone())
    }
}

/// In lower case, with a space at each end and for all else than letters and digits.
fn words(text: &str) -> String {
    format!(" {} ", text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "))
}

pub fn own_path(file: &str, team: &Team) -> Option<String> {
    team.hand_in.as_ref()?.own_path(file)
}

/// The id that the case has at the top of the team's checkout.
fn own_name(case: &CaseInfo, team: &Team) -> Option<Arc<str>> {
    let file = case.input.as_ref().or(case.output.as_ref())?;
    let (_, row) = case
        .id
        .split_once(file.rsplit('/').next()?)
        .filter(|_| case.shares_file)
        .unwrap_or_default();
    Some((own_path(file, team)? + row).into())
}
