//! From results to marks. This reads the report alone, so that merged shards get the same marks.

mod best_mark;
mod disputes;
mod handouts;
mod played;
mod unjudged;

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};
pub use played::Played;
use unjudged::is_unjudged;

use crate::outcome::{
    Aside, CaseInfo, CaseResult, Cents, HandIn, Marker, Report, Standing, Team, Weights, attention,
    oracle_doubt, void_blind_rejections,
};

pub fn conclude(report: &mut Report) {
    set_disputed_cases_aside(report);
    if report.is_whole() {
        let late = report.grading.iter_mut().flat_map(|grading| &mut grading.late);
        for results in late.map(|late| &mut late.results).chain([&mut report.results]) {
            void_blind_rejections(&report.cases, results);
        }
        best_mark::choose(report);
    }
    count_drivers_caught(report);
    count_own_cases(report);

    let is_whole = report.is_whole();
    let Some(grading) = &report.grading else { return };
    let rows = report.results.chunk_by(|a, b| a.driver == b.driver);
    let rows: HashMap<&str, &[CaseResult]> = rows.map(|row| (&*row[0].driver, row)).collect();
    let marker = Marker::new(&grading.weights, &report.cases);
    for team in &mut report.teams {
        let results = rows.get(&*team.name).copied().unwrap_or_default();
        team.total = results.len();
        team.passed = results.iter().filter(|result| result.passed()).count();
        let score = score(team, results, &grading.weights, &marker);
        team.score = if is_whole { Some(score) } else { None };
        team.attention = attention::notes(team, &grading.weights, results);
        if team.valid_cases == 0 {
            let own = report.findings.iter().filter(|finding| finding.team == team.name);
            team.attention.extend(oracle_doubt(own));
        }
        team.needs_attention = !team.attention.is_empty();
    }
}

fn set_disputed_cases_aside(report: &mut Report) {
    let Some(grading) = &mut report.grading else { return };
    if report.shard.is_none() {
        disputes::settle(grading, &report.cases);
    }
    let disputed: HashSet<&str> = grading.disputes.iter().map(|dispute| &*dispute.case).collect();
    if disputed.is_empty() {
        return;
    }
    report.results.retain(|result| !disputed.contains(&*result.case));
    for late in &mut grading.late {
        late.results.retain(|result| !disputed.contains(&*result.case));
    }
    // If it could be judged for some team, nothing is wrong with the case itself.
    let teams = report.teams.len() + grading.other_teams.len();
    let sound = grading
        .disputes
        .iter()
        .filter(|dispute| is_unjudged(dispute) && dispute.teams.len() < teams);
    let sound: HashSet<&str> = sound.map(|dispute| &*dispute.case).collect();
    for case in &mut report.cases {
        if disputed.contains(&*case.id) {
            case.standing = Some(Standing::Disputed);
            case.credited &= sound.contains(&*case.id);
        }
    }
}

/// Fails if the staff's program broke down on every case, since all drivers would then get 0.
pub fn ensure_judged(report: &Report) -> Result<()> {
    if report.is_whole()
        && report.results.is_empty()
        && let Some(first) = report.disputes().iter().find(|dispute| is_unjudged(dispute))
    {
        bail!(
            "not one case could be judged for every team, so there are no marks; on {}, {}; the teams are {}{}",
            first.case,
            first.reason,
            text::some_of(&first.teams, 5),
            first.result.as_ref().map(evidence).unwrap_or_default()
        );
    }
    Ok(())
}

/// No report is written, so the error must hold what staff need.
fn evidence(result: &CaseResult) -> String {
    let detail = result.detail();
    let cause = text::cause(detail.staff_message.shown(), 200).unwrap_or_default();
    let mut clauses = String::new();
    for (label, text) in [("it said", &*cause), ("help", &detail.help), ("rerun", &detail.rerun)] {
        if !text.is_empty() {
            clauses += &format!("; {label}: {text}");
        }
    }
    clauses
}

fn count_drivers_caught(report: &mut Report) {
    let is_whole = report.is_whole();
    let mut caught: HashMap<&str, usize> = HashMap::new();
    for result in report.results.iter().filter(|result| !result.passed()) {
        *caught.entry(&result.case).or_default() += 1;
    }
    for case in &mut report.cases {
        case.caught = match case.standing {
            Some(Standing::Counted) => Some(caught.get(&*case.id).copied().unwrap_or(0)),
            _ => None,
        };
        if is_whole && !caught.contains_key(&*case.id) {
            case.handouts = Box::default();
        }
    }
}

