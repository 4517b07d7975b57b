//! A fest on the terminal: the matrix, the ranking, and what staff must look at.

use super::matrix;
use crate::outcome::{Report, Team};
use crate::report::page::{Page, Tone, fit, width};
use crate::report::{dates, dispute, earnings, failure, finding, summary};

pub fn show(page: &mut Page, report: &Report, verbose: bool) {
    commits(page, report);
    page.gap();
    // One team is a student trying their hand-in, or a regrade: they want the reasons.
    if verbose || report.teams.len() == 1 {
        for team in report.teams.iter().filter(|team| has_reasons(report, team)) {
            reasons(page, report, team, verbose);
        }
    }
    let name_width =
        report.teams.iter().map(|team| width(&team.name)).max().unwrap_or(0).clamp(4, 24);
    matrix::show(page, report, name_width);
    ranking(page, report, name_width);
    groups(page, report, name_width);
    sharpest_cases(page, report);
    attention(page, report);
    kept_copies(page, report);
    disputes(page, report);
    page.gap();
    page.line(Tone::Plain, summary::standings(report));
}

/// Those that were graded, where there are deadlines.
fn commits(page: &mut Page, report: &Report) {
    let dated: Vec<_> =
        report.teams.iter().filter_map(|team| Some((team, dates::lines(team, 7)?))).collect();
    let Some(name_width) = dated.iter().map(|(team, _)| width(&team.name).min(24)).max() else {
        return;
    };
    page.gap();
    page.line(Tone::Strong, "What was graded");
    for (team, [tests, code]) in dated {
        page.line(Tone::Plain, format!("  {}  {tests}", fit(&team.name, name_width)));
        page.line(Tone::Plain, format!("  {}  {code}", fit("", name_width)));
    }
}

fn has_reasons(report: &Report, team: &Team) -> bool {
    team.hand_in.as_ref().is_some_and(|hand_in| hand_in.build_failed)
        || report.findings.iter().any(|found| found.team == team.name)
        || report.results.iter().any(|result| result.driver == team.name && !result.passed())
}

fn reasons(page: &mut Page, report: &Report, team: &Team, verbose: bool) {
    page.line(Tone::Strong, format!("── {} ──", team.name));
    if let Some(hand_in) = &team.hand_in
        && hand_in.build_failed
    {
        page.quote("build log", &hand_in.build_log, 24);
        page.gap();
    }
    for found in report.findings.iter().filter(|found| found.team == team.name) {
        finding::show(page, found);
        page.gap();
    }
    let groups =
        failure::grouped(report.results.iter().filter(|result| result.driver == team.name));
    let shown = if verbose { groups.len() } else { groups.len().min(super::IN_FULL) };
    for group in &groups[..shown] {
        failure::in_full(page, group[0], None);
        failure::others(page, group, 3);
        page.gap();
    }
    if shown < groups.len() {
        page.line(
            Tone::Dim,
            format!("--verbose shows {}", text::count(groups.len() - shown, "more failure")),
        );
    }
    page.gap();
}

fn ranking(page: &mut Page, report: &Report, name_width: usize) {
    page.gap();
    if let Some(reason) = report.not_final() {
        page.line(Tone::Warn, reason);
    }
    page.line(
        Tone::Strong,
        format!("    {}   score   tests  driver      passed  valid", fit("team", name_width)),
    );
    let shortfalls = earnings::shortfalls(report);
    for (rank, team) in summary::ranking(report) {
        let marks = team.final_marks();
        let tests = summary::points(marks.map(|marks| marks.tests));
        let driver = summary::points(marks.map(|marks| marks.driver));
        let passed = format!("{}/{}", team.passed, team.total);
        let valid = format!("{}/{}", team.valid_cases, team.cases);
        page.put(Tone::Dim, format!("{rank:>3} "))
            .plain(fit(&team.name, name_width))
            .put(Tone::Strong, format!("{:>8}", summary::points(team.score)));
        page.plain(format!("{tests:>8}{driver:>8}{passed:>12}{valid:>7}"));
        if let Some(shortfall) = shortfalls.get(&*team.name) {
            page.put(Tone::Dim, format!("  {shortfall}"));
        }
        if let Some(penalty) = dates::penalty(team) {
            page.plain(format!("  {penalty}"));
        }
        if let Some(marks) = marks
            && marks.adjustment != 0.0
        {
            page.plain(format!("  {:+}: {}", marks.adjustment, text::clip(&marks.reason, 40)));
        }
        if let Some(marks) = marks.filter(|marks| marks.set_score.is_some()) {
            page.plain(format!("  set by staff: {}", text::clip(&marks.reason, 40)));
        }
        page.line(Tone::Warn, if team.needs_attention { "  needs attention" } else { "" });
    }
}

