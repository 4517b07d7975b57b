//! A driver that cannot even load exits with the code for rejecting, whatever its input is.

use std::collections::HashMap;
use std::sync::Arc;

use super::{CaseInfo, CaseResult, Verdict};

const MESSAGE: &str =
    "the driver has rejected nothing, since it does the same on every case that it must accept";

/// Fails the rejections of a driver that rejects all the cases to accept, in their suite or, if that
/// has none, in all. `results` must be those of a whole run.
pub fn void_blind_rejections(cases: &[CaseInfo], results: &mut [CaseResult]) {
    if !cases.iter().any(|case| case.must_reject) {
        return;
    }
    let cases: HashMap<&str, &CaseInfo> = cases.iter().map(|case| (&*case.id, case)).collect();
    // By driver and suite, where `None` stands for all suites.
    let mut rejects_all: HashMap<(Arc<str>, Option<usize>), bool> = HashMap::new();
    for result in results.iter().filter(|result| result.verdict != Verdict::BadFixture) {
        let Some(case) = cases.get(&*result.case).filter(|case| !case.must_reject) else {
            continue;
        };
        for suite in [Some(case.suite), None] {
            *rejects_all.entry((result.driver.clone(), suite)).or_insert(true) &=
                result.detail().ended_as_rejection;
        }
    }
    for result in results.iter_mut().filter(|result| result.passed()) {
        let Some(case) = cases.get(&*result.case).filter(|case| case.must_reject) else { continue };
        let in_suite = |suite| rejects_all.get(&(result.driver.clone(), suite));
        if in_suite(Some(case.suite)).or(in_suite(None)) == Some(&true) {
            result.fail(Verdict::Crash, MESSAGE);
        }
    }
}
