//! With no oracle, the drivers themselves can cast doubt on an output file.

use super::selection::Task;
use crate::json::{self, Rules};
use crate::outcome::{CaseResult, Dispute, Verdict};

/// A case is disputed when two or more drivers, and most of those that replied at all, give one
/// and the same wrong reply. A driver that crashes or prints nothing has no vote.
pub fn on(task: &Task, results: &[&CaseResult], rules: &Rules) -> Vec<Dispute> {
    let wrong: Vec<&CaseResult> = results
        .iter()
        .copied()
        .filter(|result| {
            result.verdict == Verdict::Mismatch && !result.detail().reply_digest.is_empty()
        })
        .collect();
    let voters = wrong.len() + results.iter().filter(|result| result.passed()).count();
    if task.is_settled || wrong.len() * 2 <= voters {
        return Vec::new();
    }
    let replies: Vec<_> = wrong.iter().map(|result| json::parse(&result.stdout).ok()).collect();
    let agree = |a: usize, b: usize| {
        wrong[a].detail().reply_digest == wrong[b].detail().reply_digest
            || replies[a].as_ref().zip(replies[b].as_ref()).is_some_and(|(a, b)| rules.equal(a, b))
    };
    let mut camps = (0..wrong.len())
        .map(|a| (0..wrong.len()).filter(|&b| agree(a, b)).map(|b| wrong[b]).collect::<Vec<_>>());
    let Some(camp) = camps.find(|camp| camp.len() >= 2 && camp.len() * 2 > voters) else {
        return Vec::new();
    };
    let dispute = Dispute {
        case: task.id.clone(),
        reason: format!(
            "{} of the {voters} drivers that replied agree with one another, and not with its output file",
            camp.len()
        ),
        teams: camp.iter().map(|result| result.driver.clone()).collect(),
        result: Some(camp[0].clone()),
    };
    let copy = |case: &std::sync::Arc<str>| Dispute {
        case: case.clone(),
        reason: format!("it repeats the disputed {}", task.id),
        teams: Vec::new(),
        result: None,
    };
    [dispute].into_iter().chain(task.copies.iter().map(copy)).collect()
}
