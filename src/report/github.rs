//! GitHub Actions: annotations on the fixtures, and a job summary.

use super::conformance::Conformance;
use super::entries::{self, TestEntry, TestStatus};
use super::page::Page;
use super::{finding, summary, terminal};
use crate::outcome::{Conclusion, Finding, Report};

/// A step shows this many annotations of each severity.
const SHOWN: usize = 10;
const MESSAGE_LENGTH: usize = 3500;
/// A step's summary may take 1 MiB, and something else in the step may add to it.
pub const SUMMARY_LIMIT: usize = 900 * 1024;

/// Keeps the runner from obeying workflow commands in text that we echo.
pub fn inert(text: &str) -> String {
    // The standard library seeds its hashers from the system's randomness.
    let random = || std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
    let token = format!("{:016x}{:016x}", random(), random());
    format!("::stop-commands::{token}\n{text}::{token}::\n")
}

/// Like [`inert`], for text that a program may read: it gains no lines, and changes only where the
/// runner would see a command, in the current syntax or the old one.
pub fn inert_data(text: &str) -> String {
    let mut inert = String::new();
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with("::") {
            inert += &line.replacen(':', "\\u{3a}", 1);
        } else {
            inert += line;
        }
    }
    inert.replace("##[", "##\\u{5b}")
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(&text::printable(text)).replace(':', "%3A").replace(',', "%2C")
}

/// `in_repository` gives a typed path as seen from the repository's root.
pub fn annotations(report: &Report, in_repository: impl Fn(&str) -> String) -> String {
    let annotations = if report.grading.is_some() { of_teams(report) } else { of_files(report) };
    annotations.iter().map(|annotation| annotation.command(&in_repository)).collect()
}

fn of_files(report: &Report) -> Vec<Annotation<'_>> {
    let entries = entries::of(report);
    let errors = entries.iter().filter(|entry| entry.status == TestStatus::Failed).take(SHOWN);
    let warnings = report.findings.iter().filter(|found| !found.is_error()).take(SHOWN);
    errors.map(Annotation::error).chain(warnings.map(Annotation::warning)).collect()
}

/// None has a file, since the teams' files are not in the repository that grades them.
fn of_teams(report: &Report) -> Vec<Annotation<'_>> {
    let mut annotations = Vec::new();
    for team in report.teams.iter().filter(|team| team.needs_attention).take(SHOWN) {
        let title = format!("{} needs attention", team.name);
        annotations.push(Annotation::without_file("warning", title, &team.attention.join("; ")));
    }
    for dispute in report.disputes().iter().take(SHOWN) {
        let title = format!("{} is disputed", dispute.case);
        annotations.push(Annotation::without_file("notice", title, &dispute.reason));
    }
    annotations
}

struct Annotation<'a> {
    severity: &'static str,
    file: Option<&'a str>,
    line: Option<usize>,
    title: String,
    page: Page,
}

impl<'a> Annotation<'a> {
    fn error(entry: &TestEntry<'a>) -> Self {
        let (file, line) = match (entry.findings.first(), entry.result) {
            (Some(found), _) => (found.file.as_deref(), found.line),
            (None, Some(result)) if result.detail().line.is_some() => {
                (entry.output, result.detail().line)
            }
            _ => (entry.file, None),
        };
        let title = match entry.driver {
            Some(driver) => format!("{} with {driver}", entry.kind),
            None => entry.kind.clone(),
        };
        Self { severity: "error", file, line, title, page: entry.page() }
    }

    fn warning(found: &'a Finding) -> Self {
        Self {
            severity: "warning",
            file: found.file.as_deref(),
            line: found.line,
            title: found.kind.to_string(),
            page: Page::of(|page| finding::show(page, found)),
        }
    }

    fn without_file(severity: &'static str, title: String, message: &str) -> Self {
        let page = Page::of(|page| page.plain(message).end());
        Self { severity, file: None, line: None, title, page }
    }

    fn command(&self, in_repository: impl Fn(&str) -> String) -> String {
        let mut place = String::new();
        if let Some(file) = self.file {
            let file = escape_property(&in_repository(file));
            place = format!("file={file},line={},", self.line.unwrap_or(1));
        }
        let title = escape_property(&self.title);
        let message = escape_data(&text::clip(self.page.text().trim_end(), MESSAGE_LENGTH));
        format!("::{} {place}title={title}::{message}\n", self.severity)
    }
}

/// Markdown in which all of the users' text stands in code blocks, within `limit` bytes.
pub fn summary(report: &Report, limit: usize) -> String {
    let verdict = match report.conclusion() {
        Conclusion::Failed => "❌ failed",
        Conclusion::Graded => "finished",
        Conclusion::Passed | Conclusion::Listed => "✅ passed",
    };
    let headline = code_line(&text::printable(&summary::line(report)));
    let table = table(report);
    let mut markdown = format!("\n### testfest: {verdict}\n\n{headline}\n{table}#### Details\n\n");
    for line in terminal::page(report, Default::default()).text().lines().map(code_line) {
        if markdown.len() + line.len() + 100 > limit {
            markdown.push_str("\nThe rest is in the job's log.\n");
            break;
        }
        markdown.push_str(&line);
    }
    if markdown.len() > limit { String::new() } else { markdown }
}

/// The longest table that is shown, so that the details keep some room.
const TABLE_ROWS: usize = 300;

fn table(report: &Report) -> String {
    let Some(conformance) = Conformance::of(report) else { return String::new() };
    let mut rows = conformance.table(report);
    if rows.len() > TABLE_ROWS {
        rows.drain(1..rows.len() - 3);
    }
    let mut markdown = String::new();
    for (index, row) in rows.iter().enumerate() {
        let is_users = |column| index == 0 || column == 0;
        let cell = |(column, (_, text)): (usize, &(_, String))| {
            if is_users(column) { code_span(text) } else { text.clone() }
        };
        let cells: Vec<String> = row.iter().enumerate().map(cell).collect();
        markdown += &format!("| {} |\n", cells.join(" | "));
        if index == 0 {
            markdown += &format!("|---|{}\n", "--:|".repeat(row.len() - 1));
        }
    }
    markdown + "\n"
}

/// Its fence is longer than any run of backticks in it. In a table, a bar needs an escape even here.
fn code_span(text: &str) -> String {
    let text = text::clip(&text::printable(text), 200).replace('|', "\\|");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    format!("{fence} {text} {fence}")
}

/// An indented block, unlike a fenced one, cannot be closed from inside.
fn code_line(line: &str) -> String {
    format!("    {line}\n")
}
