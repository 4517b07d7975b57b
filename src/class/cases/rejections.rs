//! The cases that staff rejected, and their copies.

use std::collections::HashSet;
use std::sync::Arc;

use super::gather::OfferedCase;
use crate::check::Judge;
use crate::engine::{Engine, Examined};

/// The ids of both. A copy stays if staff accept it, or if it is theirs and the original a team's.
pub fn find(examined: &[(&OfferedCase, Examined)], engine: &Engine) -> HashSet<Arc<str>> {
    let staff = &engine.settings.class.staff;
    let mut rejected = HashSet::new();
    for (named, original) in examined.iter().filter(|(named, _)| staff.rejects(&named.case.id)) {
        rejected.insert(named.case.id.clone());
        let request = original.fixture.identity(&named.case);
        for (offer, other) in examined {
            let other_request = other.fixture.identity(&offer.case);
            let outranks = offer.is_added && !named.is_added;
            if !outranks
                && other_request.is_some()
                && other_request == request
                && (offer.case.effects().is_none() || offer.case.expects_as(&named.case))
                && says_the_same(other, original, engine.judge(&named.case))
                && !staff.accepts(&offer.case.id)
            {
                rejected.insert(offer.case.id.clone());
            }
        }
    }
    rejected
}

/// The same input with another output is no copy: it may be the right one of the two.
fn says_the_same(case: &Examined, original: &Examined, judge: &Judge) -> bool {
    let is_confirmed = |case: &Examined| case.answer.is_some() && case.fixture.findings.is_empty();
    if is_confirmed(case) && is_confirmed(original) {
        return true;
    }
    match (&original.fixture.output, &case.fixture.output) {
        (Some(ours), Some(theirs)) => judge.are_equal(ours, theirs),
        (ours, theirs) => ours.is_none() && theirs.is_none(),
    }
}
