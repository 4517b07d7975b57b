//! With no oracle, the drivers themselves can cast doubt on an output file.

use crate::check::Judge;
use crate::class::cases::standing::CountedCase;
use crate::engine::{Engine, Tested};
use crate::outcome::{CaseInfo, CaseResult, Dispute, Grading};
use crate::suite::{Document, Expect};

/// One driver's say on one case.
pub struct Vote {
    pub result: CaseResult,
    /// Its wrong replies, where replies with different digests may still agree.
    replies: Option<Box<Document>>,
}

impl Vote {
    pub fn cast(tested: Tested, case: &CountedCase, judge: &Judge) -> Self {
        let replies =
            if judge.is_loose() && !case.is_settled { tested.wrong_replies } else { None };
        Self { result: tested.result, replies: replies.map(Box::new) }
    }

    fn agrees_with(&self, other: &Self, judge: &Judge) -> bool {
        if self.result.detail().reply_digest == other.result.detail().reply_digest {
            return true;
        }
        let (Some(ours), Some(theirs)) = (&self.replies, &other.replies) else { return false };
        judge.are_equal(ours, theirs)
    }

    /// Whether the driver gave a well-formed reply. One that never does has no vote.
    fn is_reply(&self) -> bool {
        self.result.passed() || !self.result.detail().reply_digest.is_empty()
    }
}

/// Notes the doubts on these cases, and which drivers work. `votes` has a row for each driver and a
/// column for each case.
pub fn collect(
    cases: &[&CountedCase],
    votes: &[&[Option<Vote>]],
    engine: &Engine,
    grading: &mut Grading,
) {
    for (column, case) in cases.iter().enumerate().filter(|(_, case)| !case.is_settled) {
        let cast = votes.iter().filter_map(|row| row[column].as_ref());
        let replied = cast.filter(|vote| vote.is_reply()).collect();
        let Some(camp) = dissenters(replied, engine.judge(&case.loaded.case)) else {
            continue;
        };
        for id in [&case.loaded.case.id].into_iter().chain(&case.copies) {
            grading.doubts.push(Dispute {
                case: id.clone(),
                reason: String::new(),
                teams: camp.iter().map(|vote| vote.result.driver.clone()).collect(),
                result: Some(camp[0].result.clone()),
                rival: None,
            });
        }
    }
    for row in votes {
        // A driver that is broken rejects too.
        let to_accept =
            row.iter().zip(cases).filter(|(_, case)| case.loaded.case.expect != Expect::Rejection);
        if let Some(vote) = to_accept.flat_map(|(vote, _)| vote).find(|vote| vote.is_reply()) {
            grading.voters.insert(vote.result.driver.clone());
        }
    }
}

/// The largest group, of two or more, that gave one wrong reply, if most replies were wrong.
fn dissenters<'a>(replied: Vec<&'a Vote>, judge: &Judge) -> Option<Vec<&'a Vote>> {
    let wrong: Vec<&Vote> = replied.iter().copied().filter(|vote| !vote.result.passed()).collect();
    if wrong.len() * 2 <= replied.len() {
        return None;
    }
    let mut largest = Vec::new();
    for leader in &wrong {
        let agreeing = wrong.iter().filter(|vote| leader.agrees_with(vote, judge));
        let camp: Vec<&Vote> = agreeing.copied().collect();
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
