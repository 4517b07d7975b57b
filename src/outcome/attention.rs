//! What a team's results say that its marks do not. No mark rests on any of it.

use super::{Aside, CaseResult, HandIn, Team, Verdict, Weights};

const NO_MOUNTS: &str = "this machine refuses the user namespace that would give it a /tmp, a /dev/shm and pseudo-terminals";

/// The reasons for staff to look at a team.
pub fn notes<S: Aside>(team: &Team, weights: &Weights, results: &[CaseResult<S>]) -> Vec<String> {
    let Some(hand_in) = &team.hand_in else { return Vec::new() };
    let mut notes = hand_in.warnings.clone();
    if hand_in.late_days() > 0 || !results.iter().all(CaseResult::passed) {
        notes.extend_from_slice(&hand_in.leads.on_time);
    }
    if team.marks.as_ref().is_some_and(|marks| marks.tests < weights.pairs_max) {
        notes.extend_from_slice(&hand_in.leads.tests);
    }
    if hand_in.command.is_none() || (!results.is_empty() && !results.iter().any(CaseResult::passed))
    {
        notes.extend(hand_in.leads.late.clone());
    }
    if hand_in.build_failed && lacked_mounts(hand_in, &hand_in.build_log) {
        notes.push(format!("the sandbox may have stopped its build ({NO_MOUNTS})"));
    }
    if hand_in.command.is_none() || results.is_empty() {
        return notes;
    }
    notes.extend(general_failure(results));
    if let Some(accepted) = Failures::among(results, |result| result.detail().was_accepted) {
        notes.push(format!(
            "on {} the referee accepted, and the driver failed only afterwards; --stop-driver ends a dialogue at that point",
            accepted.cases
        ));
    }
    notes.extend(denial(hand_in, results));
    if let Some(unjudged) = Failures::among(results, |result| result.verdict == Verdict::BadFixture)
    {
        notes.push(format!(
            "{} could not be judged and count as failed: {}",
            unjudged.cases, unjudged.first.message
        ));
    }
    if let Some(slow) = Failures::among(results, |result| result.detail().unconfirmed) {
        notes.push(format!(
            "{} timed out with no second try, since other second tries timed out too",
            slow.cases
        ));
    }
    notes
}

/// A sign that the driver does not work here at all.
fn general_failure<S: Aside>(results: &[CaseResult<S>]) -> Option<String> {
    if let Some(lacking) = Failures::among(results, |result| result.detail().exit_code == Some(127))
    {
        return Some(format!(
            "this machine lacks a command that its driver needs (exit code 127 on {}){}",
            lacking.cases,
            cause(lacking.first)
        ));
    }
    let first = &results[0];
    let are_alike =
        results.iter().all(|result| result.generic_failure() == first.generic_failure());
    if results.len() > 1 && first.generic_failure().is_some() && are_alike {
        let count = results.len();
        return Some(format!(
            "all {count} cases failed the same way: {}{}",
            first.message,
            cause(first)
        ));
    }
    if let Some(unstarted) =
        Failures::among(results, |result| result.verdict == Verdict::SpawnError)
    {
        return Some(format!("on {}, {}", unstarted.cases, unstarted.first.message));
    }
    if !results.iter().any(CaseResult::passed) {
        return Some(format!(
            "its driver passed no case; on the first, {}{}",
            first.message,
            cause(first)
        ));
    }
    None
}

/// A sign that the sandbox kept the driver from something.
fn denial<S: Aside>(hand_in: &HandIn, results: &[CaseResult<S>]) -> Option<String> {
    let needy = Failures::among(results, |result| lacked_mounts(hand_in, &result.stderr));
    let why = if needy.is_some() { format!("{NO_MOUNTS}; ") } else { String::new() };
    let denied =
        needy.or_else(|| Failures::among(results, |result| was_denied(hand_in, &result.stderr)))?;
    let is_dialogue = denied.first.detail().dialogue.is_some();
    let more = if is_dialogue { ", or --loopback" } else { "" };
    Some(format!(
        "the sandbox may have stopped it on {} ({why}see --allow-read and --allow-write{more}){}",
        denied.cases,
        cause(denied.first)
    ))
}

fn was_denied(hand_in: &HandIn, stderr: &str) -> bool {
    let says = |words: &[&str]| words.iter().any(|word| stderr.contains(word));
    // The machine's /tmp is not denied, but out of sight.
    let missed_tmp =
        hand_in.private_mounts && says(&["/tmp/"]) && says(&["No such file", "not found"]);
    hand_in.sandboxed && (missed_tmp || says(&["ermission denied", "Read-only file system"]))
}

/// Paths in the team's own scratch space have been cut from what it printed.
fn lacked_mounts(hand_in: &HandIn, stderr: &str) -> bool {
    let names = ["/tmp", "/dev/shm", "/dev/ptmx", "openpty", "forkpty", "pseudo-terminal"];
    let was_refused = was_denied(hand_in, stderr) && names.iter().any(|name| stderr.contains(name));
    hand_in.sandboxed
        && !hand_in.private_mounts
        && (was_refused || stderr.contains("out of pty devices"))
}

/// A colon and what the driver said of its failure, if it said anything.
fn cause<S: Aside>(result: &CaseResult<S>) -> String {
    text::cause(&result.stderr, 160).map(|line| format!(": {line}")).unwrap_or_default()
}

struct Failures<'a, S: Aside> {
    first: &'a CaseResult<S>,
    /// "3 cases".
    cases: String,
}

impl<'a, S: Aside> Failures<'a, S> {
    fn among(results: &'a [CaseResult<S>], test: impl Fn(&CaseResult<S>) -> bool) -> Option<Self> {
        let mut found = results.iter().filter(|result| !result.passed() && test(result));
        let first = found.next()?;
        Some(Self { first, cases: text::count(1 + found.count(), "case") })
    }
}
