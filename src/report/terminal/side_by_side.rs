//! Several drivers on the terminal: where they differ, and their pass rates.

use crate::outcome::Report;
use crate::report::conformance::{CaseVerdicts, Conformance};
use crate::report::page::{Page, Tone, fit, width};

/// Without `--verbose`, further cases are only counted.
const LISTED: usize = 15;
const WIDEST_LABEL: usize = 44;
const WIDEST_CELL: usize = 24;

pub fn show(page: &mut Page, report: &Report, conformance: &Conformance, verbose: bool) {
    cases(page, report, "The drivers differ on", &conformance.differing, verbose);
    cases(page, report, "Every driver fails", &conformance.failed_by_all, verbose);
    table(page, &conformance.table(report));
}

fn cases(page: &mut Page, report: &Report, lead: &str, cases: &[CaseVerdicts], verbose: bool) {
    if cases.is_empty() {
        return;
    }
    page.gap();
    page.line(Tone::Strong, format!("{lead} {}", text::count(cases.len(), "case")));
    let shown = if verbose { cases.len() } else { cases.len().min(LISTED) };
    for case in &cases[..shown] {
        let failures: Vec<String> = case.failures().collect();
        page.plain(format!("  {}  ", report.cases[case.index].id))
            .line(Tone::Bad, failures.join(", "));
    }
    if shown < cases.len() {
        page.line(Tone::Dim, format!("  and {} more, which --verbose lists", cases.len() - shown));
    }
}

/// Drivers that do not fit on one line go in a further block.
fn table(page: &mut Page, rows: &[Vec<(Tone, String)>]) {
    let widest = |column: usize| rows.iter().map(|row| width(&row[column].1)).max().unwrap_or(0);
    let label_width = widest(0).min(WIDEST_LABEL);
    let columns: Vec<usize> = (1..rows[0].len()).collect();
    let cell_width =
        columns.iter().map(|&column| widest(column)).max().unwrap_or(0).min(WIDEST_CELL);
    for block in columns.chunks((super::COLUMNS - label_width) / (cell_width + 2)) {
        page.gap();
        for row in rows {
            page.put(row[0].0, fit(&row[0].1, label_width));
            for (tone, cell) in block.iter().map(|&column| &row[column]) {
                let padding = " ".repeat(2 + cell_width.saturating_sub(width(cell)));
                page.plain(padding).put(*tone, fit(cell, width(cell).min(cell_width)));
            }
            page.end();
        }
    }
}
