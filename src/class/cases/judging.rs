//! A hash of how the cases are judged, so that `merge` joins no reports that were judged otherwise.

use std::collections::BTreeSet;

use super::standing::CountedCase;
use crate::engine::Engine;
use crate::outcome::Identity;
use crate::settings::{ComparisonSettings, digest};
use crate::suite::Case;

pub fn stamp(engine: &Engine, cases: &[CountedCase], identity: &mut Identity) {
    let mut rules = BTreeSet::new();
    let mut hashed = BTreeSet::new();
    let (mut exact, mut loose) = (Vec::new(), Vec::new());
    for CountedCase { loaded, .. } in cases {
        let judge = engine.judge(&loaded.case);
        let Case { suite, compare, .. } = loaded.case;
        if hashed.insert((suite, compare.name())) {
            let settings = ComparisonSettings { compare: Some(compare), ..judge.settings.clone() };
            rules.insert(*digest(&settings).as_bytes());
        }
        if !loaded.expects_oracles_replies {
            continue;
        }
        if judge.is_loose() || judge.can_fail_alone() {
            loose.push(loaded.expected.digest());
        } else {
            exact.push(loaded.expected.digest());
        }
    }
    identity.judging = digest(&(rules, exact)).to_hex()[..32].into();
    if !loose.is_empty() {
        identity.loose_replies = digest(&loose).to_hex()[..32].into();
    }
}
