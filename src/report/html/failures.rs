//! The failures that the index page shows.

use std::collections::HashMap;

use serde::Serialize;

use super::blocks::Blocks;
use crate::outcome::{CaseResult, Excuse, Verdict};
use crate::report::failure;

#[derive(Serialize)]
pub struct FailureView {
    verdict: Verdict,
    /// Why it does not fail the run.
    excuse: Option<&'static str>,
    /// Failures of one case share it when the drivers did the same.
    group: usize,
    page: Blocks,
}

/// Holds a failure once, however many drivers share it.
#[derive(Default)]
pub struct FailureStore<'a> {
    pub views: Vec<FailureView>,
    indexes: HashMap<FailureKey<'a>, usize>,
    groups: HashMap<Symptom<'a>, usize>,
}

/// Equal for drivers that went wrong in the same way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Symptom<'a> {
    verdict: Verdict,
    message: &'a str,
    reply_digest: &'a str,
    /// Left out of a wrong reply, whose driver may log what it likes.
    stderr: Option<&'a str>,
}

/// Equal for failures whose pages would read the same.
#[derive(PartialEq, Eq, Hash)]
struct FailureKey<'a> {
    symptom: Symptom<'a>,
    excuse: Option<&'static str>,
    /// Left out if the page says nothing of the case.
    case: Option<&'a str>,
    stdout: &'a str,
    stderr: &'a str,
}

impl<'a> FailureStore<'a> {
    /// Gives the failure's index.
    pub fn add(&mut self, result: &'a CaseResult, excuse: Option<Excuse>) -> usize {
        let excuse = excuse.map(Excuse::describe);
        let is_about_case = result.generic_failure().is_none();
        let symptom = Symptom {
            verdict: result.verdict,
            message: &result.message,
            reply_digest: &result.detail().reply_digest,
            stderr: if is_about_case { None } else { Some(&result.stderr) },
        };
        let key = FailureKey {
            symptom,
            excuse,
            case: if is_about_case { Some(&result.case) } else { None },
            stdout: &result.stdout,
            stderr: &result.stderr,
        };
        if let Some(&index) = self.indexes.get(&key) {
            return index;
        }

        let page = Blocks::of(|page| {
            failure::body(page, result);
            failure::wrong_replies(page, result);
        });
        let next_group = self.groups.len();
        let group = *self.groups.entry(symptom).or_insert(next_group);
        let index = self.views.len();
        self.views.push(FailureView { verdict: result.verdict, excuse, group, page });
        self.indexes.insert(key, index);
        index
    }
}
