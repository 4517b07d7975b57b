//! All that a team's own files may show. Nothing in it can hold [`StaffText`](super::StaffText),
//! and of hidden cases it has only counts.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::case_names::{CaseNames, own_path};
use super::result::Detail;
use super::{
    CaseInfo, CaseResult, Dispute, Finding, FindingKind, Group, Report, Standing, Team, Verdict,
    Weights, Withheld, attention,
};

/// Why the staff's part broke down is for staff.
const UNJUDGED: &str =
    "the staff's program failed on this case, which says nothing about your work";

pub struct TeamView<'a> {
    /// Its notes are those that the team may read.
    pub team: Team,
    pub findings: Vec<Finding<Withheld>>,
    pub results: Vec<CaseResult<Withheld>>,
    /// The groups, and then the rest.
    pub parts: Vec<PartView>,
    pub own_cases: Vec<CaseInfo>,
    /// Why each of its disputed cases is, by their names.
    pub disputes: HashMap<Arc<str>, String>,
    /// By the names that the results give them.
    pub failed_cases: HashMap<Arc<str>, &'a CaseInfo>,
    pub assignment: Option<&'a str>,
    pub filter: Option<&'a str>,
    pub weights: &'a Weights,
    pub not_final: Option<String>,
}

pub struct PartView {
    pub group: Group,
    /// Indexes into the view's results.
    pub results: Vec<usize>,
    pub hidden: HiddenCounts,
}

/// How many hidden cases got each verdict.
#[derive(Default)]
pub struct HiddenCounts(pub BTreeMap<Verdict, usize>);

impl HiddenCounts {
    pub fn passed(&self) -> usize {
        self.0.get(&Verdict::Pass).copied().unwrap_or(0)
    }

    pub fn total(&self) -> usize {
        self.0.values().sum()
    }
}

/// Gives each team its view of one report.
pub struct TeamViews<'a> {
    report: &'a Report,
    cases: HashMap<&'a str, &'a CaseInfo>,
    names: CaseNames<'a>,
}

impl<'a> TeamViews<'a> {
    pub fn of(report: &'a Report) -> Self {
        Self {
            report,
            cases: report.cases.iter().map(|case| (&*case.id, case)).collect(),
            names: CaseNames::of(report),
        }
    }

    fn name_for(&self, id: &Arc<str>, team: &Team) -> Arc<str> {
        let Some(case) = self.cases.get(&**id) else { return id.clone() };
        self.names.open_name(case, team).unwrap_or_else(|| case.label())
    }

    fn own_dispute(&self, dispute: &Dispute, team: &Team) -> Option<(Arc<str>, String)> {
        self.cases.get(&*dispute.case).filter(|case| case.team == team.name)?;
        let why = match (&dispute.rival, &dispute.result) {
            (Some(rival), _) => {
                // With no label, a hidden case reads like another team's.
                let visible = self.cases.get(&*rival.case).filter(|other| !other.hidden);
                let name = visible.and_then(|other| self.names.open_name(other, team));
                let name = name.as_deref().unwrap_or("another case");
                format!("{name} has the same input and another output, and either may be right")
            }
            (None, Some(result)) if result.verdict != Verdict::BadFixture => dispute.reason.clone(),
            (None, _) => UNJUDGED.into(),
        };
        Some((self.name_for(&dispute.case, team), why))
    }

