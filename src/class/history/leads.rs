//! Work in a repository that was not graded, and that staff may want to grade.

use std::collections::HashSet;

use super::History;
use super::git::Commit;
use crate::settings::{Due, time_of};
use crate::suite;

const MOST_NAMED: usize = 3;

/// A commit that may have been on time, and a sentence that says why it was not graded.
type PassedOver<'a> = (&'a Commit, String);

pub(super) fn of_code(history: &History, due: Due) -> Vec<String> {
    let graded = history.as_of(due.seconds);
    let passed_over = passed_over(history, &graded, due).into_iter().take(MOST_NAMED);
    passed_over.map(|(commit, why)| format!("{why}; to grade it, {}", pin(commit))).collect()
}

/// Only those that change a fixture.
pub(super) fn of_tests(history: &History, due: Due) -> Vec<String> {
    let graded = history.as_of(due.seconds).first().copied();
    let has_tests = |(commit, _): &PassedOver| {
        let files = history.repository.files_added(graded, commit);
        files.iter().any(|file| suite::is_named_like_fixture(file))
    };
    let passed_over = passed_over(history, graded.as_slice(), due).into_iter().take(2 * MOST_NAMED);
    let remedy = "its tests count once the main line has them by a tests-due that you give";
    passed_over.filter(has_tests).map(|(_, why)| format!("{why}; {remedy}")).collect()
}

pub(super) fn after(history: &History, due: Due) -> Option<String> {
    let (mut later, _) = history.graph.as_of(&history.repository.head, due.seconds);
    later.reverse();
    later.sort_by_key(|commit| commit.seconds);
    let name =
        |commit: &&Commit| format!("{} of {}", commit.short(), time_of(commit.seconds, Some(due)));
    let names = text::some_of(&later.iter().map(name).collect::<Vec<_>>(), MOST_NAMED);
    Some(format!(
        "it has commits after the deadline: {names}; to grade the first, {}",
        pin(later.first()?)
    ))
}

fn pin(commit: &Commit) -> String {
    format!("put commit = \"{}\"", &commit.hash[..12])
}

/// The last such commit that the head is built on, and then of each branch.
fn passed_over<'a>(history: &'a History, graded: &[&Commit], due: Due) -> Vec<PassedOver<'a>> {
    let History { graph, repository, branches } = history;
    let time = |seconds| time_of(seconds, Some(due));
    let mut known = HashSet::new();
    for graded in graded {
        known.extend(graph.ancestry(&graded.hash, &known).iter().map(|commit| &*commit.hash));
    }
    let mut found = Vec::new();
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
        let (hash, time) = (commit.short(), time(written(&commit)));
        found.push((
            commit,
            format!("commit {hash} was written at {time}, but was passed over, since {why}"),
        ));
    }
    found
}
