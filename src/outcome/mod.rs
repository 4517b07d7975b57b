//! What a job yields: the data of the JSON report. Every other report is drawn from it alone, so
//! that merged shards give the same reports as one run.
//!
//! Stored reports must stay readable: add fields with a default, and never change one.

mod comparison;
mod fest;
mod finding;
mod result;
mod strength;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub use comparison::{Difference, Drawing, Shown};
pub use fest::{Dispute, HandIn, Marks, Standing, Weights};
pub use finding::{Finding, FindingKind};
pub use result::{CaseResult, Verdict};
use serde::{Deserialize, Serialize};
pub use strength::{Coverage, MissedMistake, Strength};

use crate::text;

pub const FORMAT: u64 = 1;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    #[default]
    List,
    Run,
    Verify,
    Fest,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Counts from 1.
    pub index: usize,
    pub count: usize,
}

impl Shard {
    /// Cases are dealt out like cards, so that each shard gets a share of every team's.
    pub fn takes(shard: Option<Self>, position: usize) -> bool {
        shard.is_none_or(|shard| position % shard.count == shard.index - 1)
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub format: u64,
    pub command: Command,
    pub complete: bool,
    pub shard: Option<Shard>,
    pub suite_digest: String,
    /// Covers every setting that can change a verdict or a mark.
    #[serde(default)]
    pub settings_digest: String,
    pub driver: Option<String>,
    pub oracle: Option<String>,
    #[serde(default)]
    pub seconds: f64,
    pub cases: Vec<CaseInfo>,
    pub results: Vec<CaseResult>,
    pub findings: Vec<Finding>,
    pub teams: Vec<Team>,
    /// Why the run fails, beyond its results and findings.
    #[serde(default)]
    pub failed_gates: Vec<String>,
    #[serde(default)]
    pub notices: Vec<String>,
    #[serde(default)]
    pub disputes: Vec<Dispute>,
    /// In a shard: disputes that stand only if their teams are most of all shards' `voters`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Dispute>,
    /// In a shard: the teams whose drivers replied to any case.
    #[serde(default, skip_serializing_if = "is_default")]
    pub voters: std::collections::BTreeSet<Arc<str>>,
    #[serde(default)]
    pub strength: Vec<Strength>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub min_cases: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub assignment: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub weights: Option<Weights>,
    /// How many executions came from the cache, if there was one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reused: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseInfo {
    pub id: Arc<str>,
    pub team: Arc<str>,
    pub input: Option<Arc<str>>,
    pub output: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub known_failure: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub standing: Option<Standing>,
    /// It earns its author points.
    #[serde(default, skip_serializing_if = "is_default")]
    pub credited: bool,
    /// It comes from `--cases`, not from a hand-in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub added: bool,
    /// How many drivers failed it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub caught: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub excerpts: Option<Box<Excerpts>>,
}

/// The bounded text of a case, for reports that are read away from its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpts {
    pub input: String,
    pub expected: String,
}

impl Excerpts {
    pub fn of(input: &str, expected: &str) -> Box<Self> {
        let [input, expected] = [input, expected].map(|text| text::excerpt(text.as_bytes(), 8192));
        Box::new(Self { input, expected })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Team {
    pub name: Arc<str>,
    #[serde(default)]
    pub cases: usize,
    pub valid_cases: usize,
    /// Under `fest`, by this team's driver; elsewhere, of this team's cases.
    pub passed: usize,
    pub total: usize,
    pub score: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub marks: Option<Marks>,
    #[serde(default)]
    pub needs_attention: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attention: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hand_in: Option<HandIn>,
}

impl Report {
    pub fn new(command: Command) -> Self {
        Self { format: FORMAT, command, complete: true, ..Self::default() }
    }

    /// The error findings of each case that has any.
    pub fn errors_by_case(&self) -> HashMap<&str, Vec<&Finding>> {
        let mut errors: HashMap<_, Vec<_>> = HashMap::new();
        for finding in self.findings.iter().filter(|finding| finding.is_error()) {
            finding.case.iter().for_each(|case| errors.entry(&**case).or_default().push(finding));
        }
        errors
    }

    /// The ids of the cases that failed, expectedly or not.
    pub fn failing_cases(&self) -> HashSet<&str> {
        let failed =
            self.results.iter().filter(|result| !result.passed()).map(|result| &*result.case);
        // `run --oracle` skips an invalid case, but one that the oracle could not judge is not known to be invalid.
        let counts = |finding: &&Finding| {
            finding.is_error() && (self.command == Command::Verify || finding.blames_oracle())
        };
        failed
            .chain(
                self.findings.iter().filter(counts).filter_map(|finding| finding.case.as_deref()),
            )
            .collect()
    }

    /// The ids of the cases that are expected to fail.
    pub fn known_failures(&self) -> HashSet<&str> {
        self.cases.iter().filter(|case| case.known_failure).map(|case| &*case.id).collect()
    }

    /// Whether the exit code is 0.
    pub fn is_success(&self) -> bool {
        if self.command == Command::Fest {
            return true;
        }

        self.failed_gates.is_empty()
            && self.failing_cases().is_subset(&self.known_failures())
            && self.findings.iter().all(|finding| finding.kind != FindingKind::TooFew)
    }

    /// Counts each team's cases, and the results on them, which come in the same order.
    pub fn tally_authors(&mut self) {
        let (errors, mut results) = (self.errors_by_case(), self.results.iter().peekable());
        let mut teams: HashMap<&str, Team> = HashMap::new();
        for case in &self.cases {
            let team = teams
                .entry(&case.team)
                .or_insert_with(|| Team { name: case.team.clone(), ..Team::default() });
            team.cases += 1;
            team.valid_cases +=
                usize::from(self.command != Command::List && !errors.contains_key(&*case.id));
            if let Some(result) = results.next_if(|result| result.case == case.id) {
                team.total += 1;
                team.passed += usize::from(result.passed());
            }
        }
        let without_cases =
            self.teams.iter().filter(|team| !teams.contains_key(&*team.name)).cloned();
        let mut teams: Vec<Team> =
            without_cases.collect::<Vec<_>>().into_iter().chain(teams.into_values()).collect();
        teams.sort_by_cached_key(|team| (text::natural_key(&team.name), team.name.clone()));
        self.teams = teams;
    }
}
