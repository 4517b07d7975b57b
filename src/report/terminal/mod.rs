//! The report on the terminal. It ends with what matters most, since that stays on the screen.

mod fest;
pub(super) mod strength;

use super::page::{Page, Tone, fit, width};
use super::{failure, finding, summary};
use crate::outcome::{Command, FindingKind, Report, Team, Verdict};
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
    report
        .gates
        .failed
        .iter()
        .for_each(|gate| page.put(Tone::Bad, "error: ").line(Tone::Plain, gate));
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
        page.put(Tone::Dim, fit(&case.team, team_width + 2))
            .plain(case.input.as_ref().unwrap_or(&case.id))
            .plain("  ");
        match (&case.input, &case.output) {
            (None, _) => page.line(Tone::Warn, "(no input)"),
            (_, None) => page.line(Tone::Warn, "(no output)"),
            (_, Some(output)) => {
                page.line(Tone::Dim, output.rsplit('/').next().unwrap_or_default())
            }
        }
    }
}

fn run(page: &mut Page, report: &Report, verbose: bool) {
    let known = if verbose { Default::default() } else { report.known_failures() };
    let errors = report.errors_by_case();
    let groups =
        failure::grouped(report.results.iter().filter(|result| !known.contains(&*result.case)));
    for (index, group) in groups.iter().enumerate() {
        let first = group[0];
        if index >= IN_FULL && !verbose {
            page.put(Tone::Bad, "FAIL")
                .plain(format!("  {}  {}  ", first.case, first.verdict))
                .line(Tone::Dim, text::clip(&first.message, 80));
            failure::others(page, group, 2);
            continue;
        }
        match errors.get(&*first.case).filter(|_| first.verdict == Verdict::BadFixture) {
            Some(errors) => {
                page.put(Tone::Bad, "FAIL")
                    .plain("  ")
                    .put(Tone::Strong, &first.case)
                    .plain("  ")
                    .line(Tone::Warn, "bad-fixture");
                errors
                    .iter()
                    .take(if verbose { usize::MAX } else { 1 })
                    .for_each(|error| finding::show(page, error));
            }
            None => {
                failure::in_full(page, first);
            }
        }
        failure::others(page, group, if verbose { usize::MAX } else { 3 });
        page.gap();
    }
    if groups.len() > IN_FULL && !verbose {
        page.line(Tone::Dim, "--verbose shows every failure in full");
    }
    let skipped = |kind| report.oracle.is_some() && (verbose || kind == FindingKind::OracleFailed);
    for error in
        report.findings.iter().filter(|finding| finding.case.is_none() || skipped(finding.kind))
    {
        page.gap();
        finding::show(page, error);
    }
    if report.teams.len() > 1 {
        tally(page, "passed, by the team that wrote the case", &report.teams, |team| {
            (team.passed, team.total)
        });
    }
}

fn verify(page: &mut Page, report: &Report) {
    let known = report.known_failures();
    let (errors, warnings): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|finding| finding.is_error());
    for found in warnings
        .into_iter()
        .chain(errors)
        .filter(|found| !found.case.as_deref().is_some_and(|case| known.contains(case)))
    {
        finding::show(page, found);
        page.gap();
    }
    strength::show(page, &report.strength);
    tally(page, "valid cases", &report.teams, |team| (team.valid_cases, team.cases));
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
