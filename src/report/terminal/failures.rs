//! A run's failures: each as it comes, and at the end those that could not be shown before.

use std::collections::HashSet;
use std::sync::Arc;

use super::IN_FULL;
use crate::outcome::{CaseResult, Finding, Report, Verdict, start_failure};
use crate::report::page::{Page, Tone};
use crate::report::{failure, finding};

/// Remembers what it has shown.
#[derive(Default)]
pub struct FailurePrinter {
    pub(super) verbose: bool,
    /// Each one's driver and case.
    shown: HashSet<(Arc<str>, Arc<str>)>,
    /// The failures that read the same whatever their case.
    shown_kinds: HashSet<(Arc<str>, Verdict, String, String)>,
}

impl FailurePrinter {
    pub fn new(verbose: bool) -> Self {
        Self { verbose, ..Self::default() }
    }

    /// Shows a failure, unless one that reads the same has been shown. `errors` are its fixture's.
    pub fn add(
        &mut self,
        page: &mut Page,
        label: Option<&str>,
        result: &CaseResult,
        errors: &[&Finding],
    ) {
        if let Some((verdict, message, stderr)) = result.generic_failure()
            && !self.shown_kinds.insert((
                result.driver.clone(),
                verdict,
                message.into(),
                stderr.into(),
            ))
        {
            return;
        }
        self.show(page, label, result, errors);
        self.end_block(page);
    }

    fn is_in_full(&self) -> bool {
        self.verbose || self.shown.len() <= IN_FULL
    }

    fn show(
        &mut self,
        page: &mut Page,
        label: Option<&str>,
        result: &CaseResult,
        errors: &[&Finding],
    ) {
        self.shown.insert((result.driver.clone(), result.case.clone()));
        if !self.is_in_full() {
            failure::heading(page, result, label);
            page.line(Tone::Dim, text::clip(&result.message, 80));
        } else if result.verdict == Verdict::BadFixture && !errors.is_empty() {
            bad_fixture(page, &result.case, if self.verbose { errors } else { &errors[..1] });
        } else {
            failure::in_full(page, result, label);
        }
    }

    fn end_block(&self, page: &mut Page) {
        if self.is_in_full() {
            page.gap();
        }
    }

    /// Shows the rest of the report's failures, regressions first.
    pub fn finish(mut self, page: &mut Page, report: &Report) {
        let errors = report.errors_by_case();
        let named_others = if self.verbose { usize::MAX } else { 3 };
        for mut group in failure::grouped(self.worth_showing(report)) {
            let is_shown = |result: &&CaseResult| {
                self.shown.contains(&(result.driver.clone(), result.case.clone()))
            };
            if let Some(position) = group.iter().position(is_shown) {
                group[..=position].rotate_right(1);
                if group.len() > 1 {
                    page.line(Tone::Warn, format!("Like {}:", group[0].case));
                    failure::others(page, &group, named_others);
                    self.end_block(page);
                }
                continue;
            }
            let errors = errors.get(&*group[0].case).map_or(&[][..], Vec::as_slice);
            self.show(page, report.driver_label(&group[0].driver), group[0], errors);
            failure::others(page, &group, named_others);
            self.end_block(page);
        }
        if !self.is_in_full() {
            page.line(Tone::Dim, "--verbose shows every failure in full");
        }
    }

    fn worth_showing<'a>(&self, report: &'a Report) -> Vec<&'a CaseResult> {
        let excuse = report.excuses();
        // A driver that never started has its one message among the gates.
        let started = report.rows().filter(|row| start_failure(row).is_none()).flatten();
        let failed = started.filter(|result| !result.passed());
        let mut results: Vec<&CaseResult> =
            failed.filter(|result| self.verbose || excuse(result).is_none()).collect();
        let regressions = report.changes.iter().flat_map(|changes| &changes.regressions);
        let regressions: HashSet<_> =
            regressions.map(|change| (&change.driver, &change.case)).collect();
        results.sort_by_key(|result| !regressions.contains(&(&result.driver, &result.case)));
        results
    }
}

fn bad_fixture(page: &mut Page, case: &str, errors: &[&Finding]) {
    page.put(Tone::Bad, "FAIL").plain("  ").put(Tone::Strong, case);
    page.plain("  ").line(Tone::Warn, "bad-fixture");
    for error in errors {
        finding::show(page, error);
    }
}
