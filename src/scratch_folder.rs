//! Temporary folders that do not last, even if testfest gets SIGKILL.
//!
//! The maker of a folder holds a lock on it, and only then puts a marker in it. So a folder with a
//! marker and no lock has lost its maker.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{FlockOperation, flock};

use crate::paths;

const PREFIX: &str = "testfest-";
const MARKER: &str = ".remove-when-unlocked";

/// A private folder that is removed when dropped.
pub struct ScratchFolder {
    path: PathBuf,
    /// `None` if it is to be kept.
    lock: Option<File>,
}

impl ScratchFolder {
    pub fn new() -> io::Result<Self> {
        Self::within(&std::env::temp_dir())
    }

    pub fn within(parent: &Path) -> io::Result<Self> {
        let made = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(8)
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent)?;
        let lock = File::open(made.path())?;
        // NFS has no such lock on a folder.
        if flock(&lock, FlockOperation::LockExclusive).is_ok() {
            File::create(made.path().join(MARKER))?;
        }
        Ok(Self { path: made.keep(), lock: Some(lock) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves it in place, for the user to look at.
    pub fn keep(mut self) {
        let _ = fs::remove_file(self.path.join(MARKER));
        self.lock = None;
    }

    /// Removes this user's folders whose makers were killed.
    pub fn remove_abandoned() {
        for entry in paths::entries(&std::env::temp_dir()) {
            let is_ours = |found: fs::Metadata| {
                found.is_dir() && found.uid() == rustix::process::geteuid().as_raw()
            };
            if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
                && entry.metadata().is_ok_and(is_ours)
                && let Ok(lock) = File::open(entry.path())
                && flock(&lock, FlockOperation::NonBlockingLockExclusive).is_ok()
                && entry.path().join(MARKER).exists()
            {
                remove(&entry.path());
            }
        }
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        if self.lock.is_some() {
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
