//! Several drivers side by side: what each format shows of them.

use std::collections::HashMap;

use serde::Serialize;

use super::page::Tone;
use crate::outcome::{Report, Verdict, start_failure};

#[derive(Clone, Copy, Default, Serialize)]
pub struct PassRate {
    pub passed: usize,
    pub total: usize,
}

impl PassRate {
    fn count(&mut self, verdict: Verdict) {
        self.passed += usize::from(verdict == Verdict::Pass);
        self.total += 1;
    }

    fn cell(self) -> (Tone, String) {
        let tone = if self.passed == self.total { Tone::Good } else { Tone::Bad };
        if self.total == 0 {
            return (Tone::Plain, "-".into());
        }
        (tone, format!("{}/{}", self.passed, self.total))
    }

    /// Rounded down, so that 100% means all.
    fn per_cent(self) -> String {
        let tenths = self.passed * 1000 / self.total.max(1);
        if tenths.is_multiple_of(10) {
            format!("{}%", tenths / 10)
        } else {
            format!("{}.{}%", tenths / 10, tenths % 10)
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct DriverRates {
    name: String,
    has_started: bool,
    #[serde(flatten)]
    overall: PassRate,
    per_cent: String,
    /// In the order of the report's teams, which are suites, folders or files.
    #[serde(skip)]
    by_group: Vec<PassRate>,
    /// Of all its cases together.
    seconds: f64,
}

#[derive(Serialize)]
#[serde(transparent)]
pub struct CaseVerdicts<'a> {
    /// Into the report's cases.
    pub index: usize,
    /// Of the drivers that started and were judged on it.
    #[serde(skip)]
    verdicts: Vec<(&'a str, Verdict)>,
}

/// The index page's script gets it as it is.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Conformance<'a> {
    rates: Vec<DriverRates>,
    has_groups: bool,
    /// The cases that some drivers pass and others fail.
    pub differing: Vec<CaseVerdicts<'a>>,
    pub failed_by_all: Vec<CaseVerdicts<'a>>,
}

impl<'a> Conformance<'a> {
    /// `None` unless several drivers were run side by side.
    pub fn of(report: &'a Report) -> Option<Self> {
        if !report.is_matrix() {
            return None;
        }
        let groups: HashMap<&str, usize> =
            report.teams.iter().map(|team| &*team.name).zip(0..).collect();
        let columns = report.case_positions();
        let blank = |index| CaseVerdicts { index, verdicts: Vec::new() };
        let mut cases: Vec<CaseVerdicts> = (0..report.cases.len()).map(blank).collect();
        let mut rates = Vec::new();
        for row in report.rows() {
            let has_started = start_failure(row).is_none();
            let mut overall = PassRate::default();
            let mut by_group = vec![PassRate::default(); groups.len()];
            let judged = row.iter().filter(|result| result.verdict != Verdict::BadFixture);
            for result in judged.filter(|_| has_started) {
                let Some(&column) = columns.get(&*result.case) else { continue };
                overall.count(result.verdict);
                if let Some(&group) = groups.get(&*report.cases[column].team) {
                    by_group[group].count(result.verdict);
                }
                cases[column].verdicts.push((&result.driver, result.verdict));
            }
            let name = text::printable(&row[0].driver).into();
            let seconds = row.iter().map(|result| result.seconds).sum();
            let per_cent = overall.per_cent();
            rates.push(DriverRates { name, has_started, overall, per_cent, by_group, seconds });
        }
        cases.retain(|case| case.verdicts.len() > 1 && case.failures().next().is_some());
        let (failed_by_all, differing) =
            cases.into_iter().partition(|case| case.failures().count() == case.verdicts.len());
        Some(Self { rates, has_groups: report.has_groups(), differing, failed_by_all })
    }

    /// A heading row, and then a row for each group, for all cases, and for the time.
    pub fn table(&self, report: &Report) -> Vec<Vec<(Tone, String)>> {
        let row = |label: &str, cell: &dyn Fn(&DriverRates) -> (Tone, String)| {
            std::iter::once((Tone::Dim, label.into())).chain(self.rates.iter().map(cell)).collect()
        };
        let heading = report.grouping.to_string();
        let mut rows = vec![row(&heading, &|driver| (Tone::Strong, driver.name.clone()))];
        for (index, group) in report.teams.iter().enumerate().filter(|_| self.has_groups) {
            rows.push(row(&group.name, &|driver| driver.by_group[index].cell()));
        }
        rows.push(row("all cases", &|driver| driver.overall.cell()));
        rows.push(row("pass rate", &|driver| {
            (
                Tone::Plain,
                if driver.has_started { &driver.per_cent } else { "did not start" }.into(),
            )
        }));
        rows.push(row("time in cases", &|driver| {
            (Tone::Plain, format!("{:.2} s", driver.seconds))
        }));
        rows
    }
}

impl CaseVerdicts<'_> {
    /// Each as "name: verdict".
    pub fn failures(&self) -> impl Iterator<Item = String> {
        let failed = self.verdicts.iter().filter(|(_, verdict)| *verdict != Verdict::Pass);
        failed.map(|(driver, verdict)| format!("{driver}: {verdict}"))
    }
}
