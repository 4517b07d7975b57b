//! What follows from a run's results. This reads the report alone, so that merged shards agree.

use anyhow::{Result, bail};

use crate::outcome::{Finding, FindingKind, Report, start_failure, void_blind_rejections};

/// A driver that never started gets one message, not a failure for each case. It ends the run
/// unless another did start.
pub fn ensure_started(report: &mut Report) -> Result<()> {
    let unstarted = report.rows().filter_map(start_failure);
    let messages: Vec<String> =
        unstarted.map(|first| format!("{}: {}", first.driver, first.message)).collect();
    if !messages.is_empty() && messages.len() == report.rows().count() {
        bail!(messages.join("; "));
    }
    report.gates.failed.extend(messages);
    Ok(())
}

/// Tallies a run, and holds a whole one to its gates. A shard leaves those to `merge`.
pub fn conclude(report: &mut Report) {
    if report.is_whole() {
        void_blind_rejections(&report.cases, &mut report.results);
    }
    report.tally_authors();
    if !report.is_whole() {
        return;
    }
    report.notices.extend(report.oracle_doubts());
    let without_errors = report.teams.iter().map(|team| team.valid_cases).sum();
    let valid = report.gates.verified_cases.unwrap_or(without_errors);
    if let Some(least) = report.gates.min_cases
        && valid < least
    {
        let valid = text::count(valid, "valid case");
        report.findings.push(Finding::new(
            FindingKind::TooFew,
            format!("the suite has {valid}, and --min-cases asks for {least}"),
            "look for cases that were deleted, renamed or broken",
        ));
    }
    if report.results.is_empty() && !report.cases.is_empty() {
        let gate = "the driver was not run at all, since no case is valid";
        report.gates.failed.push(gate.into());
    }
}
