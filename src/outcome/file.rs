//! The JSON report's file format. `docs/report.schema.json` describes it.
//!
//! Stored reports must stay readable: add fields with a default, and never change one.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    CaseInfo, CaseResult, Changes, Command, Dispute, Finding, Gates, Grading, Grouping, Identity,
    LateHandIn, Report, Shard, Strength, Team, Weights, is_default,
};

pub const FORMAT: u64 = 1;

/// The long lists are borrowed for writing, and owned after reading.
#[derive(Serialize, Deserialize)]
struct ReportFile<'a> {
    format: u64,
    command: Command,
    complete: bool,
    shard: Option<Shard>,
    suite_digest: String,
    #[serde(default)]
    settings_digest: String,
    #[serde(default, skip_serializing_if = "is_default")]
    judging_digest: String,
    #[serde(default, skip_serializing_if = "is_default")]
    loose_replies_digest: String,
    #[serde(default, skip_serializing_if = "is_default")]
    setting_parts: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    variables: BTreeMap<String, String>,
    driver: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    drivers: Vec<Arc<str>>,
    oracle: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    validator: Option<String>,
    #[serde(default)]
    seconds: f64,
    cases: Cow<'a, [CaseInfo]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    skipped: Cow<'a, [CaseInfo]>,
    results: Cow<'a, [CaseResult]>,
    findings: Cow<'a, [Finding]>,
    teams: Cow<'a, [Team]>,
    #[serde(default, skip_serializing_if = "is_default")]
    grouping: Grouping,
    #[serde(default)]
    failed_gates: Vec<String>,
    #[serde(default)]
    notices: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    baseline: Option<Changes>,
    #[serde(default)]
    disputes: Vec<Dispute>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    doubts: Vec<Dispute>,
    #[serde(default, skip_serializing_if = "is_default")]
    voters: BTreeSet<Arc<str>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    late: Vec<LateHandIn>,
    #[serde(default)]
    strength: Cow<'a, [Strength]>,
    #[serde(default, skip_serializing_if = "is_default")]
    min_cases: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    verified_cases: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    assignment: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    weights: Option<Weights>,
    #[serde(default, skip_serializing_if = "is_default")]
    config: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    reused: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    filter: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    other_teams: Vec<Arc<str>>,
    #[serde(default, skip_serializing_if = "is_default")]
    gradescope_visibility: Option<String>,
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let grading = self.grading.clone().unwrap_or_default();
        let file = ReportFile {
            format: FORMAT,
            command: self.command,
            complete: self.complete,
            shard: self.shard,
            suite_digest: self.identity.suite.clone(),
            settings_digest: self.identity.settings.clone(),
            judging_digest: self.identity.judging.clone(),
            loose_replies_digest: self.identity.loose_replies.clone(),
            setting_parts: self.identity.setting_parts.clone(),
            variables: self.identity.variables.clone(),
            driver: self.driver.clone(),
            drivers: self.drivers.clone(),
            oracle: self.oracle.clone(),
            validator: self.validator.clone(),
            seconds: self.seconds,
            cases: Cow::from(&self.cases),
            skipped: Cow::from(&self.skipped),
            results: Cow::from(&self.results),
            findings: Cow::from(&self.findings),
            teams: Cow::from(&self.teams),
            grouping: self.grouping,
            failed_gates: self.gates.failed.clone(),
            notices: self.notices.clone(),
            baseline: self.changes.clone(),
            disputes: grading.disputes,
            doubts: grading.doubts,
            voters: grading.voters,
            late: grading.late,
            strength: Cow::from(&self.strength),
            min_cases: self.gates.min_cases,
            verified_cases: self.gates.verified_cases,
            assignment: grading.assignment,
            weights: self.grading.is_some().then_some(grading.weights),
            config: grading.config,
            reused: grading.reused,
            filter: grading.filter,
            other_teams: grading.other_teams,
            gradescope_visibility: grading.gradescope_visibility,
        };
        file.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Report {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let file = ReportFile::deserialize(deserializer)?;
        let grading = match (file.command, file.weights) {
            (Command::Fest, None) => return Err(serde::de::Error::missing_field("weights")),
            (Command::Fest, Some(weights)) => Some(Grading {
                assignment: file.assignment,
                weights,
                config: file.config,
                disputes: file.disputes,
                doubts: file.doubts,
                voters: file.voters,
                late: file.late,
                reused: file.reused,
                filter: file.filter.or_else(|| filter_in(&file.notices)),
                other_teams: file.other_teams,
                gradescope_visibility: file.gradescope_visibility,
            }),
            _ => None,
        };
        Ok(Self {
            command: file.command,
            complete: file.complete,
            shard: file.shard,
            identity: Identity {
                suite: file.suite_digest,
                settings: file.settings_digest,
                judging: file.judging_digest,
                loose_replies: file.loose_replies_digest,
                setting_parts: file.setting_parts,
                variables: file.variables,
            },
            driver: file.driver,
            drivers: file.drivers,
            hint: None,
            changes: file.baseline,
            oracle: file.oracle,
            validator: file.validator,
            seconds: file.seconds,
            cases: file.cases.into_owned(),
            skipped: file.skipped.into_owned(),
            results: file.results.into_owned(),
            findings: file.findings.into_owned(),
            teams: file.teams.into_owned(),
            grouping: file.grouping,
            notices: file.notices,
            gates: Gates {
                failed: file.failed_gates,
                min_cases: file.min_cases,
                verified_cases: file.verified_cases,
            },
            strength: file.strength.into_owned(),
            grading,
        })
    }
}

/// The first reports of format 1 tell of a filter only in a notice.
fn filter_in(notices: &[String]) -> Option<String> {
    notices.iter().find_map(|notice| {
        let rest = notice.strip_prefix("only cases that match --filter ")?;
        Some(rest.rsplit_once(" were used")?.0.to_owned())
    })
}
