//! A team writes its own commit dates, so it can put another commit in the past. That shows when the
//! commit as of a deadline is no longer the one in an earlier report.

use std::path::Path;

use crate::outcome::{AsOf, Report, Team};
use crate::report::folder;

const NOTHING: &str = "no commit";

/// Holds the report against those in the `--out` folder.
pub fn flag(report: &mut Report, out: &Path) {
    let has_dates =
        |team: &&Team| team.hand_in.as_ref().is_some_and(|hand_in| hand_in.dates.is_some());
    let teams: Vec<_> =
        report.teams.iter().filter(has_dates).map(|team| team.name.clone()).collect();
    let earlier = folder::earlier_dates(out, report.assignment(), &teams);
    for team in &mut report.teams {
        let (Some(hand_in), Some(before)) = (&mut team.hand_in, earlier.get(&team.name)) else {
            continue;
        };
        let Some(dates) = &mut hand_in.dates else { continue };
        for (now, before) in
            [(&mut dates.tests, &before.tests), (&mut dates.on_time, &before.on_time)]
        {
            if let (Some(now), Some(before)) = (now, before)
                && let Some(note) = compare(now, before)
                && !hand_in.warnings.contains(&note)
            {
                hand_in.warnings.push(note.clone());
                team.attention.push(note);
                team.needs_attention = true;
            }
        }
    }
}

/// The first finding is carried on, or the note would go away on the next run.
fn compare(now: &mut AsOf, before: &AsOf) -> Option<String> {
    let name =
        |as_of: &AsOf| as_of.found.as_ref().map_or(NOTHING.into(), |found| found.commit.clone());
    let first = before.found_before.clone().unwrap_or_else(|| name(before));
    if now.due != before.due || name(now) == first {
        return None;
    }
    let note = format!(
        "as of {} it has {}, where an earlier report in this folder has {first}; unless that was made before the deadline, its history was rewritten",
        now.due,
        name(now)
    );
    now.found_before = Some(first);
    Some(note)
}
