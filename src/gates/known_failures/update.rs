//! The list as it should be after a run.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::outcomes::{self, CaseOutcome};
use super::searched::SearchCoverage;
use super::{KnownFailureLine, KnownFailures, entry};
use crate::outcome::{Report, Verdict};

#[derive(Default)]
pub struct UpdatedList {
    lines: Vec<String>,
    /// One for each entry that was removed, or kept although it no longer holds.
    pub notices: Vec<String>,
    /// The cases that need no further line.
    covered: HashSet<String>,
}

/// By the names that the list has for the cases.
type Outcomes = HashMap<String, CaseOutcome>;

impl KnownFailures {
    /// An entry goes only if the run saw all that it can match, and that is nothing or passes.
    pub fn updated(&self, report: &Report) -> UpdatedList {
        let mut by_id = outcomes::of(report, self.driver.as_deref());
        for id in outcomes::unjudged(report, self.driver.as_deref()) {
            by_id.remove(id);
        }
        let outcomes: Outcomes =
            by_id.into_iter().map(|(id, outcome)| (self.name(id), outcome)).collect();
        let mut updated = UpdatedList::default();
        for line in &self.lines {
            if line.entry.is_empty() || !line.is_judged_by(report) {
                updated.lines.push(line.text.clone());
            } else {
                updated.carry_over(line, &outcomes, &text::of_name(&self.path));
            }
        }
        for name in report.cases.iter().map(|case| self.name(&case.id)) {
            if let Some(CaseOutcome::Failed(verdicts)) = outcomes.get(&name) {
                updated.add(&name, verdicts, "");
            }
        }
        updated
    }
}

impl UpdatedList {
    pub fn text(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }

    fn add(&mut self, name: &str, verdicts: &BTreeSet<Verdict>, comment: &str) {
        if self.covered.insert(name.into()) {
            self.lines.push(entry::with_verdicts(&entry::for_id(name), verdicts) + comment);
        }
    }

    fn carry_over(&mut self, line: &KnownFailureLine, outcomes: &Outcomes, file: &str) {
        let entry = &line.entry;
        let verdicts_now = |name: &String| match outcomes.get(name) {
            Some(CaseOutcome::Failed(verdicts)) => verdicts,
            _ => &line.verdicts,
        };
        let is_excused =
            |name: &&String| verdicts_now(name).iter().all(|verdict| line.allows(*verdict));
        let (passed, kept): (Vec<&String>, Vec<&String>) = line
            .cases
            .iter()
            .partition(|name| matches!(outcomes.get(*name), Some(CaseOutcome::Passed)));
        let still_holds = !kept.is_empty() && passed.is_empty() && kept.iter().all(is_excused);

        if still_holds || line.coverage != SearchCoverage::Whole {
            self.lines.push(line.text.clone());
            self.covered.extend(kept.into_iter().filter(is_excused).cloned());
            if !passed.is_empty() {
                self.notices.push(format!(
                    "kept {entry} in {file}: it may also match cases that this run did not find"
                ));
            }
            return;
        }
        if kept.is_empty() || !passed.is_empty() {
            self.notices
                .push(format!("removed {entry} from {file}: {}", why_removed(line, &passed)));
        }
        // A glob that now matches too much gives way to its cases, which inherit its comment.
        let comment =
            line.text.split_once(entry::of_line(&line.text)).map_or("", |(_, comment)| comment);
        for name in kept {
            self.add(name, verdicts_now(name), comment);
        }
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
