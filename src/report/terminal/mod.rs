//! The report on the terminal. It ends with what matters most, since that stays on the screen.

mod failures;
mod fest;
mod matrix;
mod side_by_side;
pub(super) mod strength;

pub use failures::FailurePrinter;

use super::conformance::Conformance;
use super::page::{Page, Tone, fit, width};
use super::{changes, finding, summary};
use crate::outcome::{Command, Conclusion, FindingKind, Grouping, Report, Team};

/// Without `--verbose`, further failures get one line each.
const IN_FULL: usize = 25;
const COLUMNS: usize = 100;

/// Without the failures that this printer has shown already.
pub fn page(report: &Report, printer: FailurePrinter) -> Page {
    let verbose = printer.verbose;
    let mut page = Page::default();
    match report.command {
        Command::List => list(&mut page, report),
        Command::Run => run(&mut page, report, verbose, printer),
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
    let tone = match report.conclusion() {
        Conclusion::Failed => Tone::Bad,
        Conclusion::Passed => Tone::Good,
        Conclusion::Graded | Conclusion::Listed => Tone::Strong,
    };
    page.line(tone, summary::line(report));
    page
}

fn list(page: &mut Page, report: &Report) {
    let team_width = report.teams.iter().map(|team| width(&team.name)).max().unwrap_or(0);
    for case in &report.cases {
        // A case's id starts with its file.
        if report.grouping != Grouping::File {
            page.put(Tone::Dim, fit(&case.team, team_width + 2));
        }
        let name =
            if case.shares_file { &case.id } else { case.input.as_ref().unwrap_or(&case.id) };
        page.plain(name).plain("  ");
        match (&case.input, &case.output) {
            (None, _) => page.line(Tone::Warn, "(no input)"),
            _ if case.must_reject => page.line(Tone::Dim, "(must be rejected)"),
            _ if case.shares_file => page.end(),
            (_, None) => page.line(Tone::Warn, "(no output)"),
            (_, Some(output)) => {
                page.line(Tone::Dim, output.rsplit('/').next().unwrap_or_default())
            }
        }
    }
}

fn run(page: &mut Page, report: &Report, verbose: bool, printer: FailurePrinter) {
    printer.finish(page, report);
    for found in &report.findings {
        // With an oracle, a case that has a finding was skipped, so no failure tells of it.
        let explains_skip =
            report.oracle.is_some() && (verbose || found.kind == FindingKind::OracleFailed);
        let is_validators = report.validator.is_some()
            && matches!(found.kind, FindingKind::InvalidInput | FindingKind::OracleFailed);
        if found.case.is_none() || explains_skip || is_validators {
            page.gap();
            finding::show(page, found);
        }
    }
    if let Some(conformance) = Conformance::of(report) {
        side_by_side::show(page, report, &conformance, verbose);
    } else if report.has_groups() {
        let title = match report.grouping {
            Grouping::Team => "passed, by the team that wrote the case".into(),
            grouping => format!("passed, by {grouping}"),
        };
        tally(page, &title, &report.teams, |team| (team.passed, team.total));
    }
    changes::show(page, report, verbose);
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