    /// `results` are the team's.
    pub fn for_team(&self, team: &Team, results: &[CaseResult]) -> Option<TeamView<'a>> {
        let report = self.report;
        let grading = report.grading.as_ref()?;
        let case = |id: &str| self.cases.get(id).copied();
        let blank =
            |group| PartView { group, results: Vec::new(), hidden: HiddenCounts::default() };
        let mut parts: Vec<_> = grading.weights.parts().into_iter().map(blank).collect();
        let (all, mut results) = (results, Vec::new());
        let mut failed_cases = HashMap::new();
        for result in all {
            let case = case(&result.case);
            let group = case.and_then(|case| case.group.as_deref()).unwrap_or(Group::REST);
            let part = parts.iter_mut().find(|part| *part.group.name == *group)?;
            if case.is_some_and(|case| case.hidden) {
                *part.hidden.0.entry(result.verdict).or_default() += 1;
            } else {
                part.results.push(results.len());
                let name = self.name_for(&result.case, team);
                if let Some(case) = case.filter(|_| !result.passed()) {
                    failed_cases.insert(name.clone(), case);
                }
                results.push(result_for_team(result, name));
            }
        }
        let tells_of_hidden = |finding: &Finding| {
            let own = finding.case.as_deref().and_then(case);
            finding.kind == FindingKind::Duplicate && own.is_some_and(|own| own.repeats_hidden)
        };
        let findings = report.own_findings(team).filter(|finding| !tells_of_hidden(finding));
        let attention = attention::notes(team, &grading.weights, &results);
        Some(TeamView {
            team: Team { needs_attention: !attention.is_empty(), attention, ..team.clone() },
            findings: findings
                .map(|finding| finding_for_team(finding, team, |id| self.name_for(id, team)))
                .collect(),
            parts,
            own_cases: report
                .cases
                .iter()
                .filter(|case| case.team == team.name && !case.added)
                .map(|case| case_for_team(case, self.name_for(&case.id, team)))
                .collect(),
            disputes: report
                .disputes()
                .iter()
                .filter_map(|dispute| self.own_dispute(dispute, team))
                .collect(),
            failed_cases,
            results,
            assignment: grading.assignment.as_deref(),
            filter: grading.filter.as_deref(),
            weights: &grading.weights,
            not_final: report.not_final(),
        })
    }
}

/// Every driver is marked on the input of a hidden case's copy.
fn case_for_team(case: &CaseInfo, id: Arc<str>) -> CaseInfo {
    let is_run_as_hidden = case.repeats_hidden && case.standing == Some(Standing::Duplicate);
    let standing = if is_run_as_hidden { Some(Standing::Counted) } else { case.standing };
    CaseInfo {
        id,
        standing,
        repeats_hidden: false,
        excerpts: None,
        handouts: Box::default(),
        ..case.clone()
    }
}

/// Each field is named, so that a new one is shown to teams only on purpose.
fn finding_for_team(
    finding: &Finding,
    team: &Team,
    name_for: impl Fn(&Arc<str>) -> Arc<str>,
) -> Finding<Withheld> {
    let all = finding.clone();
    let (mut message, help) = if all.blames_oracle() {
        (UNJUDGED.into(), String::new())
    } else {
        (all.team_message.unwrap_or(all.message), all.help)
    };
    if let Some(original) = &all.original {
        message = message.replace(&**original, &name_for(original));
    }
    Finding {
        case: all.case.as_ref().map(name_for),
        team: all.team,
        kind: all.kind,
        severity: all.severity,
        file: all.file.map(|file| own_path(&file, team).unwrap_or(file)),
        line: all.line,
        column: all.column,
        message,
        team_message: None,
        original: None,
        help,
        source: all.source,
        stderr: Withheld,
        differences: all.differences,
        more_differences: all.more_differences,
        drawing: all.drawing,
        text_diff: all.text_diff,
        refusal: None,
        shares_file: all.shares_file,
    }
}

fn result_for_team(result: &CaseResult, case: Arc<str>) -> CaseResult<Withheld> {
    let all = result.clone();
    let message = match &result.detail().team_message {
        _ if all.verdict == Verdict::BadFixture => UNJUDGED.into(),
        Some(message) => message.as_str().into(),
        None => all.message,
    };
    let detail = all.detail.map(|all| Detail {
        help: all.help,
        more_differences: all.more_differences,
        drawing: all.drawing,
        text_diff: all.text_diff,
        file_diffs: all.file_diffs,
        rejected: all.rejected,
        dialogue: all.dialogue,
        source: all.source,
        team_rerun: all.team_rerun,
        replay: all.replay,
        exit_code: all.exit_code,
        was_accepted: all.was_accepted,
        unconfirmed: all.unconfirmed,
        ..Detail::default()
    });
    CaseResult {
        case,
        driver: all.driver,
        verdict: all.verdict,
        seconds: all.seconds,
        cpu_seconds: all.cpu_seconds,
        peak_bytes: all.peak_bytes,
        warm: all.warm,
        message,
        stdout: all.stdout,
        stderr: all.stderr,
        differences: all.differences,
        detail: detail.map(Box::new),
    }
}
