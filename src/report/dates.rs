//! Which commits were graded, in words.

use crate::outcome::{AsOf, DatedCommit, Dates, Team};
use crate::text;

pub fn of(team: &Team) -> Option<&Dates> {
    team.hand_in.as_ref()?.dates.as_ref()
}

/// A sentence for the tests, and one for the code. A hash is cut to `digits`.
pub fn lines(dates: &Dates, digits: usize) -> [String; 2] {
    let commit = |DatedCommit { commit, time }: &DatedCommit| {
        format!("commit {} of {time}", commit.get(..digits).unwrap_or(commit))
    };
    let tests = match &dates.tests {
        Some(AsOf { found: Some(found), .. }) => commit(found),
        Some(AsOf { due, found: None }) => format!("no commit by {due}"),
        None => "the checkout as it is".into(),
    };
    let code = match (&dates.code, &dates.on_time) {
        (Some(code), None) => format!("{}, which staff chose", commit(code)),
        (Some(code), Some(_)) if dates.late_days > 0 => {
            format!("{}, {} late", commit(code), text::count(dates.late_days.into(), "day"))
        }
        (Some(code), Some(_)) => commit(code),
        (None, Some(AsOf { due, .. })) => format!("no commit by {due}"),
        (None, None) => "the checkout as it is".into(),
    };
    [format!("Tests from {tests}"), format!("Code from {code}")]
}
