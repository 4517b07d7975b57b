//! Puts the cases that count into the staff's groups.

use anyhow::Result;

use crate::outcome::{CaseInfo, Standing};
use crate::paths;
use crate::settings::staff::require;
use crate::settings::{ClassSettings, Glob, mistake};
use crate::suite::ids::IdGlob;

/// Only with `has_all_cases` must every point have a case to earn it.
pub fn assign(cases: &mut [CaseInfo], settings: &ClassSettings, has_all_cases: bool) -> Result<()> {
    if settings.staff.groups.is_empty() {
        return Ok(());
    }
    let weights = settings.staff.weights();
    let (left, driver) = (weights.points_left(), weights.driver);
    let overspent =
        format!("the groups have {} points more than the {driver} of marks.driver", -left);
    require(left >= 0.0, &["groups"], overspent)?;

    let ids: Vec<_> = cases.iter().map(|case| case.id.clone()).collect();
    let mut counted: Vec<_> =
        cases.iter_mut().filter(|case| case.standing == Some(Standing::Counted)).collect();
    for (name, group) in &settings.staff.groups {
        let keys = ["groups", name];
        let glob = |text: &String| {
            let folder = paths::or_dot(&settings.config_folder).into();
            IdGlob::new(&Glob { text: text.clone(), folder, must_match: false })
        };
        let globs: Result<Vec<_>> = group.globs().iter().map(glob).collect();
        let globs = globs.map_err(|error| mistake(&keys, error))?;
        let mut has_case = false;
        for case in
            counted.iter_mut().filter(|case| globs.iter().any(|glob| glob.matches(&case.id)))
        {
            has_case = true;
            if let Some(other) = case.group.replace(name.as_str().into()) {
                return Err(mistake(
                    &keys,
                    format!("{} is in two groups, {other} and {name}", case.id),
                ));
            }
        }
        let example = counted.last().map(|case| format!(", whose ids are such as {}", case.id));
        let empty = format!(
            "the group {name} has none of the cases that count{}",
            example.unwrap_or_default()
        );
        require(has_case || !has_all_cases, &keys, empty)?;
        for (glob, typed) in globs.iter().zip(group.globs()) {
            let is_used = !has_all_cases || ids.iter().any(|id| glob.matches(id));
            require(is_used, &keys, format!("{typed} of the group {name} matches no case"))?;
        }
    }
    let has_rest = counted.iter().any(|case| case.group.is_none());
    let unearned = format!(
        "{left} of the {driver} points of marks.driver are in no group, and no case is left to earn them"
    );
    require(left == 0.0 || has_rest || !has_all_cases, &["groups"], unearned)
}
