//! What became of each case that a run judged.

use std::collections::{BTreeSet, HashMap};

use crate::outcome::{Report, Verdict};

pub enum CaseOutcome {
    /// With every driver that the list is for.
    Passed,
    /// The verdicts are empty where a finding failed it.
    Failed(BTreeSet<Verdict>),
}

/// By id. With a `driver`, only its results count.
pub fn of<'a>(report: &'a Report, driver: Option<&str>) -> HashMap<&'a str, CaseOutcome> {
    let mut outcomes = HashMap::new();
    if report.judges_fixtures() {
        outcomes.extend(report.cases.iter().map(|case| (&*case.id, CaseOutcome::Passed)));
    }
    for result in &report.results {
        // A driver that never started has shown nothing about the case.
        if result.verdict == Verdict::SpawnError
            || driver.is_some_and(|name| *result.driver != *name)
        {
            continue;
        }
        let outcome = outcomes.entry(&*result.case).or_insert(CaseOutcome::Passed);
        match outcome {
            _ if result.passed() => {}
            CaseOutcome::Passed => *outcome = CaseOutcome::Failed([result.verdict].into()),
            CaseOutcome::Failed(verdicts) => _ = verdicts.insert(result.verdict),
        }
    }
    for id in report.failing_fixtures() {
        outcomes.insert(id, CaseOutcome::Failed(BTreeSet::new()));
    }
    outcomes
}

/// The ids of the cases on which an oracle, a checker or a referee broke down.
pub fn unjudged<'a>(report: &'a Report, driver: Option<&str>) -> Vec<&'a str> {
    let mut ids = Vec::new();
    for result in report.results.iter().filter(|result| result.verdict == Verdict::BadFixture) {
        let is_ours = driver.is_none_or(|name| *result.driver == *name);
        if is_ours && (result.detail().checker_failed || result.detail().dialogue.is_some()) {
            ids.push(&*result.case);
        }
    }
    let failures = report.findings.iter().filter(|finding| finding.blames_oracle());
    ids.extend(failures.filter_map(|finding| finding.case.as_deref()));
    ids
}
