//! A report as a flat list of tests, the way CI systems see it.

use super::page::Page;
use super::{failure, finding};
use crate::outcome::{CaseResult, Finding, Report};

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Passed,
    Failed,
    Skipped,
}

pub struct Entry<'a> {
    /// The author, or under `fest` the driver's team.
    pub group: &'a str,
    pub name: &'a str,
    pub file: Option<&'a str>,
    pub output: Option<&'a str>,
    pub status: Status,
    pub kind: String,
    pub message: String,
    pub result: Option<&'a CaseResult>,
    pub findings: Vec<&'a Finding>,
}

impl<'a> Entry<'a> {
    fn new(
        group: &'a str,
        name: &'a str,
        result: Option<&'a CaseResult>,
        findings: Vec<&'a Finding>,
    ) -> Self {
        let (status, kind, message) = match (result, findings.first()) {
            (Some(result), _) if !result.passed() => {
                (Status::Failed, result.verdict.to_string(), result.message.to_string())
            }
            (None, Some(first)) => (Status::Failed, first.kind.to_string(), first.summary()),
            _ => (Status::Passed, String::new(), String::new()),
        };
        Self { group, name, file: None, output: None, status, kind, message, result, findings }
    }

    fn about_run(group: &'a str, name: &'a str, message: &str) -> Self {
        Self {
            status: Status::Failed,
            kind: name.into(),
            message: message.into(),
            ..Self::new(group, name, None, Vec::new())
        }
    }

    pub fn page(&self) -> Page {
        Page::of(|page| match self.result {
            _ if !self.findings.is_empty() => {
                self.findings.iter().for_each(|found| finding::show(page, found))
            }
            Some(result) => {
                failure::body(page, result);
                page.field("rerun", &result.detail().rerun);
            }
            None => page.plain(&self.message).end(),
        })
    }
}

pub fn of(report: &Report) -> Vec<Entry<'_>> {
    let mut entries = if report.grading.is_some() { of_fest(report) } else { of_cases(report) };
    let about_teams = report.findings.iter().filter(|finding| finding.case.is_none());
    entries.extend(about_teams.map(|finding| {
        Entry::new(
            if finding.team.is_empty() { "testfest" } else { &finding.team },
            "min-cases",
            None,
            vec![finding],
        )
    }));
    entries
        .extend(report.gates.failed.iter().map(|gate| Entry::about_run("testfest", "gate", gate)));
    entries.extend(
        (!report.complete).then(|| {
            Entry::about_run("testfest", "incomplete", "the run was stopped before its end")
        }),
    );
    entries
}

fn of_fest(report: &Report) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = report
        .results
        .iter()
        .map(|result| Entry::new(&result.driver, &result.case, Some(result), Vec::new()))
        .collect();
    let troubled = report.teams.iter().filter(|team| team.needs_attention);
    entries.extend(
        troubled.map(|team| {
            Entry::about_run(&team.name, "needs attention", &team.attention.join("; "))
        }),
    );
    let disputed = report
        .disputes()
        .iter()
        .map(|dispute| Entry::about_run("disputed", &dispute.case, &dispute.reason));
    entries.extend(disputed.map(|entry| Entry { status: Status::Skipped, ..entry }));
    entries
}

fn of_cases(report: &Report) -> Vec<Entry<'_>> {
    let (mut errors, failing) = (report.errors_by_case(), report.failing_cases());
    let mut results = report.results.iter().peekable();
    let entry = report.cases.iter().map(|case| {
        let result = results.next_if(|result| result.case == case.id);
        let mut entry =
            Entry::new(&case.team, &case.id, result, errors.remove(&*case.id).unwrap_or_default());
        entry.file = case.input.as_deref().or(case.output.as_deref());
        entry.output = case.output.as_deref();
        let skipped = match entry.status {
            Status::Failed if case.known_failure => Some("known failure: "),
            Status::Failed if !failing.contains(&*case.id) => Some("invalid: "),
            Status::Passed if result.is_none() && !report.judges_fixtures() => Some("not run"),
            _ => None,
        };
        if let Some(reason) = skipped {
            (entry.status, entry.message) = (Status::Skipped, format!("{reason}{}", entry.message));
        }
        entry
    });
    entry.collect()
}
