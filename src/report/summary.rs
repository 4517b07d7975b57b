//! The one line that sums a report up, and what else every format must say.

use std::collections::HashSet;

use text::count;

use super::dates;
use crate::outcome::{
    Cents, Command, Excuse, Group, GroupMark, Grouping, HiddenCounts, Report, Standing, Team,
    TeamView, Verdict, Weights,
};

pub fn line(report: &Report) -> String {
    let seconds = format!("{:.2} s", report.seconds);
    let sum = match report.command {
        Command::List => format!(
            "{} {} {}{}",
            count(report.cases.len(), "case"),
            if report.grouping == Grouping::Team { "of" } else { "in" },
            count(report.teams.len(), &report.grouping.to_string()),
            also(report.skipped.len(), "skipped")
        ),
        Command::Run => format!(
            "{} in {seconds} with {}",
            run(report),
            report.driver.as_deref().unwrap_or("no driver")
        ),
        Command::Verify => format!("{} in {seconds} {}", verify(report), oracle(report)),
        Command::Fest => format!("{} in {seconds} {}", fest(report), oracle(report)),
    };
    let shard = report.shard.map(|shard| format!("shard {shard}: ")).unwrap_or_default();
    format!("{}{shard}{sum}", if report.complete { "" } else { "INCOMPLETE, stopped early: " })
}

fn oracle(report: &Report) -> String {
    match &report.oracle {
        Some(oracle) => format!("with the oracle {oracle}"),
        None => "with no oracle".into(),
    }
}

/// ", 3 not run", or nothing for none.
fn also(number: usize, what: &str) -> String {
    if number == 0 { String::new() } else { format!(", {number} {what}") }
}

/// The same for a noun, which takes a plural: ", 2 warnings".
fn also_count(number: usize, noun: &str) -> String {
    if number == 0 { String::new() } else { format!(", {}", count(number, noun)) }
}

fn run(report: &Report) -> String {
    let excuse = report.excuses();
    let (mut passed, mut failed, mut excused, mut as_before) = (0, 0, 0, 0);
    let mut broken = HashSet::new();
    for result in &report.results {
        match result.verdict {
            Verdict::Pass => passed += 1,
            _ if excuse(result) == Some(Excuse::Baseline) => as_before += 1,
            _ if excuse(result).is_some() => excused += 1,
            Verdict::BadFixture => _ = broken.insert(&result.case),
            _ => failed += 1,
        }
    }
    let mut errors = report.errors_by_case();
    for result in report.results.iter().filter(|result| result.verdict == Verdict::BadFixture) {
        errors.remove(&*result.case);
    }
    let unjudged =
        errors.values().filter(|errors| errors.iter().any(|error| error.blames_oracle())).count();
    let skipped = errors.len() - unjudged;
    let judge = if report.oracle.is_some() { "oracle" } else { "validator" };
    let run: HashSet<_> = report.results.iter().map(|result| &result.case).collect();
    let not_run = report.cases.len().saturating_sub(run.len() + skipped + unjudged);
    let rest = [
        also_count(broken.len(), "bad fixture"),
        also_count(excused, "known failure"),
        also(as_before, Excuse::Baseline.describe()),
        also(report.skipped.len(), "skipped"),
        also(skipped, "skipped as invalid"),
        also(unjudged, &format!("not judged by the {judge}")),
        also(not_run, "not run"),
    ];
    format!("{passed} passed, {failed} failed{}{}", rest.concat(), rejections(report))
}

/// Counted apart, so that a driver that rejects everything is plain to see.
fn rejections(report: &Report) -> String {
    let must_reject = report.cases.iter().filter(|case| case.must_reject);
    let must_reject: HashSet<&str> = must_reject.map(|case| &*case.id).collect();
    if must_reject.is_empty() || report.results.is_empty() {
        return String::new();
    }
    let share = |is_rejection: bool| {
        let results = report
            .results
            .iter()
            .filter(|result| must_reject.contains(&*result.case) == is_rejection);
        format!(
            "{} of {}",
            results.clone().filter(|result| result.passed()).count(),
            results.count()
        )
    };
    if report.results.iter().all(|result| must_reject.contains(&*result.case)) {
        return " (all are must-reject cases)".into();
    }
    format!(" ({} must-reject cases, {} others)", share(true), share(false))
}

fn verify(report: &Report) -> String {
    let errors = report.errors_by_case();
    let unjudged =
        errors.values().filter(|errors| errors.iter().all(|error| error.blames_oracle())).count();
    let valid = report.cases.len().saturating_sub(errors.len());
    let broken = errors.len() - unjudged;
    let known =
        report.cases.iter().filter(|case| case.known_failure && errors.contains_key(&*case.id));
    let warnings = report.findings.iter().filter(|finding| !finding.is_error());
    let rest = [
        also(known.count(), "of them known"),
        also(unjudged, "not judged by the oracle"),
        also(report.skipped.len(), "skipped"),
        also_count(warnings.count(), "warning"),
    ];
    format!("{valid} valid, {broken} broken{}", rest.concat())
}

