//! Work in a repository that was not graded, and that staff may want to pin.

use std::collections::HashSet;

use super::History;
use super::git::Commit;
use crate::outcome::Leads;
use crate::settings::{Due, time_of};

const MOST_NAMED: usize = 3;

pub(super) fn find(history: &History, team: &str, due: Due) -> Leads {
    let History { graph, repository, branches } = history;
    let (mut later, graded) = graph.as_of(&repository.head, due.seconds);
    let time = |seconds| time_of(seconds, Some(due));
    let pin = |what, commit: &Commit| {
        format!(
            "to grade {what}, put commit = \"{}\" under [teams.{}]",
            &commit.hash[..12],
            toml::Value::from(team)
        )
    };
    let mut leads = Leads::default();
    let mut known = HashSet::new();
    for graded in graded {
        known.extend(graph.ancestry(&graded.hash, &known).iter().map(|commit| &*commit.hash));
    }
    let lines = branches.iter().map(|(name, tip)| (Some(name), tip));
    for (branch, tip) in [(None, &repository.head)].into_iter().chain(lines) {
        let ungraded = graph.ancestry(tip, &known);
        known.extend(ungraded.iter().map(|commit| &*commit.hash));
        let written = |commit: &&Commit| commit.authored.min(commit.seconds);
        let on_time = ungraded
            .into_iter()
            .filter(|commit| commit.parents.len() < 2 && written(commit) <= due.seconds);
        let Some(commit) = on_time.rev().max_by_key(written) else { continue };
        let why = match branch {
            Some(branch) => format!("it is on the branch {branch}"),
            None if commit.seconds <= due.seconds => "it was merged only later".into(),
            None => format!("it was committed again at {}, as by a rebase", time(commit.seconds)),
        };
        leads.on_time.push(format!(
            "commit {} was written at {}, but was not graded, since {why}; {}",
            commit.short(),
            time(written(&commit)),
            pin("it", commit)
        ));
    }
    leads.on_time.truncate(MOST_NAMED);

    later.reverse();
    later.sort_by_key(|commit| commit.seconds);
    let named: Vec<String> = later
        .iter()
        .map(|commit| format!("{} of {}", commit.short(), time(commit.seconds)))
        .collect();
    leads.late = later.first().map(|first| {
        format!(
            "it has commits after the deadline: {}; {}",
            text::some_of(&named, MOST_NAMED),
            pin("the first", first)
        )
    });
    leads
}
