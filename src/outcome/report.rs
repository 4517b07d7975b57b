//! The whole outcome of a job, and the questions that every reader asks of it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    CaseInfo, CaseResult, Changes, Dispute, Excuse, Finding, FindingKind, Grading, Grouping,
    HandIn, Identity, Shard, Strength, Team, is_default, oracle_doubt,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    #[default]
    List,
    Run,
    Verify,
    Fest,
}

serde_plain::derive_display_from_serialize!(Command);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub command: Command,
    /// False if the job was stopped before its end.
    pub complete: bool,
    pub shard: Option<Shard>,
    #[serde(flatten, skip_deserializing)]
    pub identity: Identity,
    pub driver: Option<String>,
    /// Where `run` had several side by side: their names. The results then come driver by driver.
    #[serde(default, skip_serializing_if = "is_default")]
    pub drivers: Vec<Arc<str>>,
    pub oracle: Option<String>,
    /// Under `run`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub validator: Option<String>,
    #[serde(default)]
    pub seconds: f64,
    pub cases: Vec<CaseInfo>,
    /// Cases that the suite says to skip. Of shards, the first has them all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<CaseInfo>,
    pub results: Vec<CaseResult>,
    pub findings: Vec<Finding>,
    pub teams: Vec<Team>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub grouping: Grouping,
    #[serde(default)]
    pub notices: Vec<String>,
    #[serde(flatten, skip_deserializing)]
    pub gates: Gates,
    /// Under `--baseline`.
    #[serde(rename = "baseline", default, skip_serializing_if = "is_default")]
    pub changes: Option<Changes>,
    /// Advice for the terminal, which is not stored.
    #[serde(skip)]
    pub hint: Option<String>,
    #[serde(default)]
    pub strength: Vec<Strength>,
    /// Only a fest has this. Its results are those of the teams' own drivers.
    #[serde(flatten, skip_deserializing, serialize_with = "super::file::grading")]
    pub grading: Option<Grading>,
}

#[derive(PartialEq)]
pub enum Conclusion {
    Failed,
    Passed,
    Graded,
    Listed,
}

/// What can fail a run, beyond its results and findings.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Gates {
    #[serde(rename = "failed_gates", default)]
    pub failed: Vec<String>,
    /// A shard carries this for `merge` to enforce.
    #[serde(skip_serializing_if = "is_default")]
    pub min_cases: Option<usize>,
    /// How many cases of the whole suite `verify` calls valid, where the run itself cannot tell.
    #[serde(skip_serializing_if = "is_default")]
    pub verified_cases: Option<usize>,
}

impl Report {
    pub fn new(command: Command) -> Self {
        Self { command, complete: true, ..Self::default() }
    }

    pub fn took(&mut self, time: std::time::Duration) {
        self.seconds = super::to_microseconds(time.as_secs_f64());
    }

    /// Whether it covers all of its job: it is no shard, and was not stopped.
    pub fn is_whole(&self) -> bool {
        self.complete && self.shard.is_none()
    }

    pub fn is_by_teams(&self) -> bool {
        self.grading.as_ref().is_some_and(|grading| grading.by_teams)
    }

    /// Why a fest's marks are not final, if they are not.
    pub fn not_final(&self) -> Option<String> {
        let filter = &self.grading.as_ref()?.filter;
        if !self.is_whole() {
            return Some("not final: this is only part of a fest, so it has no marks".into());
        }
        Some(format!("not final: only cases that match --filter {} were used", filter.as_ref()?))
    }

    /// Whether the fixtures themselves are under test, so that a valid one passes and an invalid
    /// one fails.
    pub fn judges_fixtures(&self) -> bool {
        self.command == Command::Verify
    }

    /// A tally by folder would then only list the cases again.
    pub fn has_a_folder_for_each_case(&self) -> bool {
        self.grouping == Grouping::Folder && self.teams.len() == self.cases.len()
    }

    /// Whether a tally by team, folder or file says anything.
    pub fn has_groups(&self) -> bool {
        self.teams.len() > 1 && !self.has_a_folder_for_each_case()
    }

