//! Of a team's hand-ins, the one with the best mark after its penalty stands.

use std::cmp::Reverse;

use crate::outcome::{Cents, LateHandIn, Marker, OtherMark, Report};

/// For a whole fest, once its disputed cases are out.
pub fn choose(report: &mut Report) {
    let Some(grading) = &mut report.grading else { return };
    let mut late = std::mem::take(&mut grading.late);
    if late.is_empty() {
        return;
    }
    let marker = Marker::new(&grading.weights, &report.cases);
    for team in &mut report.teams {
        let mut all: Vec<LateHandIn> = late.extract_if(.., |late| late.team == team.name).collect();
        if all.is_empty() {
            continue;
        }
        let on_time = team.hand_in.take().unwrap_or_default();
        let results = report.results.extract_if(.., |result| result.driver == team.name).collect();
        if on_time.commit.is_some() {
            all.insert(0, LateHandIn { team: team.name.clone(), hand_in: on_time, results });
        }
        // The sort is stable, so of equal marks the earliest that has a driver stands.
        all.sort_by_key(|version| {
            Reverse((mark(version, &marker), version.hand_in.command.is_some()))
        });
        let mut best = all.remove(0);
        if let Some(dates) = &mut best.hand_in.dates {
            dates.others = all.iter().map(|other| other_mark(other, &marker)).collect();
        }
        team.hand_in = Some(best.hand_in);
        report.results.extend(best.results);
    }
    report.restore_order();
}

fn mark(version: &LateHandIn, marker: &Marker) -> Cents {
    marker.total(&version.results, version.hand_in.late_days())
}

fn other_mark(version: &LateHandIn, marker: &Marker) -> OtherMark {
    OtherMark {
        commit: version.hand_in.commit.clone().unwrap_or_default(),
        late_days: version.hand_in.late_days(),
        driver: mark(version, marker).points(),
    }
}
