//! GitHub Actions: annotations on the fixtures, and a job summary.

use super::entries::{self, Entry, Status};
use super::page::Page;
use super::{finding, summary, terminal};
use crate::outcome::{Finding, Report};
use crate::text;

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

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&text::printable(text)).replace(':', "%3A").replace(',', "%2C")
}

/// `in_repository` gives a typed path as seen from the repository's root.
pub fn annotations(report: &Report, in_repository: impl Fn(&str) -> String) -> String {
    let command =
        |severity: &str, file: Option<&str>, line: Option<usize>, title: &str, page: Page| {
            let place = file.map(|file| {
                format!("file={},line={},", property(&in_repository(file)), line.unwrap_or(1))
            });
            format!(
                "::{severity} {}title={}::{}\n",
                place.unwrap_or_default(),
                property(title),
                data(&text::clip(page.text().trim_end(), MESSAGE_LENGTH))
            )
        };
    let error = |entry: &Entry| {
        let (file, line) = match (entry.findings.first(), entry.result) {
            (Some(found), _) => (found.file.as_deref(), found.line),
            (None, Some(result)) if result.detail().line.is_some() => {
                (entry.output, result.detail().line)
            }
            _ => (entry.file, None),
        };
        command("error", file, line, &entry.kind, entry.page())
    };
    let warning = |found: &Finding| {
        command(
            "warning",
            found.file.as_deref(),
            found.line,
            &found.kind.to_string(),
            Page::of(|page| finding::show(page, found)),
        )
    };
    if report.grading.is_some() {
        return String::new();
    }
    let entries = entries::of(report);
    let errors =
        entries.iter().filter(|entry| entry.status == Status::Failed).take(SHOWN).map(error);
    errors
        .chain(report.findings.iter().filter(|found| !found.is_error()).take(SHOWN).map(warning))
        .collect()
}

/// Markdown in which all of the users' text stands in code blocks, within `limit` bytes.
pub fn summary(report: &Report, limit: usize) -> String {
    // An indented block, unlike a fenced one, cannot be closed from inside.
    let block = |text: &str| text.lines().map(|line| format!("    {line}\n")).collect::<String>();
    let verdict = if report.is_success() && report.complete { "✅ passed" } else { "❌ failed" };
    let verdict = if report.grading.is_some() && report.complete { "finished" } else { verdict };
    let mut markdown = format!(
        "\n### testfest: {verdict}\n\n{}\n#### Details\n\n",
        block(&text::printable(&summary::line(report)))
    );
    for line in terminal::page(report, false).text().lines().map(|line| format!("    {line}\n")) {
        if markdown.len() + line.len() + 100 > limit {
            markdown.push_str("\nThe rest is in the job's log.\n");
            break;
        }
        markdown.push_str(&line);
    }
    if markdown.len() > limit { String::new() } else { markdown }
}
