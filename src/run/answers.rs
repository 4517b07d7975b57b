//! Side by side, drivers can pass a case with different answers, as under a tolerance.

use std::collections::HashSet;

use crate::check::EXCERPT;
use crate::outcome::{CaseResult, Report};
use crate::suite::Document;

/// For a pass whose replies are not the expected ones.
pub fn note(result: &mut CaseResult, replies: &Document) {
    result.stdout = text::excerpt(replies.bytes(), EXCERPT).into();
    result.detail_mut().reply_digest = blake3::Hash::from(replies.digest()).to_hex()[..16].into();
}

/// Forgets those of each case on which all passes agree, and then the text of cases that need none.
pub fn keep_differing(report: &mut Report) {
    let passes = report.results.iter().filter(|result| result.passed());
    let answers: HashSet<_> =
        passes.map(|result| (&result.case, &result.detail().reply_digest)).collect();
    let mut seen = HashSet::new();
    let differing: HashSet<_> = answers
        .into_iter()
        .map(|(case, _)| case.clone())
        .filter(|case| !seen.insert(case.clone()))
        .collect();
    let mut failed = HashSet::new();
    for result in &mut report.results {
        if !result.passed() {
            failed.insert(&result.case);
        } else if !differing.contains(&result.case) && !result.detail().reply_digest.is_empty() {
            result.stdout = Box::default();
            result.detail_mut().reply_digest.clear();
        }
    }
    for case in &mut report.cases {
        if !failed.contains(&case.id) && !differing.contains(&case.id) {
            case.excerpts = None;
        }
    }
}
