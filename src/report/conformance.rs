//! Several drivers side by side: what each format shows of them.

use std::collections::HashMap;

use crate::outcome::{Report, Verdict, start_failure};

#[derive(Clone, Copy, Default)]
pub struct PassRate {
    pub passed: usize,
    pub total: usize,
}

impl PassRate {
    fn count(&mut self, verdict: Verdict) {
        self.passed += usize::from(verdict == Verdict::Pass);
        self.total += 1;
    }

    /// Rounded down, so that 100% means all.
    pub fn per_cent(self) -> String {
        let tenths = self.passed * 1000 / self.total.max(1);
        if tenths.is_multiple_of(10) {
            format!("{}%", tenths / 10)
        } else {
            format!("{}.{}%", tenths / 10, tenths % 10)
        }
    }
}

impl std::fmt::Display for PassRate {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.total == 0 { f.write_str("-") } else { write!(f, "{}/{}", self.passed, self.total) }
    }
}

pub struct DriverRates<'a> {
    pub name: &'a str,
    pub has_started: bool,
    pub overall: PassRate,
    /// In the order of the report's teams, which are suites, folders or files.
    pub by_group: Vec<PassRate>,
    /// Of all its cases together.
    pub seconds: f64,
}

pub struct CaseVerdicts<'a> {
    pub id: &'a str,
    /// Of the drivers that started and were judged on it.
    pub verdicts: Vec<(&'a str, Verdict)>,
}

pub struct Conformance<'a> {
    pub drivers: Vec<DriverRates<'a>>,
    /// The cases that some drivers pass and others fail.
    pub differing: Vec<CaseVerdicts<'a>>,
    pub failed_by_all: Vec<CaseVerdicts<'a>>,
}

impl<'a> Conformance<'a> {
    pub fn of(report: &'a Report) -> Self {
        let groups: HashMap<&str, usize> =
            report.teams.iter().map(|team| &*team.name).zip(0..).collect();
        let columns: HashMap<&str, usize> =
            report.cases.iter().map(|case| &*case.id).zip(0..).collect();
        let mut cases: Vec<CaseVerdicts> = report
            .cases
            .iter()
            .map(|case| CaseVerdicts { id: &case.id, verdicts: Vec::new() })
            .collect();
        let mut drivers = Vec::new();
        for row in report.rows() {
            let mut rates = DriverRates {
                name: &row[0].driver,
                has_started: start_failure(row).is_none(),
                overall: PassRate::default(),
                by_group: vec![PassRate::default(); groups.len()],
                seconds: row.iter().map(|result| result.seconds).sum(),
            };
            let judged = if rates.has_started { row } else { &[] };
            for result in judged {
                let Some(&column) = columns.get(&*result.case) else { continue };
                rates.overall.count(result.verdict);
                if let Some(&group) = groups.get(&*report.cases[column].team) {
                    rates.by_group[group].count(result.verdict);
                }
                if result.verdict != Verdict::BadFixture {
                    cases[column].verdicts.push((rates.name, result.verdict));
                }
            }
            drivers.push(rates);
        }
        cases.retain(|case| case.verdicts.len() > 1 && case.failures().next().is_some());
        let (failed_by_all, differing) =
            cases.into_iter().partition(|case| case.failures().count() == case.verdicts.len());
        Self { drivers, differing, failed_by_all }
    }

    /// A heading row, and then a row for each group, for all cases, and for the time.
    pub fn table(&self, report: &Report) -> Vec<Vec<String>> {
        let row = |label: &str, cell: &dyn Fn(&DriverRates) -> String| {
            std::iter::once(label.to_owned()).chain(self.drivers.iter().map(cell)).collect()
        };
        let mut rows = vec![row(&report.grouping.to_string(), &|driver| driver.name.into())];
        if report.teams.len() > 1 && !report.has_a_folder_for_each_case() {
            for (index, group) in report.teams.iter().enumerate() {
                rows.push(row(&group.name, &|driver| driver.by_group[index].to_string()));
            }
        }
        rows.push(row("all cases", &|driver| driver.overall.to_string()));
        rows.push(row("pass rate", &|driver| {
            if driver.has_started { driver.overall.per_cent() } else { "did not start".into() }
        }));
        rows.push(row("time in cases", &|driver| format!("{:.2} s", driver.seconds)));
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
