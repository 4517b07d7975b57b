//! From results to marks. This reads the report alone, so that merged shards get the same marks.

use std::collections::{HashMap, HashSet};

use crate::outcome::{CaseResult, Report, Standing, Team, Verdict, Weights};
use crate::text;

pub fn conclude(report: &mut Report) {
    let is_whole = report.is_whole();
    let Some(grading) = &mut report.grading else { return };
    if report.shard.is_none() {
        super::disputes::settle(grading, &report.cases);
    }
    let disputed: HashSet<&str> = grading.disputes.iter().map(|dispute| &*dispute.case).collect();
    if !disputed.is_empty() {
        report.results.retain(|result| !disputed.contains(&*result.case));
    }
    let mut caught: HashMap<&str, usize> = HashMap::new();
    report
        .results
        .iter()
        .filter(|result| !result.passed())
        .for_each(|result| *caught.entry(&result.case).or_default() += 1);
    let broken: HashSet<_> = report
        .findings
        .iter()
        .filter(|finding| finding.is_error())
        .filter_map(|finding| finding.case.as_deref())
        .collect();
    for case in &mut report.cases {
        if disputed.contains(&*case.id) {
            (case.standing, case.credited) = (Some(Standing::Disputed), false);
        }
        case.caught = (case.standing == Some(Standing::Counted))
            .then(|| caught.get(&*case.id).copied().unwrap_or(0));
    }

    let by_driver: HashMap<&str, &[CaseResult]> = report
        .results
        .chunk_by(|a, b| a.driver == b.driver)
        .map(|results| (&*results[0].driver, results))
        .collect();
    for team in &mut report.teams {
        let results = by_driver.get(&*team.name).copied().unwrap_or_default();
        let own: Vec<_> =
            report.cases.iter().filter(|case| case.team == team.name && !case.added).collect();
        (team.cases, team.valid_cases) =
            (own.len(), own.iter().filter(|case| !broken.contains(&*case.id)).count());
        (team.total, team.passed) =
            (results.len(), results.iter().filter(|result| result.passed()).count());
        team.marks.get_or_insert_default().credited_cases =
            own.iter().filter(|case| case.credited).count();
        team.score = Some(score(team, &grading.weights)).filter(|_| is_whole);
        team.attention = team.hand_in.iter().flat_map(|hand_in| hand_in.warnings.clone()).collect();
        team.attention.extend(symptoms(team, results));
        team.needs_attention = !team.attention.is_empty();
    }
}

fn to_cents(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

fn score(team: &mut Team, weights: &Weights) -> f64 {
    let marks = team.marks.get_or_insert_default();
    marks.tests = to_cents((weights.per_pair * marks.credited_cases as f64).min(weights.pairs_max));
    marks.driver = to_cents(weights.driver * team.passed as f64 / team.total.max(1) as f64);
    to_cents(marks.tests + marks.driver + marks.adjustment)
}

/// What a team's results say that its marks do not.
fn symptoms(team: &Team, results: &[CaseResult]) -> Vec<String> {
    let has_driver = team.hand_in.as_ref().is_some_and(|hand_in| hand_in.command.is_some());
    let Some(first) = results.first().filter(|_| has_driver) else { return Vec::new() };
    let last_words = |result: &CaseResult| {
        text::last_line(&result.stderr, 160).map(|line| format!(": {line}")).unwrap_or_default()
    };
    let those = |test: &dyn Fn(&CaseResult) -> bool| {
        let mut found = results.iter().filter(|result| !result.passed() && test(result));
        found.next().map(|first| (first, text::count(1 + found.count(), "case")))
    };
    let mut symptoms = Vec::new();
    if let Some((result, cases)) = those(&|result| result.detail().exit_code == Some(127)) {
        symptoms.push(format!(
            "this machine lacks a command that its driver needs (exit code 127 on {cases}){}",
            last_words(result)
        ));
    } else if results.len() > 1
        && first.likeness().is_some()
        && results.iter().all(|result| result.likeness() == first.likeness())
    {
        symptoms.push(format!(
            "all {} cases failed the same way: {}{}",
            results.len(),
            first.message,
            last_words(first)
        ));
    } else if let Some((result, cases)) = those(&|result| result.verdict == Verdict::SpawnError) {
        symptoms.push(format!("on {cases}, {}", result.message));
    } else if team.passed == 0 {
        symptoms.push(format!(
            "its driver passed no case; on the first, {}{}",
            first.message,
            last_words(first)
        ));
    }
    let is_sandboxed = team.hand_in.as_ref().is_some_and(|hand_in| hand_in.sandboxed);
    let denied = those(&|result| {
        is_sandboxed
            && ["Permission denied", "permission denied"]
                .iter()
                .any(|words| result.stderr.contains(words))
    });
    symptoms.extend(denied.map(|(result, cases)| {
        format!(
            "the sandbox may have stopped it on {cases} (see --allow-read and --allow-write){}",
            last_words(result)
        )
    }));
    symptoms.extend(those(&|result| result.verdict == Verdict::BadFixture).map(
        |(result, cases)| {
            format!("{cases} could not be judged and count as failed: {}", result.message)
        },
    ));
    symptoms.extend(those(&|result| result.detail().unconfirmed).map(|(_, cases)| {
        format!("{cases} timed out with no second try, since other second tries timed out too")
    }));
    symptoms
}
