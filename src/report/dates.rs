//! Which commits were graded, in words.

use crate::outcome::{AsOf, DatedCommit, Dates, OtherMark, Team};

pub fn of(team: &Team) -> Option<&Dates> {
    team.hand_in.as_ref()?.dates.as_ref()
}

/// A sentence for the tests, and one for the code. A hash is cut to `digits`.
pub fn lines(team: &Team, digits: usize) -> Option<[String; 2]> {
    let dates = of(team)?;
    let penalty = team.marks.as_ref().map_or(0.0, |marks| marks.late_penalty);
    let commit = |DatedCommit { commit, time }: &DatedCommit| {
        format!("commit {} of {time}", commit.get(..digits).unwrap_or(commit))
    };
    let tests = match &dates.tests {
        Some(AsOf { found: Some(found), .. }) => commit(found),
        Some(AsOf { due, found: None, .. }) => format!("no commit by {due}"),
        None => "the checkout as it is".into(),
    };
    let code = match (&dates.code, &dates.on_time) {
        (Some(code), None) => format!("{}, which staff chose", commit(code)),
        (Some(code), Some(_)) if dates.late_days > 0 => {
            format!(
                "{}, {}, for a penalty of {penalty:.2}",
                commit(code),
                lateness(dates.late_days)
            )
        }
        (Some(code), Some(_)) => commit(code),
        (None, Some(AsOf { due, .. })) => format!("no commit by {due}"),
        (None, None) => "the checkout as it is".into(),
    };
    Some([format!("Tests from {tests}"), format!("Code from {code}")])
}

/// A sentence for each of the team's deadlines.
pub fn deadlines(team: &Team) -> Vec<String> {
    let Some(dates) = of(team) else { return Vec::new() };
    let mut lines = Vec::new();
    if let Some(tests) = &dates.tests {
        lines.push(format!("Tests were due at {}", tests.due));
    }
    if let Some(code) = &dates.on_time {
        lines.push(format!("Code was due at {}", code.due));
    }
    lines
}

/// What sets the team's commits apart, a word for each.
pub fn exceptions(team: &Team) -> Vec<&'static str> {
    let Some(dates) = of(team) else { return Vec::new() };
    let is_pinned = dates.code.is_some() && dates.on_time.is_none();
    let all = [("extension", dates.extended), ("pinned", is_pinned), ("late", dates.late_days > 0)];
    all.into_iter().filter_map(|(word, applies)| applies.then_some(word)).collect()
}

/// What lateness cost the team, for a ranking.
pub fn penalty(team: &Team) -> Option<String> {
    let points = team.marks.as_ref()?.late_penalty;
    if points == 0.0 {
        return None;
    }
    Some(format!("{}: {points:.2} off the driver", lateness(of(team)?.late_days)))
}

/// A sentence for each commit whose mark did not stand.
pub fn others(team: &Team) -> Vec<String> {
    let others = of(team).into_iter().flat_map(|dates| &dates.others);
    let line = |other: &OtherMark| {
        format!(
            "Also graded: commit {}, {}, whose driver would get {:.2}",
            other.commit,
            lateness(other.late_days),
            other.driver
        )
    };
    others.map(line).collect()
}

fn lateness(days: u16) -> String {
    if days == 0 { "on time".into() } else { format!("{} late", text::count(days.into(), "day")) }
}