    pub fn assignment(&self) -> Option<&str> {
        self.grading.as_ref()?.assignment.as_deref()
    }

    /// Each case's index, by its id.
    pub fn case_positions(&self) -> HashMap<&str, usize> {
        self.cases.iter().map(|case| &*case.id).zip(0..).collect()
    }

    /// A driver's name, where it takes that to tell its results from the others'.
    pub fn driver_label(&self, driver: &str) -> Option<&str> {
        self.drivers.iter().map(|name| &**name).find(|name| *name == driver)
    }

    pub fn is_matrix(&self) -> bool {
        !self.drivers.is_empty()
    }

    /// The results, in a slice for each driver where there are several. Each follows the cases' order.
    pub fn rows(&self) -> impl Iterator<Item = &[CaseResult]> {
        let has_rows = self.is_matrix() || self.grading.is_some();
        self.results.chunk_by(move |a, b| !has_rows || a.driver == b.driver)
    }

    pub fn hand_ins_mut(&mut self) -> impl Iterator<Item = &mut HandIn> {
        let late = self
            .grading
            .iter_mut()
            .flat_map(|grading| &mut grading.late)
            .map(|late| &mut late.hand_in);
        self.teams.iter_mut().filter_map(|team| team.hand_in.as_mut()).chain(late)
    }

    /// Those of disputes and of late hand-ins too.
    pub fn all_results_mut(&mut self) -> impl Iterator<Item = &mut CaseResult> {
        let in_grading = self.grading.iter_mut().flat_map(|grading| {
            let disputes = grading.disputes.iter_mut().chain(&mut grading.doubts);
            let camps = grading.tallies.iter_mut().flat_map(|tally| &mut tally.camps);
            let late = grading.late.iter_mut().flat_map(|late| &mut late.results);
            disputes
                .filter_map(|dispute| dispute.result.as_mut())
                .chain(late)
                .chain(camps.map(|camp| &mut camp.result))
        });
        self.results.iter_mut().chain(in_grading)
    }

    /// Takes over those of another part of the same fest, in which other cases may have failed.
    pub fn take_handouts(&mut self, same_cases: Vec<CaseInfo>) {
        for (ours, theirs) in self.cases.iter_mut().zip(same_cases) {
            if ours.handouts.is_empty() {
                ours.handouts = theirs.handouts;
            }
        }
    }

    /// Those of the class that it does not grade.
    pub fn other_teams(&self) -> &[Arc<str>] {
        self.grading.as_ref().map_or(&[], |grading| &grading.other_teams)
    }

    pub fn disputes(&self) -> &[Dispute] {
        self.grading.as_ref().map_or(&[], |grading| &grading.disputes)
    }

    /// The findings in a team's hand-in. A case from `--cases` may bear its name too.
    pub fn own_findings<'a>(&'a self, team: &'a Team) -> impl Iterator<Item = &'a Finding> {
        let is_added = |id| self.cases.iter().any(|case| case.added && Some(&case.id) == id);
        let findings = self.findings.iter();
        findings.filter(move |found| found.team == team.name && !is_added(found.case.as_ref()))
    }

    /// The error findings of each case that has any.
    pub fn errors_by_case(&self) -> HashMap<&str, Vec<&Finding>> {
        let mut errors: HashMap<_, Vec<_>> = HashMap::new();
        for finding in self.findings.iter().filter(|finding| finding.is_error()) {
            if let Some(case) = &finding.case {
                errors.entry(&**case).or_default().push(finding);
            }
        }
        errors
    }

    /// The ids of the cases that failed, expectedly or not.
    pub fn failing_cases(&self) -> HashSet<&str> {
        let failures = self.results.iter().filter(|result| !result.passed());
        failures.map(|result| &*result.case).chain(self.failing_fixtures()).collect()
    }

    /// The ids of the cases that fail by a finding.
    pub fn failing_fixtures(&self) -> HashSet<&str> {
        let mut failing = HashSet::new();
        for finding in self.findings.iter().filter(|finding| finding.is_error()) {
            // `run --oracle` skips an invalid case, but an unjudged one is not known to be invalid.
            if self.judges_fixtures() || finding.blames_oracle() {
                failing.extend(finding.case.as_deref());
            }
        }
        failing
    }

