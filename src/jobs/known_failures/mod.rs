//! The list of cases that are expected to fail: one id or glob a line, and `#` comments.

mod entry;
mod searched;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use searched::{Coverage, SearchedPlaces};

use crate::outcome::Report;
use crate::suite::Suite;
use crate::suite::ids::{IdBase, id_prefix};
use crate::text;

pub struct KnownFailures {
    pub path: PathBuf,
    base: IdBase,
    lines: Vec<KnownFailureLine>,
    listed: HashSet<String>,
}

struct KnownFailureLine {
    text: String,
    /// What is left of the line without its comment.
    entry: String,
    /// The cases that it matches, as the list names them.
    cases: Vec<String>,
    coverage: Coverage,
}

/// The list as it should be after a run.
pub struct UpdatedList {
    pub text: String,
    /// One for each entry that was removed, or kept although a case of it passes.
    pub notices: Vec<String>,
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
        let mut list = Self {
            path: path.to_owned(),
            base: IdBase::new(base)?,
            lines: Vec::new(),
            listed: HashSet::new(),
        };
        let names = list.names(suite);
        let roots = suite.searched.iter().map(|root| list.name(&id_prefix(root))).collect();
        let places = SearchedPlaces::new(
            path,
            &base.canonicalize()?,
            roots,
            &names,
            !suite.notices.is_empty(),
        );
        for text in source.lines().flat_map(|line| line.split('\r')) {
            let entry = entry::of_line(text);
            let cases = entry::matching(entry, &names);
            let coverage = if names.contains(entry) {
                Coverage::Whole
            } else {
                places.coverage(entry, !cases.is_empty())
            };
            list.listed.extend(cases.iter().cloned());
            list.lines.push(KnownFailureLine {
                text: text.to_owned(),
                entry: entry.to_owned(),
                cases,
                coverage,
            });
        }
        Ok(list)
    }

    /// What the list calls a case.
    fn name(&self, id: &str) -> String {
        self.base.name(id).into()
    }

    fn names(&self, suite: &Suite) -> BTreeSet<String> {
        suite.all_cases().map(|case| self.name(&case.id)).collect()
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
        for (number, KnownFailureLine { entry, cases, coverage, .. }) in (1..).zip(&self.lines) {
            if entry.is_empty() || !cases.is_empty() {
                continue;
            }
            let advice = match coverage {
                Coverage::Whole => "remove or correct it".into(),
                Coverage::Unsure(reason) => format!("{reason}, so remove or correct it by hand"),
                Coverage::Outside => continue,
            };
            complaints
                .push(format!("{file}:{number}: {entry} matches no case in the suite; {advice}"));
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

    /// An entry goes only if the run saw all that it can match, and that is nothing or passes.
    pub fn updated(&self, report: &Report) -> UpdatedList {
        let file = text::of_name(&self.path);
        let passing: HashSet<String> =
            report.passing_cases().into_iter().map(|id| self.name(id)).collect();
        let mut lines = Vec::new();
        let mut notices = Vec::new();
        let mut covered: HashSet<&String> = HashSet::new();
        for line in &self.lines {
            let entry = &line.entry;
            let (passed, kept): (Vec<&String>, Vec<&String>) =
                line.cases.iter().partition(|name| passing.contains(*name));
            let still_holds = !kept.is_empty() && passed.is_empty();
            if entry.is_empty() || still_holds {
                lines.push(line.text.clone());
            } else if line.coverage != Coverage::Whole {
                lines.push(line.text.clone());
                if !passed.is_empty() {
                    notices.push(format!(
                        "kept {entry} in {file}: it may also match cases that this run did not find"
                    ));
                }
            } else {
                notices
                    .push(format!("removed {entry} from {file}: {}", why_removed(line, &passed)));
                // A glob that now matches too much gives way to its cases, which inherit its comment.
                let comment = line.text.split_once(entry).map_or("", |(_, comment)| comment);
                for name in &kept {
                    if !covered.contains(name) {
                        lines.push(entry::for_id(name) + comment);
                    }
                }
            }
            covered.extend(kept);
        }
        let failing = report.failing_cases();
        for case in report.cases.iter().filter(|case| failing.contains(&*case.id)) {
            let name = self.name(&case.id);
            if !covered.contains(&name) {
                lines.push(entry::for_id(&name));
            }
        }
        UpdatedList { text: lines.into_iter().map(|line| line + "\n").collect(), notices }
    }
}

fn why_removed(line: &KnownFailureLine, passed: &[&String]) -> String {
    let verb = match passed {
        [] => return "it matches no case".into(),
        [only] if **only == line.entry => return "it passes".into(),
        [_] => "passes",
        _ => "pass",
    };
    let mut reason = format!("{} {verb}", text::some_of(passed, 3));
    if passed.len() < line.cases.len() {
        reason += ", so its other cases are listed one by one";
    }
    reason
}
