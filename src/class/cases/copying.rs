//! Teams' cases whose inputs the staff had already.

use std::collections::{BTreeSet, HashMap, HashSet};

use compare::json::Digest;

use super::standing::Standings;
use crate::outcome::{Finding, FindingKind};
use crate::suite::taken::TakenInputs;

/// Takes away the points for copies of taken inputs, and tells each author why. `inputs` has each
/// case's digest, by its id.
pub fn deny_points(standings: &mut Standings, inputs: &HashMap<&str, Digest>, taken: &TakenInputs) {
    for case in standings.cases.iter_mut().filter(|case| case.credited) {
        let Some(original) = taken.original(&inputs[&*case.id], &case.id) else { continue };
        case.credited = false;
        let message = format!(
            "this input equals {}{}, so it earns no points",
            original.id,
            original.input_form.equality()
        );
        let help = "write an input of your own, which tests something new";
        let finding = Finding {
            case: Some(case.id.clone()),
            // Its path may name a team.
            team_message: Some("the staff had this input already, so it earns no points".into()),
            file: case.input.as_deref().map(String::from),
            ..Finding::new(FindingKind::Duplicate, message, help).of_team(&case.team)
        };
        standings.findings.retain(|other| other.case != finding.case || other.is_error());
        standings.findings.push(finding);
    }
}

/// Points out the copies of added cases that earn points.
pub fn notice(standings: &Standings, inputs: &HashMap<&str, Digest>) -> Option<String> {
    let added = standings.cases.iter().filter(|case| case.added && !case.hidden);
    let added: HashSet<Digest> = added.map(|case| inputs[&*case.id]).collect();
    let credited = standings.cases.iter().filter(|case| case.credited);
    let copies: Vec<_> = credited.filter(|case| added.contains(&inputs[&*case.id])).collect();
    if copies.is_empty() {
        return None;
    }
    let teams: BTreeSet<&str> = copies.iter().map(|case| &*case.team).collect();
    Some(format!(
        "{} handed in {} of inputs from --cases; with --against PATH such a copy earns nothing",
        text::some_of(&Vec::from_iter(teams), 5),
        text::count(copies.len(), "copy")
    ))
}
