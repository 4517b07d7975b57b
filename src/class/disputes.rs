//! With no oracle, the drivers themselves can cast doubt on an output file.

use std::sync::OnceLock;

use super::entrant::Entrant;
use super::standing::CountedCase as Task;
use crate::json::{self, Rules};
use crate::outcome::{CaseInfo, CaseResult, Dispute, Grading};

/// Notes the doubts on these cases, and which drivers work.
pub fn collect(tasks: &[&Task], entrants: &[Entrant], rules: &Rules, grading: &mut Grading) {
    for (index, task) in tasks.iter().enumerate().filter(|(_, task)| !task.is_settled) {
        let results: Vec<_> =
            entrants.iter().filter_map(|entrant| entrant.results[index].get()).collect();
        grading.doubts.extend(doubts(task, &results, rules));
    }
    let works = |entrant: &&Entrant| entrant.results.iter().filter_map(OnceLock::get).any(is_reply);
    grading.voters =
        entrants.iter().filter(works).map(|entrant| entrant.member.name.clone()).collect();
}

/// Whether the driver gave a well-formed reply. One that never does has no vote.
fn is_reply(result: &CaseResult) -> bool {
    result.passed() || !result.detail().reply_digest.is_empty()
}

/// A case, and its copies, if two or more drivers and most that replied gave one wrong reply.
fn doubts(task: &Task, results: &[&CaseResult], rules: &Rules) -> Vec<Dispute> {
    let replied: Vec<&CaseResult> =
        results.iter().copied().filter(|result| is_reply(result)).collect();
    let wrong: Vec<&CaseResult> =
        replied.iter().copied().filter(|result| !result.passed()).collect();
    if wrong.len() * 2 <= replied.len() {
        return Vec::new();
    }
    let replies: Vec<_> = wrong.iter().map(|result| json::parse(&result.stdout).ok()).collect();
    let agree = |a: usize, b: usize| {
        wrong[a].detail().reply_digest == wrong[b].detail().reply_digest
            || replies[a].as_ref().zip(replies[b].as_ref()).is_some_and(|(a, b)| rules.equal(a, b))
    };
    let camps = (0..wrong.len())
        .rev()
        .map(|a| (0..wrong.len()).filter(|&b| agree(a, b)).map(|b| wrong[b]).collect::<Vec<_>>());
    let Some(camp) = camps.max_by_key(Vec::len).filter(|camp| camp.len() >= 2) else {
        return Vec::new();
    };
    let teams: Vec<_> = camp.iter().map(|result| result.driver.clone()).collect();
    let doubt = |case: &std::sync::Arc<str>| Dispute {
        case: case.clone(),
        reason: String::new(),
        teams: teams.clone(),
        result: Some(camp[0].clone()),
    };
    [&task.loaded.case.id].into_iter().chain(&task.copies).map(doubt).collect()
}

/// Doubts become disputes where most working drivers share them. Only a whole fest knows which
/// drivers work.
pub fn settle(grading: &mut Grading, cases: &[CaseInfo]) {
    let voters = std::mem::take(&mut grading.voters).len();
    let upheld = grading.doubts.drain(..).filter(|doubt| doubt.teams.len() * 2 > voters);
    grading.disputes.extend(upheld.map(|doubt| Dispute {
        reason: format!("{} of the {voters} drivers that work agree with one another, and not with its output file", doubt.teams.len()),
        ..doubt
    }));
    grading
        .disputes
        .sort_by_cached_key(|dispute| cases.iter().position(|case| case.id == dispute.case));
    grading.disputes.dedup_by(|a, b| a.case == b.case);
}
