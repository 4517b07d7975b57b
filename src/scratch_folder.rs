//! Temporary folders that do not last, even if testfest gets SIGKILL.
//!
//! The maker of a folder holds a lock on it, and only then puts a marker in it. So a folder with a
//! marker and no lock has lost its maker.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use exec::files::{facts_of, lock_folder, make_private_folder};

use crate::paths;

const PREFIX: &str = "testfest-";
const MARKER: &str = ".remove-when-unlocked";

/// A private folder that is removed when dropped.
pub struct ScratchFolder {
    path: PathBuf,
    lock: Option<File>,
    is_kept: bool,
}

impl ScratchFolder {
    pub fn new() -> io::Result<Self> {
        Self::within(&std::env::temp_dir())
    }

    pub fn within(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX).rand_bytes(8).disable_cleanup(true);
        let path = builder.make_in(parent, make_private_folder)?.path().to_owned();
        let folder = Self { lock: lock_folder(&path, true)?, path, is_kept: false };
        if folder.lock.is_some() {
            File::create(folder.path.join(MARKER))?;
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves it in place, for the user to look at.
    pub fn keep(mut self) {
        let _ = fs::remove_file(self.path.join(MARKER));
        self.is_kept = true;
    }

    /// Removes this user's folders whose makers were killed.
    pub fn remove_abandoned() {
        for entry in paths::entries(&std::env::temp_dir()) {
            let is_ours = |found: fs::Metadata| found.is_dir() && facts_of(&found).is_ours;
            if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
                && entry.metadata().is_ok_and(is_ours)
                && let Ok(Some(_lock)) = lock_folder(&entry.path(), false)
                && entry.path().join(MARKER).exists()
            {
                remove(&entry.path());
            }
        }
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        if !self.is_kept {
            remove(&self.path);
        }
    }
}

/// The marker goes last, in case we are killed meanwhile.
fn remove(folder: &Path) {
    for entry in paths::entries(folder).filter(|entry| entry.file_name() != MARKER) {
        let _ = exec::remove_all(&entry.path());
    }
    let _ = exec::remove_all(folder);
}
