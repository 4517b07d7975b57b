//! The list of cases that are expected to fail: one id or glob a line, and `#` comments.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};

use crate::outcome::{Command, Report};
use crate::suite::Suite;
use crate::text;

pub struct KnownFailures {
    pub path: PathBuf,
    lines: Vec<Line>,
    listed: HashSet<String>,
}

struct Line {
    text: String,
    /// What is left of the line without its comment.
    entry: String,
    /// The ids in the whole suite that it matches.
    cases: Vec<String>,
}

fn glob(entry: &str) -> Option<GlobMatcher> {
    let is_plain = !entry.contains(['*', '?', '[', '{', '\\']);
    GlobBuilder::new(entry)
        .backslash_escape(true)
        .build()
        .ok()
        .filter(|_| !is_plain)
        .map(|glob| glob.compile_matcher())
}

/// An entry that matches this id alone, whatever characters it holds.
fn entry_for(id: &str) -> String {
    let escape = |(index, c): (usize, char)| match c {
        '#' | '*' | '?' | '[' | ']' | '{' | '}' | '\\' => format!("\\{c}"),
        ' ' if index == 0 || index + 1 == id.len() => "[ ]".into(),
        '\n' | '\r' => "?".into(),
        _ => c.to_string(),
    };
    id.char_indices().map(escape).collect()
}

impl KnownFailures {
    /// A list that is about to be rewritten need not exist.
    pub fn read(path: &Path, suite: &Suite, may_be_absent: bool) -> Result<Self> {
        let text = match may_be_absent && !path.exists() {
            true => String::new(),
            false => text::read_file(path).with_context(|| {
                format!("cannot read the known failures in {}", text::of_name(path))
            })?,
        };
        let ids: Vec<&str> =
            suite.cases.iter().chain(&suite.bystanders).map(|case| &*case.id).collect();
        let known: HashSet<&str> = ids.iter().copied().collect();
        let line = |text: &str| {
            let comment = text
                .match_indices('#')
                .find(|(at, _)| *at == 0 || text[..*at].ends_with(char::is_whitespace));
            let entry =
                text[..comment.map_or(text.len(), |(at, _)| at)].trim().trim_start_matches("./");
            let cases = match glob(entry) {
                _ if known.contains(entry) => vec![entry.to_owned()],
                Some(glob) => {
                    ids.iter().filter(|id| glob.is_match(id)).map(|&id| id.to_owned()).collect()
                }
                None => Vec::new(),
            };
            Line { text: text.to_owned(), entry: entry.to_owned(), cases }
        };
        let lines: Vec<Line> = text.lines().flat_map(|line| line.split('\r')).map(line).collect();
        Ok(Self {
            path: path.to_owned(),
            listed: lines.iter().flat_map(|line| line.cases.clone()).collect(),
            lines,
        })
    }

    pub fn lists(&self, id: &str) -> bool {
        self.listed.contains(id)
    }

    pub fn entries(&self) -> Vec<&str> {
        self.lines.iter().map(|line| &*line.entry).filter(|entry| !entry.is_empty()).collect()
    }

    /// Excuses the listed failures, and fails the run for each entry that no longer holds.
    pub fn apply(&self, report: &mut Report) {
        let file = text::of_name(&self.path);
        let stale = self
            .lines
            .iter()
            .enumerate()
            .filter(|(_, line)| !line.entry.is_empty() && line.cases.is_empty());
        let mut gates: Vec<String> = stale
            .map(|(index, line)| {
                format!(
                    "{file}:{}: {} matches no case in the suite; remove or correct it",
                    index + 1,
                    line.entry
                )
            })
            .collect();
        let mended = passing(report).into_iter().filter(|id| self.lists(id));
        gates.extend(mended.map(|id| {
            format!("{id} passes, but {file} lists it as a known failure; remove it there")
        }));
        report.failed_gates.extend(gates);
        report.cases.iter_mut().for_each(|case| case.known_failure = self.lists(&case.id));
    }

    /// The list as it should be after this run. Comments stay, as do entries that still hold and
    /// cases that were not run.
    pub fn updated(&self, report: &Report) -> String {
        let passing: HashSet<&str> = passing(report).into_iter().collect();
        let (mut lines, mut covered) = (Vec::new(), HashSet::new());
        for line in &self.lines {
            let still: Vec<&str> =
                line.cases.iter().map(|id| &**id).filter(|id| !passing.contains(id)).collect();
            if line.entry.is_empty() || (!still.is_empty() && still.len() == line.cases.len()) {
                lines.push(line.text.clone());
            } else {
                // A glob that now matches too much gives way to its cases, which inherit its comment.
                let comment = line.text.split_once(&line.entry).map_or("", |(_, comment)| comment);
                lines.extend(
                    still
                        .iter()
                        .filter(|id| !covered.contains(*id))
                        .map(|id| entry_for(id) + comment),
                );
            }
            covered.extend(still);
        }
        let failing = report.failing_cases();
        let new = report
            .cases
            .iter()
            .map(|case| &*case.id)
            .filter(|id| failing.contains(id) && !covered.contains(id));
        lines.into_iter().chain(new.map(entry_for)).map(|line| line + "\n").collect()
    }
}

fn passing(report: &Report) -> Vec<&str> {
    if report.command == Command::Run {
        return report
            .results
            .iter()
            .filter(|result| result.passed())
            .map(|result| &*result.case)
            .collect();
    }
    let failing = report.failing_cases();
    report.cases.iter().map(|case| &*case.id).filter(|id| !failing.contains(id)).collect()
}
