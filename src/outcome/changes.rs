//! How a run differs from an earlier one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Verdict;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    /// The earlier report's file.
    pub report: String,
    pub regressions: Vec<ChangedResult>,
    pub fixes: Vec<ChangedResult>,
    /// They failed then and fail now, with another verdict.
    pub other_failures: Vec<ChangedResult>,
    /// The earlier report has no result for them.
    pub new: Vec<ChangedResult>,
    /// The ids of its cases that no longer exist.
    pub gone: Vec<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangedResult {
    pub case: Arc<str>,
    pub driver: Arc<str>,
    pub was: Option<Verdict>,
    pub verdict: Verdict,
}

impl Changes {
    pub fn lists(&mut self) -> [&mut Vec<ChangedResult>; 4] {
        [&mut self.regressions, &mut self.fixes, &mut self.other_failures, &mut self.new]
    }
}
