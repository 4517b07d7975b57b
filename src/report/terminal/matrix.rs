//! A fest's failures as a grid: a row for each driver, a column for each author.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use crate::outcome::{CaseInfo, Report, Standing};
use crate::report::page::{Page, Tone, fit, width};

/// A wider grid is drawn in several blocks.
const BLOCK_WIDTH: usize = 60;

/// How one driver did on one author's cases.
#[derive(Clone, Copy, Default)]
struct FailureCount {
    failed: usize,
    total: usize,
}

impl FailureCount {
    fn symbol(self) -> (Tone, String) {
        match self.failed {
            _ if self.total == 0 => (Tone::Plain, " ".into()),
            0 => (Tone::Good, "·".into()),
            failed if failed == self.total => (Tone::Bad, "#".into()),
            10.. => (Tone::Warn, "+".into()),
            failed => (Tone::Warn, failed.to_string()),
        }
    }
}

pub fn show(page: &mut Page, report: &Report, name_width: usize) {
    if report.results.is_empty() {
        return;
    }
    let authors = authors(report);
    let rows = count_failures(report, &authors);
    page.line(Tone::Strong, "Failed cases: a row for each driver, a column for each author");
    page.line(Tone::Dim, "· none   1-9 that many   + ten or more   # all");
    for start in (0..authors.len()).step_by(BLOCK_WIDTH) {
        let block = start..authors.len().min(start + BLOCK_WIDTH);
        column_numbers(page, &block, authors.len(), name_width + 4);
        for (number, team) in (1..).zip(&report.teams) {
            page.put(Tone::Dim, format!("{number:>3} ")).plain(fit(&team.name, name_width));
            for column in block.clone() {
                let count = rows.get(&*team.name).map(|row| row[column]).unwrap_or_default();
                let (tone, symbol) = count.symbol();
                page.plain(gap_before(column, authors.len())).put(tone, symbol);
            }
            page.end();
        }
    }
    name_other_authors(page, &authors, report.teams.len());
}

fn counted_cases(report: &Report) -> impl Iterator<Item = &CaseInfo> {
    report.cases.iter().filter(|case| case.standing == Some(Standing::Counted))
}

/// The teams, and then the authors who have no driver.
fn authors(report: &Report) -> Vec<&str> {
    let mut authors: Vec<&str> = report.teams.iter().map(|team| &*team.name).collect();
    let others: BTreeSet<_> = counted_cases(report)
        .filter(|case| !authors.contains(&&*case.team))
        .map(|case| (text::natural_key(&case.team), &*case.team))
        .collect();
    authors.extend(others.into_iter().map(|(_, author)| author));
    authors
}

/// Each driver's row, by its name.
fn count_failures<'a>(report: &'a Report, authors: &[&str]) -> HashMap<&'a str, Vec<FailureCount>> {
    let author_columns: HashMap<&str, usize> = authors.iter().copied().zip(0..).collect();
    let case_columns: HashMap<&str, usize> =
        counted_cases(report).map(|case| (&*case.id, author_columns[&*case.team])).collect();
    let empty_row = || vec![FailureCount::default(); authors.len()];
    let mut rows = HashMap::new();
    for results in report.rows() {
        let row = rows.entry(&*results[0].driver).or_insert_with(empty_row);
        for result in results {
            let Some(&column) = case_columns.get(&*result.case) else { continue };
            row[column].failed += usize::from(!result.passed());
            row[column].total += 1;
        }
    }
    rows
}

/// A few columns stand apart, and many stand in groups of five.
fn gap_before(column: usize, columns: usize) -> &'static str {
    match columns {
        ..=20 => "  ",
        _ if column.is_multiple_of(5) => " ",
        _ => "",
    }
}

/// Numbers are written downwards, so that a column is one character wide.
fn column_numbers(page: &mut Page, block: &Range<usize>, columns: usize, indent: usize) {
    let digits = columns.to_string().len();
    for place in 0..digits {
        let mut line = " ".repeat(indent);
        for column in block.clone() {
            let number = format!("{:>digits$}", column + 1);
            line += gap_before(column, columns);
            line += &number[place..=place];
        }
        page.line(Tone::Dim, line);
    }
}

/// A team's row names its column. The other columns need a key.
fn name_other_authors(page: &mut Page, authors: &[&str], teams: usize) {
    let others = (1..).zip(authors).skip(teams);
    let labels: Vec<String> = others.map(|(number, author)| format!("{number} {author}")).collect();
    let label_width = labels.iter().map(|label| width(label)).max().unwrap_or(0);
    let per_line = (super::COLUMNS / (label_width + 2)).max(1);
    for row in labels.chunks(per_line) {
        page.line(Tone::Dim, format!("    {}", row.join("  ")));
    }
}
