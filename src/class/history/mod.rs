//! Puts each team's commits as of the deadlines in place of its checkout.

pub(super) mod git;
mod leads;
pub mod snapshots;

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::class::roster::{Roster, assignment, checkouts};
use crate::class::{Class, HandIn, Team};
use crate::outcome::{AsOf, DatedCommit, Dates};
use crate::settings::{ClassSettings, Deadlines, Due, staff, time_of};
use crate::suite::holds_deliverables;
use crate::suite::ids::id_start;
use git::{Commit, Graph, Repository};
use snapshots::Snapshots;

/// Also finds the assignment's folder in each hand-in.
pub fn class_of(roster: Roster, settings: &ClassSettings, snapshots: &Snapshots) -> Result<Class> {
    let is_plain = roster.is_plain;
    let of_team = |hand_in: &HandIn| {
        let mut deadlines = settings.deadlines_of(&hand_in.name);
        if roster.is_trial {
            deadlines = deadlines.without_those_to_come();
        }
        let pinned = settings.staff.team(&hand_in.name).commit.as_deref();
        if !hand_in.has_checkout
            || (deadlines.tests_due.or(deadlines.code_due).is_none() && pinned.is_none())
        {
            return Ok(Team { tests: hand_in.clone(), code: hand_in.clone(), late: Vec::new() });
        }
        let mut hand_in = hand_in.clone();
        hand_in.warnings.extend(deadlines.earlier_than(&settings.deadlines));
        let hand_in = &hand_in;
        let history = History::read(hand_in);
        if history.is_err()
            && let Err(reason) = git::check_installed()
        {
            bail!("deadlines need git: {reason}");
        }
        let dates =
            Dates { extended: deadlines.is_extension_of(&settings.deadlines), ..Dates::default() };
        TeamHistory { hand_in, deadlines, history, snapshots, is_plain }.versions(pinned, dates)
    };
    let all: Vec<Result<Team>> = roster.hand_ins.par_iter().map(of_team).collect();
    let mut teams: Vec<Team> = all.into_iter().collect::<Result<_>>()?;
    // The checkouts may have lost their Deliverables since.
    let had_deliverables = |Team { code, .. }: &Team| {
        code.id_starts.is_some() && holds_deliverables(&code.root).is_some()
    };
    let is_plain = is_plain && !teams.iter().any(had_deliverables);

    let mut assignment = roster.assignment;
    let all = teams.iter_mut().flat_map(Team::hand_ins_mut);
    let mut present: Vec<&mut HandIn> = all.filter(|hand_in| hand_in.folder.is_ok()).collect();
    if !present.is_empty() && (!is_plain || assignment.is_some()) {
        assignment = Some(assignment::locate(&mut present, assignment.as_deref(), is_plain)?);
    }
    for hand_in in teams.iter_mut().flat_map(Team::hand_ins_mut) {
        let leads = &mut hand_in.leads;
        for note in leads.on_time.iter_mut().chain(&mut leads.tests).chain(&mut leads.late) {
            *note +=
                &format!(" under {}", staff::heading_for(&hand_in.name, assignment.as_deref()));
        }
    }
    Ok(Class {
        teams,
        assignment,
        notices: roster.notices,
        is_plain,
        is_trial: roster.may_be_students,
    })
}

struct History {
    repository: Repository,
    branches: BTreeMap<String, String>,
    graph: Graph,
}

impl History {
    fn read(hand_in: &HandIn) -> Result<Self, String> {
        let repository = Repository::open(&hand_in.repository)?;
        let branches = repository.branches();
        Ok(Self {
            graph: repository.graph(branches.values().map(String::as_str))?,
            branches,
            repository,
        })
    }

    fn as_of(&self, seconds: i64) -> Vec<&Commit> {
        self.graph.as_of(&self.repository.head, seconds).1
    }
}

struct TeamHistory<'a> {
    hand_in: &'a HandIn,
    deadlines: Deadlines,
    /// Or why there is none.
    history: Result<History, String>,
    snapshots: &'a Snapshots,
    is_plain: bool,
}

