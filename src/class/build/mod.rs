//! Gets a team ready for the fest: from the cache if that has all it needs, and else by a build.

mod lanes;
mod make;
pub mod scratch;
mod team_driver;
mod tree;
mod workspace;

use std::path::{Path, PathBuf};

use exec::interrupt;
use serde::Serialize;

use crate::class::history::git::Repository;
use crate::class::launcher;
use crate::class::member::Member;
use crate::driver::{CacheFile, CachedDriver, Driver, Invocation, RecordName};
use crate::outcome::HandIn;
use crate::settings::staff::TeamSettings;
use crate::settings::{ExecutionSettings, Settings, digest};
use make::BuildRecord;
use scratch::Scratch;
use team_driver::TeamDriver;
use workspace::Submission;

pub struct Entrant<'a> {
    pub driver: CachedDriver<TeamDriver<'a>>,
    /// Of the checkout's files.
    pub tree_digest: [u8; 32],
    /// The canonical paths that are no part of any hand-in.
    private: &'a [PathBuf],
}

/// The cache, and what a fest wants of it.
pub struct CacheRequest<'a> {
    pub folder: &'a Path,
    pub inputs: Vec<RecordName>,
    /// Every team is to be built all the same, so that its copy can be kept.
    pub wants_copies: bool,
}

impl<'a> Entrant<'a> {
    pub fn prepare(
        member: &'a Member,
        settings: &'a Settings,
        scratch: &'a Scratch,
        cache: Option<&CacheRequest>,
    ) -> Self {
        let submission =
            member.folder.as_ref().map_err(|reason| format!("no hand-in: {reason}")).map(
                |assignment| Submission {
                    member,
                    assignment,
                    team_settings: settings.class.staff.team(&member.name),
                    settings: &settings.execution,
                    scratch,
                },
            );
        let cached = submission.as_ref().ok().copied().zip(cache);
        if let Some((submission, cache)) = cached
            && let Some(recalled) = Self::recall(submission, cache)
        {
            return recalled;
        }

        let team = TeamDriver::new(member, submission, None);
        let built = team.build();
        let mut file = None;
        if let Some((submission, cache)) = cached
            && built.record.command.is_ok()
            && !interrupt::happened()
        {
            let key = cache_key(&submission, built.tree_digest, built.record.failed);
            let indexed = CacheFile::index(cache.folder, key);
            if !indexed.holds(&RecordName::BUILD) {
                indexed.open().append(RecordName::BUILD, &built.record);
            }
            file = Some(indexed);
        }
        let tree_digest = built.tree_digest;
        Self { driver: CachedDriver::new(team, file), tree_digest, private: &scratch.private }
    }

    fn recall(submission: Submission<'a>, cache: &CacheRequest) -> Option<Self> {
        if cache.wants_copies {
            return None;
        }
        let tree_digest = submission.mirror(None).ok()?.digest;
        // A failed build may be this machine's fault, so only a good one is taken on trust.
        let file = CacheFile::index(cache.folder, cache_key(&submission, tree_digest, false));
        if !file.holds(&RecordName::BUILD) || !cache.inputs.iter().all(|input| file.holds(input)) {
            return None;
        }
        let record: BuildRecord = file.open().read(RecordName::BUILD)?;
        let team = TeamDriver::new(submission.member, Ok(submission), Some(record));
        let driver = CachedDriver::replaying_only(team, file);
        Some(Self { driver, tree_digest, private: &submission.scratch.private })
    }

    pub fn member(&self) -> &'a Member {
        self.driver.inner.member
    }

    pub fn build_failed(&self) -> bool {
        self.driver.inner.record().failed
    }

    /// Describes the hand-in for the report, and removes its copy unless that is to be kept.
    pub fn finish(&self, is_sandboxed: bool, keep: bool) -> HandIn {
        let member = self.member();
        let record = self.driver.inner.record();
        let mut hand_in = HandIn {
            folder: member.hand_in().map(|folder| text::of_name(&folder).into()),
            build_failed: record.failed,
            build_log: record.log.clone(),
            warnings: record.warnings.clone(),
            sandboxed: is_sandboxed && member.folder.is_ok(),
            ..HandIn::default()
        };
        match &record.command {
            Ok(_) => hand_in.command = self.driver.invocation().map(Invocation::command),
            Err(reason) => hand_in.warnings.push(reason.clone()),
        }
        hand_in.warnings.extend_from_slice(&member.warnings);
        self.note_commit(&mut hand_in);
        match self.driver.inner.workspace() {
            Some(workspace) if keep => {
                hand_in.kept = Some(text::of_name(&workspace.folder(0)).into())
            }
            Some(workspace) => tree::remove(&workspace.root),
            None => {}
        }
        hand_in
    }

    fn note_commit(&self, hand_in: &mut HandIn) {
        let member = self.member();
        hand_in.dates = member.dates.clone();
        if let Some(code) = member.dates.as_ref().and_then(|dates| dates.code.as_ref()) {
            hand_in.commit = Some(code.commit.clone());
            return;
        }
        if member.folder.is_err() {
            return;
        }
        let Ok(repository) = Repository::open(&member.repository) else { return };
        match repository.uncommitted(self.private) {
            Ok(files) if files.is_empty() => {}
            Ok(files) => {
                hand_in.uncommitted = true;
                let files = text::some_of(&files, 3);
                hand_in.warnings.push(format!("it was graded with uncommitted changes to {files}"));
            }
            Err(reason) => {
                hand_in.warnings.push(format!("it may have uncommitted changes, but {reason}"));
            }
        }
        hand_in.commit = Some(repository.head);
    }
}

/// Stands for all that can change what a team's driver does.
fn cache_key(submission: &Submission, tree: [u8; 32], build_failed: bool) -> blake3::Hash {
    #[derive(Serialize)]
    struct Key<'a> {
        release: &'static str,
        settings: &'a ExecutionSettings,
        team_settings: TeamSettings,
        team: &'a str,
        assignment: &'a str,
        tree: [u8; 32],
        outside_files: Vec<Option<[u8; 32]>>,
        build_failed: bool,
    }
    let command = submission.given_command().unwrap_or_default();
    let words = launcher::command_words(command, submission.assignment).unwrap_or_default();
    let hash_file = |path| Some(blake3::hash(&std::fs::read(path).ok()?).into());
    digest(&Key {
        release: env!("CARGO_PKG_VERSION"),
        settings: submission.settings,
        team_settings: submission.team_settings.without_marks(),
        team: &submission.member.name,
        assignment: &text::of_name(submission.assignment),
        tree,
        outside_files: launcher::outside_files(&words).map(hash_file).collect(),
        build_failed,
    })
}
