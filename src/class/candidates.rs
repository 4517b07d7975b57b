//! Gathers the cases of a class: those that teams handed in, and those that staff added.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::member::Member;
use super::teams::Class;
use crate::settings::Settings;
use crate::suite::{self, Case};
use crate::{paths, text};

/// A case that may come to count.
pub struct Candidate {
    pub case: Case,
    /// It comes from `--cases`, not from a hand-in.
    pub is_added: bool,
    /// Whether `cases-per-author` applies to it.
    pub can_be_capped: bool,
}

/// The hand-ins' cases team by team, then the added ones.
pub fn gather(
    class: &Class,
    added: &[PathBuf],
    settings: &Settings,
    notices: &mut Vec<String>,
) -> Result<Vec<Candidate>> {
    let found: Vec<_> =
        class.members.par_iter().map(|member| handed_in(member, class.is_plain)).collect();
    let mut candidates = Vec::new();
    for (member, found) in class.members.iter().zip(found) {
        match found {
            Ok((cases, notice)) => {
                candidates.extend(cases.into_iter().map(|case| Candidate {
                    case,
                    is_added: false,
                    can_be_capped: true,
                }));
                notices.extend(notice);
            }
            Err(error) => {
                notices.push(format!("the cases of {} are left out: {error:#}", member.name))
            }
        }
    }

    let extra = suite::discover(added, true)?;
    ensure!(
        added.is_empty() || !extra.cases.is_empty(),
        "no cases found in {}",
        text::some_of(&added.iter().map(text::of_name).collect::<Vec<_>>(), 3)
    );
    notices.extend(extra.notices);
    let taken: HashSet<_> = candidates.iter().map(|candidate| candidate.case.id.clone()).collect();
    let new = extra.cases.into_iter().filter(|case| !taken.contains(&case.id));
    // With no teams, the added cases are a flat pool of the teams' own.
    let can_be_capped = class.members.is_empty();
    candidates.extend(new.map(|case| Candidate { case, is_added: true, can_be_capped }));
    if let Some(compare) = settings.comparison.compare {
        for candidate in &mut candidates {
            candidate.case.compare_as(compare);
        }
    }
    Ok(candidates)
}

/// With a notice of those that were left out.
fn handed_in(member: &Member, is_plain: bool) -> Result<(Vec<Case>, Option<String>)> {
    let Some(folder) = member.hand_in() else { return Ok(Default::default()) };
    let checkout_root: Arc<Path> = paths::or_dot(&member.root).canonicalize()?.into();
    let mut suite = suite::discover(std::slice::from_ref(&folder), false)?;
    suite.retain(|case| is_plain || paths::folder_of(case.file()) == folder);
    for case in &mut suite.cases {
        case.team = member.name.clone();
        case.checkout_root = Some(checkout_root.clone());
    }
    let notice = suite.bystanders.first().map(|first| {
        format!(
            "{} of {}, such as {}, lie below the assignment's folder and are left out",
            text::count(suite.bystanders.len(), "case"),
            member.name,
            first.id
        )
    });
    Ok((suite.cases, notice))
}
