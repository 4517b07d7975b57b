//! A report as a flat list of tests, the way CI systems see it.

use super::page::Page;
use super::{failure, finding};
use crate::outcome::{CaseResult, Finding, Report};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum TestStatus {
    #[default]
    Passed,
    Failed,
    Skipped,
}

#[derive(Default)]
pub struct TestEntry<'a> {
    /// The author, or the driver where there are several.
    pub group: &'a str,
    /// Where `run` had several.
    pub driver: Option<&'a str>,
    pub name: &'a str,
    pub file: Option<&'a str>,
    pub output: Option<&'a str>,
    pub status: TestStatus,
    pub kind: String,
    pub message: String,
    pub result: Option<&'a CaseResult>,
    pub findings: Vec<&'a Finding>,
}

impl<'a> TestEntry<'a> {
    fn new(
        group: &'a str,
        name: &'a str,
        result: Option<&'a CaseResult>,
        findings: Vec<&'a Finding>,
    ) -> Self {
        let (status, kind, message) = match (result, findings.first()) {
            (Some(result), _) if !result.passed() => {
                (TestStatus::Failed, result.verdict.to_string(), result.message.to_string())
            }
            (None, Some(first)) => (TestStatus::Failed, first.kind.to_string(), first.summary()),
            _ => (TestStatus::Passed, String::new(), String::new()),
        };
        Self { group, name, status, kind, message, result, findings, ..Self::default() }
    }

    fn about_run(group: &'a str, name: &'a str, message: &str) -> Self {
        let (kind, message) = (name.into(), message.into());
        Self { group, name, status: TestStatus::Failed, kind, message, ..Self::default() }
    }

    pub fn page(&self) -> Page {
        let mut page = Page::default();
        if !self.findings.is_empty() {
            for found in &self.findings {
                finding::show(&mut page, found);
            }
        } else if let Some(result) = self.result {
            failure::body(&mut page, result);
            failure::how_to_repeat(&mut page, result);
        } else {
            page.plain(&self.message).end();
        }
        page
    }

    fn skip(&mut self, reason: &str) {
        self.status = TestStatus::Skipped;
        self.message.insert_str(0, reason);
    }
}

pub fn of(report: &Report) -> Vec<TestEntry<'_>> {
    let mut entries = if report.grading.is_some() { of_fest(report) } else { of_cases(report) };
    for finding in report.findings.iter().filter(|finding| finding.case.is_none()) {
        let group = if finding.team.is_empty() { "testfest" } else { &finding.team };
        entries.push(TestEntry::new(group, "min-cases", None, vec![finding]));
    }
    for gate in &report.gates.failed {
        entries.push(TestEntry::about_run("testfest", "gate", gate));
    }
    if !report.complete {
        let message = "the run was stopped before its end";
        entries.push(TestEntry::about_run("testfest", "incomplete", message));
    }
    entries
}

fn of_fest(report: &Report) -> Vec<TestEntry<'_>> {
    let mut entries = Vec::new();
    for result in &report.results {
        entries.push(TestEntry::new(&result.driver, &result.case, Some(result), Vec::new()));
    }
    for team in report.teams.iter().filter(|team| team.needs_attention) {
        let notes = team.attention.join("; ");
        entries.push(TestEntry::about_run(&team.name, "needs attention", &notes));
    }
    for dispute in report.disputes() {
        let entry = TestEntry::about_run("disputed", &dispute.case, &dispute.reason);
        entries.push(TestEntry { status: TestStatus::Skipped, ..entry });
    }
    entries
}

fn of_cases(report: &Report) -> Vec<TestEntry<'_>> {
    let mut entries: Vec<_> = report.rows().flat_map(|row| of_row(report, row)).collect();
    if report.results.is_empty() {
        entries = of_row(report, &[]);
    }
    for case in &report.skipped {
        let mut entry = TestEntry::new(&case.team, &case.id, None, Vec::new());
        entry.skip("its table says to skip it");
        entries.push(entry);
    }
    entries
}

fn of_row<'a>(report: &'a Report, row: &'a [CaseResult]) -> Vec<TestEntry<'a>> {
    let mut errors = report.errors_by_case();
    let failing = report.failing_cases();
    let excuse = report.excuses();
    let driver = row.first().and_then(|first| report.driver_label(&first.driver));
    let mut results = row.iter().peekable();
    let mut entries = Vec::new();
    for case in &report.cases {
        let result = results.next_if(|result| result.case == case.id);
        let findings = errors.remove(&*case.id).unwrap_or_default();
        let mut entry = TestEntry::new(driver.unwrap_or(&case.team), &case.id, result, findings);
        entry.driver = driver;
        entry.file = case.input.as_deref().or(case.output.as_deref());
        entry.output = case.output.as_deref();
        match (entry.status, result.and_then(&excuse)) {
            (TestStatus::Failed, Some(excuse)) => entry.skip(&format!("{}: ", excuse.describe())),
            (TestStatus::Failed, None) if case.known_failure => entry.skip("known failure: "),
            (TestStatus::Failed, None) if !failing.contains(&*case.id) => entry.skip("invalid: "),
            (TestStatus::Passed, _) if result.is_none() && !report.judges_fixtures() => {
                entry.skip("not run")
            }
            _ => {}
        }
        entries.push(entry);
    }
    entries
}
