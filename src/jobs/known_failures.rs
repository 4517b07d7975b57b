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
    lines: Vec<Line>,
    listed: HashSet<String>,
}

struct Line {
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

impl KnownFailures {
    /// The list's ids start at `base`. A list that is about to be rewritten need not exist.
    pub fn read(path: &Path, base: &Path, suite: &Suite, may_be_absent: bool) -> Result<Self> {
        let text = match may_be_absent && !path.exists() {
            true => String::new(),
            false => text::read_file(path).with_context(|| {
                format!("cannot read the known failures in {}", text::of_name(path))
            })?,
        };
        let here = paths::relative(&std::env::current_dir()?, &base.canonicalize()?);
        let mut list =
            Self { path: path.to_owned(), here, lines: Vec::new(), listed: HashSet::new() };
        let names = |suite: &Suite| {
            suite.cases.iter().chain(&suite.bystanders).map(|case| list.name(&case.id)).collect()
        };
        let (in_suite, mut elsewhere): (BTreeSet<String>, _) = (names(suite), HashMap::new());
        let line = |text: &str| {
            let comment = text
                .match_indices('#')
                .find(|(at, _)| *at == 0 || text[..*at].ends_with(char::is_whitespace));
            let entry =
                text[..comment.map_or(text.len(), |(at, _)| at)].trim().trim_start_matches("./");
            let mut cases = matching(entry, &in_suite);
            // One list may serve several suites, so an entry for a folder that was not run stays.
            let folder =
                entry.split(['*', '?', '[', '{']).next().and_then(|start| start.rsplit_once('/'));
            if let Some((folder, _)) = folder.filter(|_| cases.is_empty()) {
                let found = || {
                    suite::discover(&[base.join(folder)])
                        .map(|suite| names(&suite))
                        .unwrap_or_default()
                };
                cases = matching(entry, elsewhere.entry(folder.to_owned()).or_insert_with(found));
            }
            Line { text: text.to_owned(), entry: entry.to_owned(), cases }
        };
        list.lines = text.lines().flat_map(|line| line.split('\r')).map(line).collect();
        list.listed = list.lines.iter().flat_map(|line| line.cases.clone()).collect();
        Ok(list)
    }

    /// What the list calls a case.
    fn name(&self, id: &str) -> String {
        text::of_name(&paths::resolve_dots(&self.here.join(id))).into()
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
        let mended = report.passing_cases().into_iter().filter(|id| self.lists(id));
        gates.extend(mended.map(|id| {
            format!("{id} passes, but {file} lists it as a known failure; remove it there")
        }));
        report.gates.failed.extend(gates);
        report.cases.iter_mut().for_each(|case| case.known_failure = self.lists(&case.id));
    }

    /// The list as it should be after this run. Comments stay, as do entries that still hold and
    /// cases that were not run.
    pub fn updated(&self, report: &Report) -> String {
        let passing: HashSet<String> =
            report.passing_cases().into_iter().map(|id| self.name(id)).collect();
        let (mut lines, mut covered) = (Vec::new(), HashSet::new());
        for line in &self.lines {
            let still: Vec<&str> =
                line.cases.iter().map(|id| &**id).filter(|id| !passing.contains(*id)).collect();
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
            .filter(|id| failing.contains(id))
            .map(|id| self.name(id));
        let new = new.filter(|name| !covered.contains(&**name));
        lines.into_iter().chain(new.map(|name| entry_for(&name))).map(|line| line + "\n").collect()
    }
}
