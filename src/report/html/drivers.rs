//! Each driver's results, as the index page's script reads them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;
use text::printable;

use super::blocks::Blocks;
use super::failures::FailureStore;
use super::reruns::RerunStore;
use crate::outcome::Report;
use crate::report::cost;

const PASSED: isize = -1;
const NOT_RUN: isize = -2;

#[derive(Serialize)]
pub struct DriverView<'a> {
    name: Cow<'a, str>,
    /// For each case, an index into the failures, or [`PASSED`] or [`NOT_RUN`].
    results: Vec<isize>,
    /// For each case, and 0 where it is not known.
    milliseconds: Vec<u64>,
    mebibytes: Vec<u64>,
    /// By the index of each case that it failed, an index into the reruns.
    reruns: BTreeMap<usize, usize>,
    /// By the index of each case that it passed with an answer of its own: a digest, and the answer.
    answers: BTreeMap<usize, (&'a str, Blocks)>,
}

pub fn drivers<'a>(
    report: &'a Report,
    failures: &mut FailureStore<'a>,
    rerun_store: &mut RerunStore,
) -> Vec<DriverView<'a>> {
    let columns = report.case_positions();
    let excuse = report.excuses();
    let mut drivers = Vec::new();
    for row in report.rows() {
        let mut results = vec![NOT_RUN; report.cases.len()];
        let (mut milliseconds, mut mebibytes) = (vec![0; results.len()], vec![0; results.len()]);
        let mut reruns = BTreeMap::new();
        let mut answers = BTreeMap::new();
        let driver = &row[0].driver;
        let team = report.teams.iter().find(|team| team.name == *driver);
        let is_handed_in = team.is_some_and(|team| team.hand_in.is_some());
        for result in row {
            let Some(&column) = columns.get(&*result.case) else { continue };
            milliseconds[column] = (result.seconds * 1000.0).round() as u64;
            mebibytes[column] = result.peak_bytes.map_or(0, cost::mebibytes);
            if result.passed() {
                results[column] = PASSED;
                let digest = &*result.detail().reply_digest;
                if !digest.is_empty() {
                    answers.insert(
                        column,
                        (digest, Blocks::of(|page| page.verbatim("answer", &result.stdout))),
                    );
                }
            } else {
                results[column] = failures.add(result, excuse(result)) as isize;
                reruns.insert(column, rerun_store.add(result, is_handed_in));
            }
        }
        let name =
            printable(report.driver_label(driver).or(report.driver.as_deref()).unwrap_or(driver));
        drivers.push(DriverView { name, results, milliseconds, mebibytes, reruns, answers });
    }
    drivers
}