    /// The ids of the cases that are expected to fail.
    pub fn known_failures(&self) -> HashSet<&str> {
        self.cases.iter().filter(|case| case.known_failure).map(|case| &*case.id).collect()
    }

    /// Tells why a failed result does not fail the run. The first reports of format 1 mark only its case.
    pub fn excuses(&self) -> impl Fn(&CaseResult) -> Option<Excuse> {
        let known = self.known_failures();
        move |result| match result.detail().excuse {
            None if known.contains(&*result.case) => Some(Excuse::KnownFailure),
            excuse => excuse,
        }
    }

    /// Warns of each author whose every input the oracle refused, or once if that is all of them.
    pub fn oracle_doubts(&self) -> Vec<String> {
        if self.teams.iter().all(|team| team.valid_cases == 0) {
            return Vec::from_iter(oracle_doubt(&self.findings));
        }
        let doubt_for = |team: &Team| {
            let own = self.findings.iter().filter(|finding| finding.team == team.name);
            Some(format!("{}: {}", team.name, oracle_doubt(own)?))
        };
        self.teams.iter().filter(|team| team.valid_cases == 0).filter_map(doubt_for).collect()
    }

    /// Whether the exit code is 0. Low marks do not fail a fest.
    pub fn is_success(&self) -> bool {
        if self.grading.is_some() {
            return true;
        }
        let excuse = self.excuses();
        self.gates.failed.is_empty()
            && self.results.iter().all(|result| result.passed() || excuse(result).is_some())
            && self.failing_fixtures().is_subset(&self.known_failures())
            && self.findings.iter().all(|finding| finding.kind != FindingKind::TooFew)
    }

    pub fn conclusion(&self) -> Conclusion {
        match self.command {
            _ if !self.complete || !self.is_success() => Conclusion::Failed,
            Command::Run | Command::Verify => Conclusion::Passed,
            Command::Fest => Conclusion::Graded,
            Command::List => Conclusion::Listed,
        }
    }

    /// Results go driver by driver, and like findings follow the order of the cases.
    pub fn restore_order(&mut self) {
        let cases: HashMap<&str, usize> =
            self.cases.iter().map(|case| &*case.id).zip(0..).collect();
        let with_drivers = self.teams.iter().filter(|team| team.hand_in.is_some());
        let drivers: HashMap<&str, usize> = with_drivers
            .map(|team| &team.name)
            .chain(&self.drivers)
            .map(|name| &**name)
            .zip(0..)
            .collect();
        self.results
            .sort_by_cached_key(|result| (drivers.get(&*result.driver), cases.get(&*result.case)));
        for list in self.changes.iter_mut().flat_map(Changes::lists) {
            list.sort_by_cached_key(|change| {
                (drivers.get(&*change.driver), cases.get(&*change.case))
            });
        }
        self.findings
            .sort_by_cached_key(|finding| finding.case.as_deref().and_then(|case| cases.get(case)));
    }

    /// Counts each team's cases, and the results on them, which come in the same order. Teams that
    /// are listed already and have no case stay listed.
    pub fn tally_authors(&mut self) {
        let errors = self.errors_by_case();
        let was_examined = self.command != Command::List;
        let mut rows: Vec<_> = self.rows().map(|row| row.iter().peekable()).collect();
        let mut teams: HashMap<&str, Team> = HashMap::new();
        for case in &self.cases {
            let team = teams.entry(&case.team).or_insert_with(|| Team::named(&case.team));
            team.cases += 1;
            if was_examined && !errors.contains_key(&*case.id) {
                team.valid_cases += 1;
            }
            for result in
                rows.iter_mut().filter_map(|row| row.next_if(|result| result.case == case.id))
            {
                team.total += 1;
                team.passed += usize::from(result.passed());
            }
        }
        for team in &self.teams {
            teams.entry(&team.name).or_insert_with(|| team.clone());
        }
        let mut teams: Vec<Team> = teams.into_values().collect();
        teams.sort_by_cached_key(|team| (text::natural_key(&team.name), team.name.clone()));
        self.teams = teams;
    }
}
