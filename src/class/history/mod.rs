//! Puts each team's commits as of the deadlines in place of its checkout.

pub(super) mod git;
pub mod snapshots;

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::class::member::Member;
use crate::class::roster::Class;
use crate::class::roster::checkouts;
use crate::outcome::{AsOf, DatedCommit, Dates};
use crate::settings::{ClassSettings, Deadlines, Due, time_of};
use crate::suite::holds_deliverables;
use crate::suite::ids::id_start;
use git::{Commit, Repository};
use snapshots::Snapshots;

const DAY: i64 = 24 * 60 * 60;

pub fn apply(class: &mut Class, settings: &ClassSettings, snapshots: &Snapshots) -> Result<()> {
    let is_plain = class.is_plain;
    let of_team = |member: &Member| {
        let deadlines = settings.deadlines_of(&member.name);
        let pinned = settings.staff.team(&member.name).commit.as_deref();
        if !member.has_checkout
            || (deadlines.tests_due.or(deadlines.code_due).is_none() && pinned.is_none())
        {
            return Ok(Versions { tests: member.clone(), code: member.clone(), late: Vec::new() });
        }
        let mut member = member.clone();
        member.warnings.extend(deadlines.earlier_than(&settings.deadlines));
        let member = &member;
        let history = History::read(member);
        if history.is_err()
            && let Err(reason) = git::check_installed()
        {
            bail!("deadlines need git: {reason}");
        }
        TeamHistory { member, deadlines, history, snapshots, is_plain }.versions(pinned)
    };
    let all: Vec<Result<Versions>> = class.members.par_iter().map(of_team).collect();
    class.members.clear();
    for versions in all {
        let Versions { tests, code, late } = versions?;
        class.late.extend(late);
        class.authors.push(tests);
        class.members.push(code);
    }
    // The checkouts may have lost their Deliverables since.
    class.is_plain &= class
        .members
        .iter()
        .all(|member| member.id_starts.is_none() || holds_deliverables(&member.root).is_none());
    Ok(())
}

/// One team with its tests, and with its code.
struct Versions {
    tests: Member,
    code: Member,
    /// The last commit of each late day that has one.
    late: Vec<Member>,
}

struct History {
    repository: Repository,
    /// The first-parent line, newest first.
    line: Vec<Commit>,
}

impl History {
    fn read(member: &Member) -> Result<Self, String> {
        let repository = Repository::open(&member.repository)?;
        Ok(Self { line: repository.first_parent_line()?, repository })
    }
}

/// Where in a first-parent line the last commit that is not later stands.
fn position_as_of(line: &[Commit], seconds: i64) -> Option<usize> {
    line.iter().position(|commit| commit.seconds <= seconds)
}

struct TeamHistory<'a> {
    member: &'a Member,
    deadlines: Deadlines,
    /// Or why there is none.
    history: Result<History, String>,
    snapshots: &'a Snapshots,
    is_plain: bool,
}