fn count_own_cases(report: &mut Report) {
    let errors = report.findings.iter().filter(|finding| finding.is_error());
    let broken: HashSet<&str> = errors.filter_map(|finding| finding.case.as_deref()).collect();
    let is_valid = |case: &CaseInfo| match case.standing {
        Some(Standing::Rejected) => false,
        Some(Standing::Disputed) => case.credited,
        _ => !broken.contains(&*case.id),
    };
    for team in &mut report.teams {
        let own = report.cases.iter().filter(|case| case.team == team.name && !case.added);
        let own: Vec<_> = own.collect();
        team.cases = own.len();
        team.valid_cases = own.iter().filter(|case| is_valid(case)).count();
        let credited = own.iter().filter(|case| case.credited).count();
        team.marks.get_or_insert_default().credited_cases = credited;
    }
}

/// Fills in the parts of the score too.
fn score(team: &mut Team, results: &[CaseResult], weights: &Weights, marker: &Marker) -> f64 {
    let marks = team.marks.get_or_insert_default();
    let tests = weights.for_pairs(marks.credited_cases);
    let late_days = team.hand_in.as_ref().map_or(0, HandIn::late_days);
    let driver = marker.total(results, late_days);
    if !weights.groups.is_empty() {
        marks.groups = marker.parts(results, late_days);
    }
    marks.late_penalty = (marker.total(results, 0) - driver).points();
    let adjustment = Cents::of(marks.adjustment);
    marks.tests = tests.points();
    marks.driver = driver.points();
    marks.adjustment = adjustment.points();
    let earned = (tests + driver + adjustment).max(Cents::default());
    marks.set_score.map_or(earned, Cents::of).points()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::outcome::{Command, Dispute, Grading, Shard, Verdict};

    /// Team `a` wrote every case, and its driver passed those marked `+`.
    fn fest(results: &str) -> Report {
        let team: Arc<str> = "a".into();
        let weights =
            Weights { per_pair: 2.0, pairs_max: 10.0, driver: 50.0, ..Weights::default() };
        let mut report = Report::new(Command::Fest);
        report.grading = Some(Grading { weights, ..Grading::default() });
        report.teams.push(Team::named(&team));
        for (number, sign) in results.chars().enumerate() {
            let id: Arc<str> = number.to_string().into();
            let verdict = if sign == '+' { Verdict::Pass } else { Verdict::Mismatch };
            report.results.push(CaseResult::new(&id, &team, verdict));
            let standing = Some(Standing::Counted);
            let team = team.clone();
            report.cases.push(CaseInfo {
                id,
                team,
                standing,
                credited: true,
                ..CaseInfo::default()
            });
        }
        report
    }

    fn score_of(mut report: Report) -> Option<f64> {
        conclude(&mut report);
        report.teams[0].score
    }

    #[test]
    fn a_score_is_the_capped_pairs_and_a_share_of_the_drivers_points() {
        assert_eq!(score_of(fest("")), Some(0.0));
        assert_eq!(score_of(fest("++-")), Some(39.33));
        assert_eq!(score_of(fest("+++++++-")), Some(53.75));
    }

    #[test]
    fn a_disputed_case_neither_earns_nor_costs() {
        let mut report = fest("++-");
        let dispute = Dispute { case: "2".into(), ..Dispute::default() };
        report.grading.as_mut().unwrap().disputes.push(dispute);
        assert_eq!(score_of(report), Some(54.0));
    }

    #[test]
    fn a_doubt_stands_only_if_most_working_drivers_share_it() {
        for (voters, score) in [("abc", 54.0), ("abcd", 39.33)] {
            let mut report = fest("++-");
            let grading = report.grading.as_mut().unwrap();
            grading.voters = voters.chars().map(|name| name.to_string().into()).collect();
            let teams = vec!["a".into(), "b".into()];
            grading.doubts.push(Dispute { case: "2".into(), teams, ..Dispute::default() });
            assert_eq!(score_of(report), Some(score));
        }
    }

    #[test]
    fn part_of_a_fest_has_no_score() {
        assert_eq!(score_of(Report { complete: false, ..fest("+") }), None);
        assert_eq!(
            score_of(Report { shard: Some(Shard { index: 1, count: 2 }), ..fest("+") }),
            None
        );
    }
}
