//! What a report says of a build.

use super::Build;
use crate::class::history::git::Repository;
use crate::driver::{Driver, Invocation};
use crate::outcome;

impl Build<'_> {
    pub(super) fn describe(&self) -> outcome::HandIn {
        let (hand_in, built) = (self.hand_in, self.record());
        let mut record = outcome::HandIn {
            folder: hand_in.path().map(|folder| text::of_name(&folder).into()),
            folder_in_checkout: hand_in
                .folder
                .as_ref()
                .ok()
                .map(|folder| text::of_name(folder).into()),
            build_failed: built.failed,
            build_log: built.log.clone(),
            warnings: built.warnings.clone(),
            replaced: built.replaced.clone(),
            staff_files: self.staff_files(),
            sandboxed: self.scratch.grants.is_some() && hand_in.folder.is_ok(),
            private_mounts: self.scratch.has_private_mounts() && hand_in.folder.is_ok(),
            leads: hand_in.leads.clone(),
            ..outcome::HandIn::default()
        };
        match &built.command {
            Ok(_) => record.command = self.invocation().map(Invocation::command),
            Err(reason) => record.warnings.push(reason.clone()),
        }
        record.warnings.extend_from_slice(&hand_in.warnings);
        self.note_commit(&mut record);
        record
    }

    fn note_commit(&self, record: &mut outcome::HandIn) {
        let hand_in = self.hand_in;
        record.dates = hand_in.dates.clone();
        if let Some(code) = hand_in.dates.as_ref().and_then(|dates| dates.code.as_ref()) {
            record.commit = Some(code.commit.clone());
            return;
        }
        if hand_in.folder.is_err() {
            return;
        }
        let Ok(repository) = Repository::open(&hand_in.repository) else { return };
        match repository.uncommitted(&self.scratch.private) {
            Ok(files) if files.is_empty() => {}
            Ok(files) => {
                record.uncommitted = true;
                let files = text::some_of(&files, 3);
                record.warnings.push(format!("it was graded with uncommitted changes to {files}"));
            }
            Err(reason) => {
                record.warnings.push(format!("it may have uncommitted changes, but {reason}"));
            }
        }
        record.commit = Some(repository.head);
    }
}
