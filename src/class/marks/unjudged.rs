//! A case on which the staff's own program broke down is disputed, so that no team pays for it.

use std::sync::Arc;

use super::disputes::Vote;
use crate::class::cases::standing::CountedCase;
use crate::outcome::{CaseResult, Dispute, Verdict};
use crate::settings::staff::Staff;

/// `votes` has a row for each driver and a column for each case. Staff can accept such a case, and
/// it then counts as failed where it could not be judged.
pub fn disputes(cases: &[&CountedCase], votes: &[&[Option<Vote>]], staff: &Staff) -> Vec<Dispute> {
    let mut disputes = Vec::new();
    for (column, case) in cases.iter().enumerate() {
        let results = votes.iter().filter_map(|row| Some(&row[column].as_ref()?.result));
        let unjudged: Vec<&CaseResult> =
            results.filter(|result| result.verdict == Verdict::BadFixture).collect();
        let id = &case.loaded.case.id;
        let Some(&first) = unjudged.first() else { continue };
        if staff.accepts(id) {
            continue;
        }
        let mut teams = unjudged.iter().map(|result| result.driver.clone()).collect();
        let reason = reason(&mut teams, first);
        for id in [id].into_iter().chain(&case.copies) {
            disputes.push(Dispute {
                rival: None,
                case: id.clone(),
                reason: reason.clone(),
                teams: teams.clone(),
                result: Some(first.clone()),
            });
        }
    }
    disputes
}

pub fn is_unjudged(dispute: &Dispute) -> bool {
    dispute.result.as_ref().is_some_and(|result| result.verdict == Verdict::BadFixture)
}

/// Adds what another shard's teams met with on the same case.
pub fn absorb(first: &mut Dispute, later: &Dispute) {
    if is_unjudged(first)
        && is_unjudged(later)
        && let Some(result) = &first.result
    {
        first.teams.extend_from_slice(&later.teams);
        first.reason = reason(&mut first.teams, result);
    }
}

/// It puts the teams in order too.
fn reason(teams: &mut Vec<Arc<str>>, first: &CaseResult) -> String {
    teams.sort();
    teams.dedup();
    format!("it could not be judged for {}: {}", text::count(teams.len(), "team"), first.message)
}
