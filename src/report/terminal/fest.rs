//! A fest on the terminal: the matrix, the ranking, and what staff must look at.

use std::collections::{BTreeSet, HashMap};

use crate::outcome::{Report, Standing};
use crate::report::page::{Page, Tone, fit, width};
use crate::report::{failure, finding, summary};
use crate::text;

pub fn show(page: &mut Page, report: &Report, verbose: bool) {
    // One team is a student trying their hand-in, or a regrade: they want the reasons.
    if verbose || report.teams.len() == 1 {
        report.teams.iter().for_each(|team| reasons(page, report, team, verbose));
    }
    let name_width =
        report.teams.iter().map(|team| width(&team.name)).max().unwrap_or(0).clamp(4, 24);
    matrix(page, report, name_width);
    ranking(page, report, name_width);
    sharpest(page, report);
    attention(page, report);
    disputes(page, report);
    page.gap();
    page.line(Tone::Plain, summary::standings(report));
}

fn reasons(page: &mut Page, report: &Report, team: &crate::outcome::Team, verbose: bool) {
    page.line(Tone::Strong, format!("── {} ──", team.name));
    if let Some(hand_in) = team.hand_in.as_ref().filter(|hand_in| hand_in.build_failed) {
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
        failure::in_full(page, group[0]);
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

fn matrix(page: &mut Page, report: &Report, name_width: usize) {
    let counted = || report.cases.iter().filter(|case| case.standing == Some(Standing::Counted));
    let mut authors: Vec<&str> = report.teams.iter().map(|team| &*team.name).collect();
    let others: BTreeSet<_> = counted()
        .filter(|case| !authors.contains(&&*case.team))
        .map(|case| (text::natural_key(&case.team), &*case.team))
        .collect();
    authors.extend(others.into_iter().map(|(_, author)| author));
    let by_author: HashMap<&str, usize> = authors.iter().copied().zip(0..).collect();
    let columns: HashMap<&str, usize> =
        counted().map(|case| (&*case.id, by_author[&*case.team])).collect();
    let mut cells: HashMap<&str, Vec<(usize, usize)>> = HashMap::new();
    for results in report.results.chunk_by(|a, b| a.driver == b.driver) {
        let row = cells.entry(&results[0].driver).or_insert_with(|| vec![(0, 0); authors.len()]);
        for (result, &column) in
            results.iter().filter_map(|result| Some((result, columns.get(&*result.case)?)))
        {
            row[column] = (row[column].0 + usize::from(!result.passed()), row[column].1 + 1);
        }
    }
    if cells.is_empty() {
        return;
    }

    page.line(Tone::Strong, "Failed cases: a row for each driver, a column for each author");
    page.line(Tone::Dim, "· none   1-9 that many   + ten or more   # all");
    let numbers: Vec<usize> = (0..authors.len()).collect();
    for block in numbers.chunks(60) {
        let lead = |column: usize| match authors.len() {
            ..=20 => "  ",
            _ if column.is_multiple_of(5) => " ",
            _ => "",
        };
        // Numbers are written downwards, so that a column is one character wide.
        let digits = authors.len().to_string().len();
        for place in 0..digits {
            let digit = |&column: &usize| {
                format!("{}{}", lead(column), &format!("{:>digits$}", column + 1)[place..=place])
            };
            page.line(
                Tone::Dim,
                " ".repeat(name_width + 4) + &block.iter().map(digit).collect::<String>(),
            );
        }
        for (number, team) in (1..).zip(&report.teams) {
            page.put(Tone::Dim, format!("{number:>3} ")).plain(fit(&team.name, name_width));
            for &column in block {
                let (tone, mark) = match cells.get(&*team.name).map_or((0, 0), |row| row[column]) {
                    (_, 0) => (Tone::Plain, " ".into()),
                    (0, _) => (Tone::Good, "·".into()),
                    (failed, total) if failed == total => (Tone::Bad, "#".into()),
                    (10.., _) => (Tone::Warn, "+".into()),
                    (failed, _) => (Tone::Warn, failed.to_string()),
                };
                page.plain(lead(column)).put(tone, mark);
            }
            page.end();
        }
    }
    let others: Vec<String> = (1..)
        .zip(&authors)
        .skip(report.teams.len())
        .map(|(number, author)| format!("{number} {author}"))
        .collect();
    let per_line =
        (super::COLUMNS / (others.iter().map(|other| width(other)).max().unwrap_or(0) + 2)).max(1);
    others.chunks(per_line).for_each(|row| page.line(Tone::Dim, format!("    {}", row.join("  "))));
}

fn ranking(page: &mut Page, report: &Report, name_width: usize) {
    page.gap();
    page.line(
        Tone::Strong,
        format!("    {}   score   tests  driver      passed  valid", fit("team", name_width)),
    );
    for (rank, team) in summary::ranking(report) {
        let marks = team.marks.as_ref().filter(|_| team.score.is_some());
        let [tests, driver] =
            [marks.map(|marks| marks.tests), marks.map(|marks| marks.driver)].map(summary::points);
        let (passed, valid) = (
            format!("{}/{}", team.passed, team.total),
            format!("{}/{}", team.valid_cases, team.cases),
        );
        page.put(Tone::Dim, format!("{rank:>3} "))
            .plain(fit(&team.name, name_width))
            .put(Tone::Strong, format!("{:>8}", summary::points(team.score)));
        page.plain(format!("{tests:>8}{driver:>8}{passed:>12}{valid:>7}"));
        if let Some(marks) = marks.filter(|marks| marks.adjustment != 0.0) {
            page.plain(format!("  {:+}: {}", marks.adjustment, text::clip(&marks.reason, 40)));
        }
        page.line(Tone::Warn, if team.needs_attention { "  needs attention" } else { "" });
    }
}

fn sharpest(page: &mut Page, report: &Report) {
    let mut cases: Vec<_> =
        report.cases.iter().filter_map(|case| Some((case.caught?, &case.id))).collect();
    cases.sort_by_key(|(caught, _)| std::cmp::Reverse(*caught));
    let fewest = cases.last().map_or(0, |(caught, _)| *caught);
    if report.teams.len() > 1 && cases.first().is_some_and(|(most, _)| *most > fewest) {
        page.gap();
        page.line(Tone::Strong, "Cases that caught the most drivers");
        cases
            .iter()
            .take(5)
            .filter(|(caught, _)| *caught > fewest)
            .for_each(|(caught, id)| page.line(Tone::Plain, format!("{caught:>3} {id}")));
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
        notes.iter().for_each(|note| page.line(Tone::Plain, format!("    {note}")));
    }
    page.gap();
    for (team, kept) in
        report.teams.iter().filter_map(|team| Some((team, team.hand_in.as_ref()?.kept.as_ref()?)))
    {
        page.line(Tone::Plain, format!("{} is kept in {kept}", team.name));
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
    for dispute in report.disputes() {
        page.put(Tone::Strong, format!("  {}", dispute.case))
            .line(Tone::Plain, format!(": {}", dispute.reason));
        dispute
            .result
            .iter()
            .for_each(|result| page.line(Tone::Dim, format!("    {}", result.message)));
    }
    page.line(
        Tone::Plain,
        format!(
            "  Settle each in testfest.toml: accept = [{0:?}] or reject = [{0:?}]",
            report.disputes()[0].case
        ),
    );
}
