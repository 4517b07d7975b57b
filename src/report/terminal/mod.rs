//! The report on the terminal. It ends with what matters most, since that stays on the screen.

mod fest;
mod matrix;
mod side_by_side;
pub(super) mod strength;

use std::collections::HashSet;

use super::page::{Page, Tone, fit, width};
use super::{changes, failure, finding, summary};
use crate::outcome::{
    CaseResult, Command, Finding, FindingKind, Grouping, Report, Team, Verdict, start_failure,
};
use crate::text;

/// Without `--verbose`, further failures get one line each.
const IN_FULL: usize = 25;
const COLUMNS: usize = 100;

pub fn page(report: &Report, verbose: bool) -> Page {
    let mut page = Page::default();
    match report.command {
        Command::List => list(&mut page, report),
        Command::Run => run(&mut page, report, verbose),
        Command::Verify => verify(&mut page, report),
        Command::Fest => fest::show(&mut page, report, verbose),
    }
    page.gap();
    page.warnings(&report.notices);
    for gate in &report.gates.failed {
        page.put(Tone::Bad, "error: ").line(Tone::Plain, gate);
    }
    if let Some(hint) = &report.hint {
        page.line(Tone::Dim, format!("hint: {hint}"));
    }
    let tone = match report.command {
        _ if !report.complete || !report.is_success() => Tone::Bad,
        Command::List | Command::Fest => Tone::Strong,
        Command::Run | Command::Verify => Tone::Good,
    };
    page.line(tone, summary::line(report));
    page
}

fn list(page: &mut Page, report: &Report) {
    let team_width = report.teams.iter().map(|team| width(&team.name)).max().unwrap_or(0);
    for case in &report.cases {
        // The id of a case in a table starts with its file.
        if report.grouping != Grouping::File {
            page.put(Tone::Dim, fit(&case.team, team_width + 2));
        }
        let name = if case.in_table { &case.id } else { case.input.as_ref().unwrap_or(&case.id) };
        page.plain(name).plain("  ");
        match (&case.input, &case.output) {
            (None, _) => page.line(Tone::Warn, "(no input)"),
            _ if case.must_reject => page.line(Tone::Dim, "(must be rejected)"),
            _ if case.in_table => page.end(),
            (_, None) => page.line(Tone::Warn, "(no output)"),
            (_, Some(output)) => {
                page.line(Tone::Dim, output.rsplit('/').next().unwrap_or_default())
            }
        }
    }
}

fn run(page: &mut Page, report: &Report, verbose: bool) {
    failures(page, report, verbose);
    for found in &report.findings {
        // With an oracle, a case that has a finding was skipped, so no failure tells of it.
        let explains_skip =
            report.oracle.is_some() && (verbose || found.kind == FindingKind::OracleFailed);
        if found.case.is_none() || explains_skip {
            page.gap();
            finding::show(page, found);
        }
    }
    if report.is_matrix() {
        side_by_side::show(page, report, verbose);
    } else if report.teams.len() > 1 && !report.has_a_folder_for_each_case() {
        let title = match report.grouping {
            Grouping::Team => "passed, by the team that wrote the case".into(),
            grouping => format!("passed, by {grouping}"),
        };
        tally(page, &title, &report.teams, |team| (team.passed, team.total));
    }
    changes::show(page, report, verbose);
}

fn failures(page: &mut Page, report: &Report, verbose: bool) {
    let excuse = report.excuses();
    let errors = report.errors_by_case();
    // A driver that never started has its one message among the gates.
    let started = report.rows().filter(|row| start_failure(row).is_none()).flatten();
    let results = started.filter(|result| verbose || excuse(result).is_none());
    let regressions = report.changes.iter().flat_map(|changes| &changes.regressions);
    let regressions: HashSet<_> =
        regressions.map(|change| (&change.driver, &change.case)).collect();
    let mut results: Vec<&CaseResult> = results.filter(|result| !result.passed()).collect();
    results.sort_by_key(|result| !regressions.contains(&(&result.driver, &result.case)));
    let groups = failure::grouped(results);
    for (index, group) in groups.iter().enumerate() {
        let first = group[0];
        if index >= IN_FULL && !verbose {
            failure_in_brief(page, first, report.is_matrix());
            failure::others(page, group, 2);
            continue;
        }
        if first.verdict == Verdict::BadFixture
            && let Some(errors) = errors.get(&*first.case)
        {
            bad_fixture(page, &first.case, if verbose { errors } else { &errors[..1] });
        } else {
            failure::in_full(page, first, report.is_matrix());
        }
        failure::others(page, group, if verbose { usize::MAX } else { 3 });
        page.gap();
    }
    if groups.len() > IN_FULL && !verbose {
        page.line(Tone::Dim, "--verbose shows every failure in full");
    }
}

fn failure_in_brief(page: &mut Page, result: &CaseResult, names_driver: bool) {
    failure::heading(page, result, names_driver);
    page.line(Tone::Dim, text::clip(&result.message, 80));
}

fn bad_fixture(page: &mut Page, case: &str, errors: &[&Finding]) {
    page.put(Tone::Bad, "FAIL").plain("  ").put(Tone::Strong, case);
    page.plain("  ").line(Tone::Warn, "bad-fixture");
    for error in errors {
        finding::show(page, error);
    }
}

fn verify(page: &mut Page, report: &Report) {
    let known = report.known_failures();
    let (errors, warnings): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|finding| finding.is_error());
    for found in warnings.into_iter().chain(errors) {
        let is_known = found.case.as_deref().is_some_and(|case| known.contains(case));
        if !is_known {
            finding::show(page, found);
            page.gap();
        }
    }
    strength::show(page, &report.strength);
    if !report.has_a_folder_for_each_case() {
        tally(page, "valid cases", &report.teams, |team| (team.valid_cases, team.cases));
    }
}

/// Each team's share, as many to a line as fit.
fn tally(page: &mut Page, title: &str, teams: &[Team], share: impl Fn(&Team) -> (usize, usize)) {
    page.gap();
    page.line(Tone::Dim, title);
    let name_width = teams.iter().map(|team| width(&team.name)).max().unwrap_or(0).min(60);
    let digits = teams.iter().map(|team| share(team).1.to_string().len()).max().unwrap_or(0);
    for row in teams.chunks((COLUMNS / (name_width + 2 * digits + 8)).max(1)) {
        for team in row {
            let (part, whole) = share(team);
            let (tone, mark) = if part == whole { (Tone::Good, ' ') } else { (Tone::Bad, '!') };
            page.plain(format!("  {} ", fit(&team.name, name_width)))
                .put(tone, format!("{part:>digits$}/{whole}"));
            page.plain(format!(" {mark:0$}", digits + 2 - whole.to_string().len()));
        }
        page.end();
    }
}