impl TeamHistory<'_> {
    fn versions(&self, pinned: Option<&str>, mut dates: Dates) -> Result<Team> {
        let Deadlines { tests_due, code_due, .. } = self.deadlines;
        let mut tests = self.hand_in.clone();
        if let Some(due) = tests_due.or(code_due) {
            let found;
            (tests, found) = self.as_of(due, due.seconds);
            dates.tests = Some(AsOf { due: due.into(), found, found_before: None });
        }
        let mut code = self.hand_in.clone();
        if let Some(pinned) = pinned {
            let commit = self.pinned_commit(pinned)?;
            code = self.at(&commit);
            dates.code = Some(self.dated(&commit));
        } else if let Some(due) = code_due {
            (code, dates.code) = self.as_of(due, due.seconds);
            dates.on_time =
                Some(AsOf { due: due.into(), found: dates.code.clone(), found_before: None });
            if let Ok(history) = &self.history {
                code.leads.on_time = leads::of_code(history, due);
                code.leads.late = leads::after(history, due);
            }
        }
        if let (Ok(history), Some(due)) = (&self.history, tests_due.or(code_due)) {
            code.leads.tests = leads::of_tests(history, due);
        }
        let mut late = self.late_versions(&dates);
        code.dates = Some(dates);
        share_notes(&mut code, &mut late);
        for version in late.iter_mut().chain([&mut code]) {
            add_notes_of(version, &tests, "no tests");
        }
        Ok(Team { tests, code, late })
    }

    fn late_versions(&self, on_time: &Dates) -> Vec<HandIn> {
        let (Some(due), Some(_), Ok(history)) =
            (self.deadlines.code_due, &on_time.on_time, &self.history)
        else {
            return Vec::new();
        };
        let mut versions = Vec::new();
        let mut graded = Vec::from_iter(history.as_of(due.seconds).first().copied());
        for late_days in 0..=self.deadlines.late_days {
            let end_of_day = due.after_days(late_days).seconds;
            for commit in history.as_of(end_of_day) {
                if graded.contains(&commit) {
                    continue;
                }
                graded.push(commit);
                let dates = Dates { code: Some(self.dated(commit)), late_days, ..on_time.clone() };
                let hand_in = self.checked(history, commit, due, end_of_day);
                versions.push(HandIn { dates: Some(dates), is_alternative: true, ..hand_in });
            }
        }
        versions
    }

    fn pinned_commit(&self, pinned: &str) -> Result<Commit> {
        let team = &self.hand_in.name;
        let history = match &self.history {
            Ok(history) => history,
            Err(reason) => bail!("the commit for {team} is {pinned}, but {reason}"),
        };
        match history.repository.commit(pinned) {
            Some(commit) => Ok(commit),
            None => bail!(
                "the commit for {team} is {pinned}, but no one commit of its repository has a hash that starts like that"
            ),
        }
    }

    fn dated(&self, commit: &Commit) -> DatedCommit {
        let due = self.deadlines.code_due.or(self.deadlines.tests_due);
        DatedCommit { commit: commit.hash.clone(), time: time_of(commit.seconds, due) }
    }

    fn absent(&self, reason: &str) -> HandIn {
        HandIn { folder: Err(reason.into()), ..self.hand_in.clone() }
    }

    /// `due` only says how times are written.
    fn as_of(&self, due: Due, seconds: i64) -> (HandIn, Option<DatedCommit>) {
        let history = match &self.history {
            Ok(history) => history,
            Err(reason) => {
                return (self.absent(&format!("a deadline needs commits, and {reason}")), None);
            }
        };
        let time = time_of(seconds, Some(due));
        let Some(&commit) = history.as_of(seconds).first() else {
            let reason = if history.repository.is_shallow {
                format!(
                    "this shallow clone does not reach back to {time}; run git fetch --unshallow in it"
                )
            } else {
                format!("there is no commit by {time}")
            };
            return (self.absent(&reason), None);
        };
        (self.checked(history, commit, due, seconds), Some(self.dated(commit)))
    }

    /// With a warning if it may not be as old as it says.
    fn checked(&self, history: &History, commit: &Commit, due: Due, seconds: i64) -> HandIn {
        let time = time_of(seconds, Some(due));
        let line = history.graph.first_parent_line(&commit.hash);
        let mut hand_in = self.at(commit);
        if let Some(later) = line.iter().find(|ancestor| ancestor.seconds > seconds) {
            hand_in.warnings.push(format!(
                "commit {} is dated by {time}, but builds on one of {}, so it may be back-dated",
                commit.short(),
                time_of(later.seconds, Some(due))
            ));
        }
        hand_in
    }

    fn at(&self, commit: &Commit) -> HandIn {
        let Ok(History { repository, .. }) = &self.history else {
            return self.absent("it has no commit");
        };
        let (snapshot, omissions) = match self.snapshots.of(self.hand_in, repository, commit) {
            Ok(written) => written,
            Err(_) if repository.is_partial() => {
                return self.absent(&format!(
                    "this partial clone lacks the files of commit {}; make a full clone, by git clone without --filter",
                    commit.short()
                ));
            }
            Err(reason) => {
                return self.absent(&format!("commit {} cannot be read: {reason}", commit.short()));
            }
        };
        let mut hand_in = self.hand_in.clone();
        hand_in.id_starts = id_start(&snapshot).ok().zip(id_start(&hand_in.repository).ok());
        // The checkout may have moved within the repository since.
        hand_in.root =
            snapshot.join(hand_in.root.strip_prefix(&hand_in.repository).unwrap_or("".as_ref()));
        let found = checkouts::find(&snapshot);
        if !self.is_plain && !found.contains(&hand_in.root) {
            hand_in.root = found.into_iter().next().unwrap_or(snapshot);
        }
        for (paths, what) in [
            (&omissions.submodules, "submodules, which were left out"),
            (&omissions.lfs_pointers, "Git LFS pointers in place of files"),
        ] {
            if !paths.is_empty() {
                hand_in.warnings.push(format!(
                    "commit {} has {what}: {}",
                    commit.short(),
                    text::some_of(paths, 3)
                ));
            }
        }
        hand_in
    }
}

/// Only the best version is reported, and a note on another may be the reason why that one lost.
fn share_notes(on_time: &mut HandIn, late: &mut [HandIn]) {
    for version in late.iter() {
        add_notes_of(on_time, version, "no late hand-in");
    }
    for version in late {
        version.warnings.clone_from(&on_time.warnings);
        version.leads.clone_from(&on_time.leads);
    }
}

/// A report has one hand-in for a team, which is its code's. `absence` says what it means that the
/// other version has no files.
fn add_notes_of(code: &mut HandIn, other: &HandIn, absence: &str) {
    let mut notes = other.warnings.clone();
    if let Err(reason) = &other.folder
        && code.folder != other.folder
    {
        notes.push(format!("{absence}: {reason}"));
    }
    notes.retain(|note| !code.warnings.contains(note));
    code.warnings.extend(notes);
}
