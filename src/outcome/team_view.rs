//! All that a team's own files may show. Nothing in it can hold [`StaffText`](super::StaffText).

use std::collections::HashMap;

use super::result::Detail;
use super::{CaseInfo, CaseResult, Finding, Report, Team, Verdict, Weights, Withheld, attention};

/// Why the staff's part broke down is for staff.
const UNJUDGED: &str =
    "the staff's program failed on this case, which says nothing about your work";

pub struct TeamView<'a> {
    /// Its notes are those that the team may read.
    pub team: Team,
    pub findings: Vec<Finding<Withheld>>,
    pub results: Vec<CaseResult<Withheld>>,
    pub own_cases: Vec<&'a CaseInfo>,
    pub failed_cases: HashMap<&'a str, &'a CaseInfo>,
    pub assignment: Option<&'a str>,
    pub filter: Option<&'a str>,
    pub weights: &'a Weights,
    pub not_final: Option<String>,
}

impl<'a> TeamView<'a> {
    /// `results` are the team's, and `cases` has all of the report's by id.
    pub fn of(
        report: &'a Report,
        team: &Team,
        results: &[CaseResult],
        cases: &HashMap<&'a str, &'a CaseInfo>,
    ) -> Option<Self> {
        let grading = report.grading.as_ref()?;
        let results: Vec<_> = results.iter().map(result_for_team).collect();
        let failed = results.iter().filter(|result| !result.passed());
        let failed_cases = failed.filter_map(|result| cases.get_key_value(&*result.case));
        let attention = attention::notes(team, &grading.weights, &results);
        Some(Self {
            team: Team { needs_attention: !attention.is_empty(), attention, ..team.clone() },
            findings: report.own_findings(team).map(finding_for_team).collect(),
            own_cases: report
                .cases
                .iter()
                .filter(|case| case.team == team.name && !case.added)
                .collect(),
            failed_cases: failed_cases.map(|(&id, &case)| (id, case)).collect(),
            results,
            assignment: grading.assignment.as_deref(),
            filter: grading.filter.as_deref(),
            weights: &grading.weights,
            not_final: report.not_final(),
        })
    }
}

/// Each field is named, so that a new one is shown to teams only on purpose.
fn finding_for_team(finding: &Finding) -> Finding<Withheld> {
    let all = finding.clone();
    let (message, help) = if all.blames_oracle() {
        (UNJUDGED.into(), String::new())
    } else {
        (all.team_message.unwrap_or(all.message), all.help)
    };
    Finding {
        case: all.case,
        team: all.team,
        kind: all.kind,
        severity: all.severity,
        file: all.file,
        line: all.line,
        column: all.column,
        message,
        team_message: None,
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

fn result_for_team(result: &CaseResult) -> CaseResult<Withheld> {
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
        rejected: all.rejected,
        dialogue: all.dialogue,
        source: all.source,
        exit_code: all.exit_code,
        was_accepted: all.was_accepted,
        unconfirmed: all.unconfirmed,
        ..Detail::default()
    });
    CaseResult {
        case: all.case,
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