impl TeamHistory<'_> {
    fn versions(&self, pinned: Option<&str>) -> Result<Versions> {
        let Deadlines { tests_due, code_due, .. } = self.deadlines;
        let mut dates = Dates::default();
        let mut tests = self.member.clone();
        if let Some(due) = tests_due.or(code_due) {
            let found;
            (tests, found) = self.as_of(due, due.seconds);
            dates.tests = Some(AsOf { due: due.into(), found, found_before: None });
        }
        let mut code = self.member.clone();
        if let Some(pinned) = pinned {
            let commit = self.pinned_commit(pinned)?;
            code = self.at(&commit);
            dates.code = Some(self.dated(&commit));
        } else if let Some(due) = code_due {
            (code, dates.code) = self.as_of(due, due.seconds);
            dates.on_time =
                Some(AsOf { due: due.into(), found: dates.code.clone(), found_before: None });
        }
        let mut late = self.late_versions(&dates);
        code.dates = Some(dates);
        share_notes(&mut code, &mut late);
        for version in late.iter_mut().chain([&mut code]) {
            add_notes_of(version, &tests, "no tests");
        }
        Ok(Versions { tests, code, late })
    }

    fn late_versions(&self, on_time: &Dates) -> Vec<Member> {
        let (Some(due), Some(_), Ok(history)) =
            (self.deadlines.code_due, &on_time.on_time, &self.history)
        else {
            return Vec::new();
        };
        let mut versions = Vec::new();
        let mut last = position_as_of(&history.line, due.seconds);
        for late_days in 1..=self.deadlines.late_days {
            let end_of_day = due.seconds + i64::from(late_days) * DAY;
            let position = position_as_of(&history.line, end_of_day);
            if position != last {
                let (mut member, code) = self.as_of(due, end_of_day);
                member.dates = Some(Dates { code, late_days, ..on_time.clone() });
                versions.push(member);
            }
            last = position;
        }
        versions
    }

    fn pinned_commit(&self, pinned: &str) -> Result<Commit> {
        let team = &self.member.name;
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

    fn absent(&self, reason: &str) -> Member {
        Member { folder: Err(reason.into()), ..self.member.clone() }
    }

    /// `due` only says how times are written.
    fn as_of(&self, due: Due, seconds: i64) -> (Member, Option<DatedCommit>) {
        let History { repository, line } = match &self.history {
            Ok(history) => history,
            Err(reason) => {
                return (self.absent(&format!("a deadline needs commits, and {reason}")), None);
            }
        };
        let time = time_of(seconds, Some(due));
        let Some(position) = position_as_of(line, seconds) else {
            let reason = if repository.is_shallow {
                format!(
                    "this shallow clone does not reach back to {time}; run git fetch --unshallow in it"
                )
            } else {
                format!("there is no commit by {time}")
            };
            return (self.absent(&reason), None);
        };
        let commit = &line[position];
        let mut member = self.at(commit);
        if let Some(later) = line[position..].iter().find(|ancestor| ancestor.seconds > seconds) {
            member.warnings.push(format!(
                "commit {} is dated by {time}, but builds on one of {}, so it may be back-dated",
                &commit.hash[..7],
                time_of(later.seconds, Some(due))
            ));
        }
        (member, Some(self.dated(commit)))
    }

    fn at(&self, commit: &Commit) -> Member {
        let Ok(History { repository, .. }) = &self.history else {
            return self.absent("it has no commit");
        };
        let (snapshot, omissions) = match self.snapshots.of(self.member, repository, commit) {
            Ok(written) => written,
            Err(reason) => {
                return self
                    .absent(&format!("commit {} cannot be read: {reason}", &commit.hash[..7]));
            }
        };
        let mut member = self.member.clone();
        member.id_starts = id_start(&snapshot).ok().zip(id_start(&member.repository).ok());
        // The checkout may have moved within the repository since.
        member.root =
            snapshot.join(member.root.strip_prefix(&member.repository).unwrap_or("".as_ref()));
        let found = checkouts::find(&snapshot);
        if !self.is_plain && !found.contains(&member.root) {
            member.root = found.into_iter().next().unwrap_or(snapshot);
        }
        for (paths, what) in [
            (&omissions.submodules, "submodules, which were left out"),
            (&omissions.lfs_pointers, "Git LFS pointers in place of files"),
        ] {
            if !paths.is_empty() {
                member.warnings.push(format!(
                    "commit {} has {what}: {}",
                    &commit.hash[..7],
                    text::some_of(paths, 3)
                ));
            }
        }
        member
    }
}

/// Only the best version is reported, and a note on another may be the reason why that one lost.
fn share_notes(on_time: &mut Member, late: &mut [Member]) {
    for version in late.iter() {
        add_notes_of(on_time, version, "no late hand-in");
    }
    for version in late {
        version.warnings.clone_from(&on_time.warnings);
    }
}

/// A report has one hand-in for a team, which is its code's. `absence` says what it means that the
/// other version has no files.
fn add_notes_of(code: &mut Member, other: &Member, absence: &str) {
    let mut notes = other.warnings.clone();
    if let Err(reason) = &other.folder
        && code.folder != other.folder
    {
        notes.push(format!("{absence}: {reason}"));
    }
    notes.retain(|note| !code.warnings.contains(note));
    code.warnings.extend(notes);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_commit_that_is_not_later_is_the_nearest_to_the_head() {
        let line = [50, 10, 30, 20].map(|seconds| Commit { hash: String::new(), seconds });
        assert_eq!(
            [9, 10, 30, 50].map(|due| position_as_of(&line, due)),
            [None, Some(1), Some(1), Some(0)]
        );
    }
}
