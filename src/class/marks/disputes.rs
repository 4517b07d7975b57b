//! With no oracle, the drivers themselves can cast doubt on an output file.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::unjudged;
use crate::check::Judge;
use crate::class::cases::standing::CountedCase;
use crate::engine::{Engine, Tested};
use crate::outcome::{Camp, CaseInfo, CaseResult, Dispute, Grading, Tally};
use crate::suite::{Document, Expect};

/// One driver's say on one case.
pub struct Vote {
    pub result: CaseResult,
    /// Its wrong replies, where replies with different digests may still agree.
    replies: Option<Box<Document>>,
    pub replay: Option<Box<[u8]>>,
}

impl Vote {
    pub fn cast(tested: Tested, case: &CountedCase, judge: &Judge) -> Self {
        let may_agree = judge.is_loose() && !case.is_settled && !tested.result.passed();
        let replies = tested.replies.filter(|_| may_agree);
        Self {
            result: tested.result,
            replies: replies.map(Box::new),
            replay: tested.replay.map(Box::from),
        }
    }

    fn agrees_with(&self, other: &Self, judge: &Judge) -> bool {
        if self.result.detail().reply_digest == other.result.detail().reply_digest {
            return true;
        }
        let (Some(ours), Some(theirs)) = (&self.replies, &other.replies) else { return false };
        judge.are_alike(ours, theirs)
    }

    /// Whether the driver gave a well-formed reply. One that never does has no vote.
    fn is_reply(&self) -> bool {
        self.result.passed() || !self.result.detail().reply_digest.is_empty()
    }
}

/// Notes the replies to these cases, and which drivers work. `votes` has a row for each driver and a
/// column for each case.
pub fn collect(
    cases: &[&CountedCase],
    votes: &[&[Option<Vote>]],
    engine: &Engine,
    grading: &mut Grading,
) {
    for (column, case) in cases.iter().enumerate().filter(|(_, case)| !case.is_settled) {
        let cast = votes.iter().filter_map(|row| row[column].as_ref());
        let replied: Vec<&Vote> = cast.filter(|vote| vote.is_reply()).collect();
        let wrong: Vec<&Vote> =
            replied.iter().copied().filter(|vote| !vote.result.passed()).collect();
        grading.tallies.push(Tally {
            cases: [&case.loaded.case.id].into_iter().chain(&case.copies).cloned().collect(),
            replies: replied.len(),
            wrong: wrong.len(),
            camps: camps(&wrong, engine.judge(&case.loaded.case)),
        });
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

/// One for each distinct reply. Under a tolerance, a team can be in several.
fn camps(wrong: &[&Vote], judge: &Judge) -> Vec<Camp> {
    let mut seen = HashSet::new();
    let leaders = wrong.iter().filter(|vote| seen.insert(&vote.result.detail().reply_digest));
    let camp_of = |leader: &&Vote| {
        let agreeing: Vec<_> =
            wrong.iter().filter(|vote| leader.agrees_with(vote, judge)).collect();
        let teams = agreeing.iter().map(|vote| vote.result.driver.clone()).collect();
        Camp { teams, result: agreeing[0].result.clone() }
    };
    leaders.map(camp_of).collect()
}

/// One for each case, from those of shards that each had some of the teams.
fn add_up(tallies: Vec<Tally>) -> impl Iterator<Item = Tally> {
    let mut by_case: BTreeMap<_, Tally> = BTreeMap::new();
    for tally in tallies {
        let Some(sum) = by_case.get_mut(&tally.cases) else {
            by_case.insert(tally.cases.clone(), tally);
            continue;
        };
        sum.replies += tally.replies;
        sum.wrong += tally.wrong;
        for camp in tally.camps {
            let digest = &camp.result.detail().reply_digest;
            match sum.camps.iter_mut().find(|own| own.result.detail().reply_digest == *digest) {
                Some(own) => own.teams.extend(camp.teams),
                None => sum.camps.push(camp),
            }
        }
    }
    by_case.into_values()
}

/// Those of the first largest camp, of two or more, if most replies were wrong.
fn doubts(tally: Tally) -> Vec<Dispute> {
    let largest = tally.camps.iter().min_by_key(|camp| Reverse(camp.teams.len()));
    let Some(camp) =
        largest.filter(|camp| camp.teams.len() >= 2 && tally.wrong * 2 > tally.replies)
    else {
        return Vec::new();
    };
    let doubt = |case| Dispute {
        case,
        teams: camp.teams.clone(),
        result: Some(camp.result.clone()),
        ..Dispute::default()
    };
    tally.cases.into_iter().map(doubt).collect()
}

/// Doubts become disputes where most working drivers share them. Only a whole fest knows which
/// drivers work.
pub fn settle(grading: &mut Grading, cases: &[CaseInfo]) {
    let voters = std::mem::take(&mut grading.voters).len();
    grading.doubts.extend(add_up(std::mem::take(&mut grading.tallies)).flat_map(doubts));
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
    grading.disputes.dedup_by(|later, first| {
        let is_same_case = later.case == first.case;
        if is_same_case {
            unjudged::absorb(first, later);
        }
        is_same_case
    });
}