fn groups(page: &mut Page, report: &Report, name_width: usize) {
    let groups = report.teams.first().map(Team::group_marks).unwrap_or_default();
    if groups.is_empty() {
        return;
    }
    let headings: Vec<_> = groups
        .iter()
        .map(|group| format!("{} ({})", text::clip(&group.name, 24), group.worth))
        .collect();
    page.gap();
    page.line(Tone::Strong, format!("    {}  {}", fit("team", name_width), headings.join("  ")));
    for (_, team) in summary::ranking(report) {
        page.plain(format!("    {}", fit(&team.name, name_width)));
        for (group, heading) in team.group_marks().iter().zip(&headings) {
            page.plain(format!("  {:>1$.2}", group.points, width(heading)));
        }
        page.end();
    }
}

fn sharpest_cases(page: &mut Page, report: &Report) {
    let mut cases: Vec<_> =
        report.cases.iter().filter_map(|case| Some((case.caught?, &case.id))).collect();
    cases.sort_by_key(|(caught, _)| std::cmp::Reverse(*caught));
    let fewest = cases.last().map_or(0, |(caught, _)| *caught);
    cases.retain(|(caught, _)| *caught > fewest);
    if report.teams.len() <= 1 || cases.is_empty() {
        return;
    }
    page.gap();
    page.line(Tone::Strong, "Cases that caught the most drivers");
    for (caught, id) in cases.iter().take(5) {
        page.line(Tone::Plain, format!("{caught:>3} {id}"));
    }
}

fn attention(page: &mut Page, report: &Report) {
    let mut groups: Vec<(&[String], Vec<&str>)> = Vec::new();
    for team in report.teams.iter().filter(|team| team.needs_attention) {
        match groups.iter_mut().find(|(notes, _)| **notes == team.attention) {
            Some((_, names)) => names.push(&team.name),
            None => groups.push((&team.attention, vec![&team.name])),
        }
    }
    if !groups.is_empty() {
        page.gap();
        page.line(Tone::Warn, "Needs attention");
    }
    for (notes, names) in groups {
        page.line(Tone::Strong, format!("  {}", names.join(", ")));
        for note in notes {
            page.line(Tone::Plain, format!("    {note}"));
        }
    }
}

fn kept_copies(page: &mut Page, report: &Report) {
    page.gap();
    for team in &report.teams {
        if let Some(hand_in) = &team.hand_in
            && let Some(kept) = &hand_in.kept
        {
            page.line(Tone::Plain, format!("{} is kept in {kept}", team.name));
        }
    }
}

fn disputes(page: &mut Page, report: &Report) {
    if report.disputes().is_empty() {
        return;
    }
    page.gap();
    page.line(
        Tone::Bad,
        format!("DISPUTED: {} left out of the marks", text::count(report.disputes().len(), "case")),
    );
    for disputed in report.disputes() {
        page.put(Tone::Strong, format!("  {}", disputed.case))
            .line(Tone::Plain, format!(": {}", disputed.reason));
        match &disputed.result {
            Some(result) => {
                page.line(Tone::Dim, format!("    {}", result.message));
                failure::for_staff(page, result);
            }
            None => dispute::evidence(page, report, disputed),
        }
        dispute::rulings(page, disputed);
        page.gap();
    }
    page.line(Tone::Plain, dispute::where_to_rule(report));
}
