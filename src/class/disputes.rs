//! With no oracle, the drivers themselves can cast doubt on an output file.

use super::standing::CountedCase;
use crate::engine::Tested;
use crate::json::{self, Rules, Value};
use crate::outcome::{CaseInfo, CaseResult, Dispute, Grading};

/// One driver's say on one case.
pub struct Vote {
    pub result: CaseResult,
    /// Its wrong replies, where replies with different digests may still agree.
    stdout: Box<[u8]>,
}

impl Vote {
    pub fn cast(tested: Tested, case: &CountedCase, rules: &Rules) -> Self {
        let is_loose = rules.tolerance.is_some() || !rules.unordered.is_empty();
        let stdout = if is_loose && !case.is_settled { tested.wrong_stdout } else { Vec::new() };
        Self { result: tested.result, stdout: stdout.into() }
    }

    /// Whether the driver gave a well-formed reply. One that never does has no vote.
    fn is_reply(&self) -> bool {
        self.result.passed() || !self.result.detail().reply_digest.is_empty()
    }
}

struct WrongReplies<'a> {
    vote: &'a Vote,
    /// Empty if the digest alone decides.
    values: Vec<Value>,
}

impl<'a> WrongReplies<'a> {
    fn of(vote: &'a Vote) -> Self {
        Self { vote, values: json::parse_bytes(&vote.stdout).unwrap_or_default() }
    }

    fn agree_with(&self, other: &Self, rules: &Rules) -> bool {
        self.vote.result.detail().reply_digest == other.vote.result.detail().reply_digest
            || (!self.values.is_empty() && rules.equal(&self.values, &other.values))
    }
}

/// Notes the doubts on these cases, and which drivers work. `votes` has a row for each driver and a
/// column for each case.
pub fn collect(
    cases: &[&CountedCase],
    votes: &[Vec<Option<Vote>>],
    rules: &Rules,
    grading: &mut Grading,
) {
    for (column, case) in cases.iter().enumerate().filter(|(_, case)| !case.is_settled) {
        let cast = votes.iter().filter_map(|row| row[column].as_ref());
        let Some(camp) = dissenters(cast.filter(|vote| vote.is_reply()).collect(), rules) else {
            continue;
        };
        for id in [&case.loaded.case.id].into_iter().chain(&case.copies) {
            grading.doubts.push(Dispute {
                case: id.clone(),
                reason: String::new(),
                teams: camp.iter().map(|vote| vote.result.driver.clone()).collect(),
                result: Some(camp[0].result.clone()),
            });
        }
    }
    for row in votes {
        if let Some(vote) = row.iter().flatten().find(|vote| vote.is_reply()) {
            grading.voters.insert(vote.result.driver.clone());
        }
    }
}

/// The largest group, of two or more, that gave one wrong reply, if most replies were wrong.
fn dissenters<'a>(replied: Vec<&'a Vote>, rules: &Rules) -> Option<Vec<&'a Vote>> {
    let wrong: Vec<&Vote> = replied.iter().copied().filter(|vote| !vote.result.passed()).collect();
    if wrong.len() * 2 <= replied.len() {
        return None;
    }
    let wrong: Vec<WrongReplies> = wrong.into_iter().map(WrongReplies::of).collect();
    let mut largest = Vec::new();
    for leader in &wrong {
        let agreeing = wrong.iter().filter(|replies| leader.agree_with(replies, rules));
        let camp: Vec<&Vote> = agreeing.map(|replies| replies.vote).collect();
        if camp.len() > largest.len() {
            largest = camp;
        }
    }
    (largest.len() >= 2).then_some(largest)
}

/// Doubts become disputes where most working drivers share them. Only a whole fest knows which
/// drivers work.
pub fn settle(grading: &mut Grading, cases: &[CaseInfo]) {
    let voters = std::mem::take(&mut grading.voters).len();
    for mut doubt in grading.doubts.drain(..) {
        let agreeing = doubt.teams.len();
        if agreeing * 2 > voters {
            doubt.reason = format!(
                "{agreeing} of the {voters} drivers that work agree with one another, and not with its output file"
            );
            grading.disputes.push(doubt);
        }
    }
    grading
        .disputes
        .sort_by_cached_key(|dispute| cases.iter().position(|case| case.id == dispute.case));
    grading.disputes.dedup_by(|a, b| a.case == b.case);
}
