//! A deadline needs a repository, so folders with `Deliverables` inside one clone are one team.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::assignment;
use super::checkouts::is_clone;
use crate::class::HandIn;
use crate::paths;
use crate::suite::{DELIVERABLES, holds_deliverables};

pub fn join_by_clone(hand_ins: &mut Vec<HandIn>, root: &Path, wanted: Option<&str>) {
    let mut by_clone: BTreeMap<PathBuf, Vec<HandIn>> = BTreeMap::new();
    for hand_in in hand_ins.iter() {
        let mut around = hand_in.repository.ancestors().take_while(|folder| *folder != root);
        if let Some(clone) = around.find(|folder| is_clone(folder)) {
            by_clone.entry(clone.to_owned()).or_default().push(hand_in.clone());
        }
    }
    // A lone repository with many projects holds a whole class.
    by_clone.retain(|_, projects| holds_deliverables(&projects[0].root).is_some());
    if by_clone.len() == 1 && by_clone.values().all(|projects| projects.len() > 1) {
        return;
    }
    for (clone, projects) in by_clone {
        if projects[0].repository != clone {
            hand_ins.retain(|hand_in| projects.iter().all(|project| project.name != hand_in.name));
            let name = text::of_name(&paths::relative(&clone, root)).into_owned();
            hand_ins.push(HandIn { repository: clone, ..as_one(&name, &projects, wanted) });
        }
    }
}

fn as_one(name: &str, projects: &[HandIn], wanted: Option<&str>) -> HandIn {
    let has_assignment = |project: &&HandIn| {
        wanted.is_some_and(|wanted| assignment::is_in_checkout(wanted, &project.root))
    };
    let chosen = projects.iter().find(has_assignment).unwrap_or(&projects[0]);
    let mut hand_in = HandIn::new(name, chosen.root.clone());
    if projects.len() > 1 {
        let names: Vec<&str> = projects.iter().map(|project| &*project.name).collect();
        hand_in.warnings.push(format!(
            "it has several folders with {DELIVERABLES}: {}; {} is graded, in any commit that has it",
            text::some_of(&names, 3),
            chosen.name
        ));
    }
    hand_in
}
