//! The list of cases that are expected to fail: one id or glob a line, perhaps with
//! `=> verdict` after it, and `#` comments.

mod entry;
mod gate;
mod outcomes;
mod searched;
mod update;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
pub use gate::{KnownFailureFile, KnownFailureGate};
use outcomes::CaseOutcome;
use searched::{SearchCoverage, SearchedPlaces};

use crate::outcome::{CaseResult, Excuse, Report, Verdict};
use crate::suite::Suite;
use crate::suite::ids::{IdBase, id_prefix};

pub struct KnownFailures {
    pub path: PathBuf,
    base: IdBase,
    lines: Vec<KnownFailureLine>,
    /// For each case, as the list names it, the lines that match it.
    listed: HashMap<String, Vec<usize>>,
    /// The one driver that the list is for, if it is not for all.
    pub driver: Option<Arc<str>>,
}

struct KnownFailureLine {
    text: String,
    /// What is left of the line without its verdicts and its comment.
    entry: String,
    /// Those that it excuses. Empty for any.
    verdicts: BTreeSet<Verdict>,
    /// The cases that it matches, as the list names them.
    cases: Vec<String>,
    coverage: SearchCoverage,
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
            listed: HashMap::new(),
            driver: None,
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
            let whole = entry::of_line(text);
            let (entry, verdicts) = if names.contains(whole) {
                (whole, BTreeSet::new())
            } else {
                entry::split_verdicts(whole)
            };
            let cases = entry::matching(entry, &names);
            let coverage = if names.contains(entry) {
                SearchCoverage::Whole
            } else {
                places.coverage(entry, !cases.is_empty())
            };
            for name in &cases {
                list.listed.entry(name.clone()).or_default().push(list.lines.len());
            }
            list.lines.push(KnownFailureLine {
                text: text.to_owned(),
                entry: entry.to_owned(),
                verdicts,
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
        suite.all_ids().map(|id| self.name(id)).collect()
    }

    pub fn excuses(&self, result: &CaseResult) -> bool {
        let is_for_driver = self.driver.as_ref().is_none_or(|driver| *driver == result.driver);
        is_for_driver && self.lines_for(&result.case).any(|line| line.allows(result.verdict))
    }

    fn lines_for(&self, id: &str) -> impl Iterator<Item = &KnownFailureLine> {
        let indexes = self.listed.get(&*self.base.name(id)).into_iter().flatten();
        indexes.map(|&index| &self.lines[index])
    }

    pub fn entries(&self) -> Vec<String> {
        let lines = self.lines.iter().filter(|line| !line.entry.is_empty());
        lines.map(|line| entry::with_verdicts(&line.entry, &line.verdicts)).collect()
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
                SearchCoverage::Whole => "remove or correct it".into(),
                SearchCoverage::Unsure(reason) => {
                    format!("{reason}, so remove or correct it by hand")
                }
                SearchCoverage::Outside => continue,
            };
            complaints
                .push(format!("{file}:{number}: {entry} matches no case in the suite; {advice}"));
        }
        let outcomes = outcomes::of(report, self.driver.as_deref());
        let mut known_cases = Vec::new();
        for (index, case) in report.cases.iter().enumerate() {
            let id = &case.id;
            let lines: Vec<_> =
                self.lines_for(id).filter(|line| line.is_judged_by(report)).collect();
            let is_allowed = |verdict: &Verdict| lines.iter().any(|line| line.allows(*verdict));
            match outcomes.get(&**id) {
                _ if lines.is_empty() => {}
                Some(CaseOutcome::Passed) => complaints.push(format!(
                    "{id} passes, but {file} lists it as a known failure; remove it there"
                )),
                Some(CaseOutcome::Failed(verdicts)) if !verdicts.iter().all(is_allowed) => {
                    let listed = entry::with_verdicts(&lines[0].entry, &lines[0].verdicts);
                    complaints
                        .push(format!("{id} fails in a new way, and {file} excuses only {listed}"));
                }
                // One driver's list says nothing of the others' results.
                Some(_) if self.driver.is_some() && report.is_matrix() => {}
                Some(_) => known_cases.push(index),
                None => {}
            }
        }
        report.gates.failed.extend(complaints);
        for index in known_cases {
            report.cases[index].known_failure = true;
        }
        for result in &mut report.results {
            if !result.passed() && self.excuses(result) {
                result.detail_mut().excuse = Some(Excuse::KnownFailure);
            }
        }
    }
}

impl KnownFailureLine {
    fn allows(&self, verdict: Verdict) -> bool {
        self.verdicts.is_empty() || self.verdicts.contains(&verdict)
    }

    /// `verify` cannot tell whether a driver's failure still holds.
    fn is_judged_by(&self, report: &Report) -> bool {
        !report.judges_fixtures() || self.allows(Verdict::BadFixture)
    }
}
