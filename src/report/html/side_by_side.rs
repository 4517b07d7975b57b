//! What the index page shows of several drivers under `run`.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde::Serialize;
use text::printable;

use crate::outcome::Report;
use crate::report::conformance::{CaseVerdicts, Conformance};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SideBySideView<'a> {
    rates: Vec<RateView<'a>>,
    /// False if there is one group, or one for each case.
    has_groups: bool,
    /// Indexes into the cases.
    differing: Vec<usize>,
    failed_by_all: Vec<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RateView<'a> {
    name: Cow<'a, str>,
    has_started: bool,
    passed: usize,
    total: usize,
    per_cent: String,
    seconds: f64,
}

impl<'a> SideBySideView<'a> {
    pub fn of(report: &'a Report) -> Option<Self> {
        if !report.is_matrix() {
            return None;
        }
        let conformance = Conformance::of(report);
        let mut rates = Vec::new();
        for driver in &conformance.drivers {
            rates.push(RateView {
                name: printable(driver.name),
                has_started: driver.has_started,
                passed: driver.overall.passed,
                total: driver.overall.total,
                per_cent: driver.overall.per_cent(),
                seconds: driver.seconds,
            });
        }
        let positions: HashMap<&str, usize> =
            report.cases.iter().map(|case| &*case.id).zip(0..).collect();
        let indexes =
            |cases: &[CaseVerdicts]| cases.iter().map(|case| positions[case.id]).collect();
        let groups: HashSet<&str> = report.cases.iter().map(|case| &*case.team).collect();
        Some(Self {
            rates,
            has_groups: groups.len() > 1 && !report.has_a_folder_for_each_case(),
            differing: indexes(&conformance.differing),
            failed_by_all: indexes(&conformance.failed_by_all),
        })
    }
}
