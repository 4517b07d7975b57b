//! One team's score, and what it was given for.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Report, Team};

/// Two scores are the same mark only if these agree too.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MarkSubject {
    pub team: Arc<str>,
    pub assignment: Option<String>,
    pub filter: Option<String>,
}

impl MarkSubject {
    pub fn of(report: &Report, team: &Team) -> Self {
        Self {
            team: team.name.clone(),
            assignment: report.assignment().map(String::from),
            filter: report.grading.as_ref().and_then(|grading| grading.filter.clone()),
        }
    }
}

impl Report {
    pub fn has_mark(&self, subject: &MarkSubject, score: f64) -> bool {
        let is_same =
            |team: &Team| team.score == Some(score) && MarkSubject::of(self, team) == *subject;
        self.teams.iter().any(is_same)
    }
}