fn fest(report: &Report) -> String {
    let mut teams = count(report.teams.len() + report.other_teams().len(), "team");
    if !report.other_teams().is_empty() {
        teams = format!("{} of {teams}", report.teams.len());
    }
    if report.not_final().is_some() {
        teams.insert_str(0, "not final: ");
    }
    let cases = count(cases_with(report, Standing::Counted), "counted case");
    let Some(reused) = report.grading.as_ref().and_then(|grading| grading.reused) else {
        return format!("{teams} on {cases}");
    };
    let executions = count(report.results.len().max(reused), "execution");
    format!("{teams} on {cases}, {reused} of {executions} reused from the cache,")
}

fn cases_with(report: &Report, standing: Standing) -> usize {
    report.cases.iter().filter(|case| case.standing == Some(standing)).count()
}

/// "30 cases found: 24 counted, 4 invalid, 2 duplicate". Empty if no case has a standing.
pub fn standings(report: &Report) -> String {
    use Standing::*;
    let mut parts = Vec::new();
    for standing in [Counted, Invalid, Duplicate, Capped, Unused, Disputed, Rejected] {
        let number = cases_with(report, standing);
        if number > 0 {
            parts.push(format!("{number} {standing}"));
        }
    }
    if parts.is_empty() {
        return String::new();
    }
    format!("{} found: {}", count(report.cases.len(), "case"), parts.join(", "))
}

/// Best first, with a rank that ties share.
pub fn ranking(report: &Report) -> Vec<(usize, &Team)> {
    let merit = |team: &Team| team.score.unwrap_or(team.passed as f64);
    let mut teams: Vec<&Team> = report.teams.iter().collect();
    teams.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    teams
        .iter()
        .map(|&team| (1 + teams.partition_point(|other| merit(other) > merit(team)), team))
        .collect()
}

pub fn points(points: Option<f64>) -> String {
    points.map(|points| format!("{points:.2}")).unwrap_or_default()
}

/// "passed 3 of 5; 1 crash, 1 timeout".
pub fn hidden(counts: &HiddenCounts) -> String {
    let failures = counts.0.iter().filter(|(verdict, _)| **verdict != Verdict::Pass);
    let failures: Vec<_> =
        failures.map(|(verdict, number)| format!("{number} {verdict}")).collect();
    let separator = if failures.is_empty() { "" } else { "; " };
    format!("passed {} of {}{separator}{}", counts.passed(), counts.total(), failures.join(", "))
}

/// A line for each group that has hidden cases.
pub fn hidden_lines(view: &TeamView) -> Vec<String> {
    let with_hidden = view.parts.iter().filter(|part| part.hidden.total() > 0);
    with_hidden
        .map(|part| format!("{}: {}", hidden_name(view, &part.group), hidden(&part.hidden)))
        .collect()
}

pub fn hidden_name(view: &TeamView, group: &Group) -> String {
    if view.parts.len() == 1 {
        "Hidden cases".into()
    } else {
        format!("Hidden cases in {}", group.name)
    }
}

/// How a team's score came about, a sentence a line.
pub fn marks(team: &Team, weights: &Weights, not_final: Option<&str>) -> Vec<String> {
    let (Some(score), Some(marks)) = (team.score, &team.marks) else {
        return vec![format!("INCOMPLETE, and {}.", not_final.unwrap_or_default())];
    };
    let mut lines = vec![
        format!(
            "Score: {score:.2} of {}",
            Cents::of(weights.for_tests() + weights.driver).points()
        ),
        format!(
            "Tests: {:.2} of {}, for {}",
            marks.tests,
            weights.pairs_max,
            count(marks.credited_cases, "valid, distinct pair")
        ),
        format!(
            "Driver: {:.2} of {}, for passing {} of {}{}",
            marks.driver,
            weights.driver,
            team.passed,
            count(team.total, "case"),
            if marks.late_penalty > 0.0 { ", less the late penalty" } else { "" }
        ),
    ];
    for GroupMark { name, points, worth, passed, total } in &marks.groups {
        let is_whole =
            weights.groups.iter().any(|group| group.name == *name && group.all_or_nothing);
        let rule = if is_whole { " (all or nothing)" } else { "" };
        lines.push(format!(
            "– {name}: {points:.2} of {worth}, for passing {passed} of {total}{rule}"
        ));
    }
    if weights.for_tests() == 0.0 {
        lines.remove(1);
    }
    if marks.set_score.is_some() {
        lines.insert(
            1,
            format!("Staff set this score, in place of the marks below: {}", marks.reason),
        );
    }
    if let Some(reason) = not_final {
        lines.insert(0, format!("These marks are {reason}."));
    }
    if let Some(hand_in) = team.hand_in.as_ref().filter(|hand_in| !hand_in.replaced.is_empty()) {
        lines.push(format!("The staff's files replaced: {}", text::some_of(&hand_in.replaced, 20)));
    }
    lines.extend(dates::deadlines(team));
    lines.extend(dates::lines(team, usize::MAX).into_iter().flatten());
    lines.extend(dates::others(team));
    if marks.adjustment != 0.0 {
        lines.push(format!("Adjustment: {:+.2}, {}", marks.adjustment, marks.reason));
    }
    lines
}
