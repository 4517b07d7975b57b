//! The cases that staff rejected, and their copies.

use std::collections::HashSet;
use std::sync::Arc;

use super::candidates::Candidate;
use crate::engine::Examined;
use crate::settings::Settings;

/// The ids of both. A copy stays if staff accept it, or if it is theirs and the original a team's.
pub fn find(examined: &[(&Candidate, Examined)], settings: &Settings) -> HashSet<Arc<str>> {
    let staff = &settings.class.staff;
    let mut rejected = HashSet::new();
    for (named, original) in examined.iter().filter(|(named, _)| staff.rejects(&named.case.id)) {
        rejected.insert(named.case.id.clone());
        for (candidate, other) in examined {
            let outranks = candidate.is_added && !named.is_added;
            if !outranks && is_copy(other, original, settings) && !staff.accepts(&candidate.case.id)
            {
                rejected.insert(candidate.case.id.clone());
            }
        }
    }
    rejected
}

/// The same input with another output is no copy: it may be the right one of the two.
fn is_copy(case: &Examined, original: &Examined, settings: &Settings) -> bool {
    if original.fixture.input.is_none() || case.fixture.requests() != original.fixture.requests() {
        return false;
    }
    let is_confirmed = |case: &Examined| case.answer.is_some() && case.fixture.findings.is_empty();
    if is_confirmed(case) && is_confirmed(original) {
        return true;
    }
    match (&original.fixture.output, &case.fixture.output) {
        (Some(ours), Some(theirs)) => settings.comparison.rules.equal(&ours.values, &theirs.values),
        (ours, theirs) => ours.is_none() && theirs.is_none(),
    }
}
