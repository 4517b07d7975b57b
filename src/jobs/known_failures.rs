//! The list of cases that are expected to fail: one id or glob a line, and `#` comments.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};

use crate::outcome::Report;
use crate::paths;
use crate::suite::{self, Suite};
use crate::text;

pub struct KnownFailures {
    pub path: PathBuf,
    /// The current directory, as seen from where the list's ids start.
    here: PathBuf,
    lines: Vec<KnownFailureLine>,
    listed: HashSet<String>,
}

struct KnownFailureLine {
    text: String,
    /// What is left of the line without its comment.
    entry: String,
    /// The cases that it matches, as the list names them.
    cases: Vec<String>,
}

fn glob(entry: &str) -> Option<GlobMatcher> {
    if !entry.contains(['*', '?', '[', '{', '\\']) {
        return None;
    }
    Some(GlobBuilder::new(entry).backslash_escape(true).build().ok()?.compile_matcher())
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

fn matching(entry: &str, names: &BTreeSet<String>) -> Vec<String> {
    if names.contains(entry) {
        return vec![entry.to_owned()];
    }
    let Some(glob) = glob(entry) else { return Vec::new() };
    names.iter().filter(|name| glob.is_match(name)).cloned().collect()
}

/// A `#` starts a comment at the start of a line, or after white space.
fn without_comment(line: &str) -> &str {
    for (at, _) in line.match_indices('#') {
        let before = &line[..at];
        if before.is_empty() || before.ends_with(char::is_whitespace) {
            return before;
        }
    }
    line
}

/// The folder that holds all that an entry can match.
fn fixed_folder(entry: &str) -> Option<&str> {
    let before_wildcard = entry.split(['*', '?', '[', '{']).next()?;
    let (folder, _) = before_wildcard.rsplit_once('/')?;
    Some(folder)
}

impl KnownFailures {
    /// The list's ids start at `base`. A list that is about to be rewritten need not exist.
    pub fn read(path: &Path, base: &Path, suite: &Suite, may_be_absent: bool) -> Result<Self> {
        let source = if may_be_absent && !path.exists() {
            String::new()
        } else {
            text::read_file(path).with_context(|| {
                format!("cannot read the known failures in {}", text::of_name(path))
            })?
        };
        let here = paths::relative(&std::env::current_dir()?, &base.canonicalize()?);
        let mut list =
            Self { path: path.to_owned(), here, lines: Vec::new(), listed: HashSet::new() };
        let in_suite = list.names(suite);
        let mut in_other_folders = HashMap::new();
        for text in source.lines().flat_map(|line| line.split('\r')) {
            let entry = without_comment(text).trim().trim_start_matches("./");
            let mut cases = matching(entry, &in_suite);
            // One list may serve several suites, so an entry for a folder that was not run stays.
            if cases.is_empty()
                && let Some(folder) = fixed_folder(entry)
            {
                let names = in_other_folders
                    .entry(folder)
                    .or_insert_with(|| list.names_in(base.join(folder)));
                cases = matching(entry, names);
            }
            list.listed.extend(cases.iter().cloned());
            list.lines.push(KnownFailureLine {
                text: text.to_owned(),
                entry: entry.to_owned(),
                cases,
            });
        }
        Ok(list)
    }

    /// What the list calls a case.
    fn name(&self, id: &str) -> String {
        text::of_name(&paths::resolve_dots(&self.here.join(id))).into()
    }

    fn names(&self, suite: &Suite) -> BTreeSet<String> {
        suite.cases.iter().chain(&suite.bystanders).map(|case| self.name(&case.id)).collect()
    }

    fn names_in(&self, folder: PathBuf) -> BTreeSet<String> {
        self.names(&suite::discover(&[folder]).unwrap_or_default())
    }

    pub fn lists(&self, id: &str) -> bool {
        self.listed.contains(&self.name(id))
    }

    pub fn entries(&self) -> Vec<&str> {
        self.lines.iter().map(|line| &*line.entry).filter(|entry| !entry.is_empty()).collect()
    }

    /// Excuses the listed failures, and fails the run for each entry that no longer holds.
    pub fn apply(&self, report: &mut Report) {
        let file = text::of_name(&self.path);
        let mut complaints = Vec::new();
        for (number, KnownFailureLine { entry, cases, .. }) in (1..).zip(&self.lines) {
            if !entry.is_empty() && cases.is_empty() {
                complaints.push(format!(
                    "{file}:{number}: {entry} matches no case in the suite; remove or correct it"
                ));
            }
        }
        for id in report.passing_cases() {
            if self.lists(id) {
                complaints.push(format!(
                    "{id} passes, but {file} lists it as a known failure; remove it there"
                ));
            }
        }
        report.gates.failed.extend(complaints);
        for case in &mut report.cases {
            case.known_failure = self.lists(&case.id);
        }
    }

    /// The list as it should be after this run. Comments stay, as do entries that still hold and
    /// cases that were not run.
    pub fn updated(&self, report: &Report) -> String {
        let passing: HashSet<String> =
            report.passing_cases().into_iter().map(|id| self.name(id)).collect();
        let mut lines = Vec::new();
        let mut covered: HashSet<&String> = HashSet::new();
        for line in &self.lines {
            let kept: Vec<&String> =
                line.cases.iter().filter(|name| !passing.contains(*name)).collect();
            let still_holds = !kept.is_empty() && kept.len() == line.cases.len();
            if line.entry.is_empty() || still_holds {
                lines.push(line.text.clone());
            } else {
                // A glob that now matches too much gives way to its cases, which inherit its comment.
                let comment = line.text.split_once(&line.entry).map_or("", |(_, comment)| comment);
                for name in &kept {
                    if !covered.contains(name) {
                        lines.push(entry_for(name) + comment);
                    }
                }
            }
            covered.extend(kept);
        }
        let failing = report.failing_cases();
        for case in report.cases.iter().filter(|case| failing.contains(&*case.id)) {
            let name = self.name(&case.id);
            if !covered.contains(&name) {
                lines.push(entry_for(&name));
            }
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }
}
