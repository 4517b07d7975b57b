//! What the standard library cannot do with the files that a program leaves.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

use crate::files::{self, FileFacts};

/// A folder whose path is longer is moved up before it is entered, since a path has a limit.
const DEEP: usize = 700;

/// What even an empty file counts as, since a disk can run out of inodes too.
pub(super) const BLOCK: u64 = 4096;

/// What one name of a file counts as. Its length counts, so that all file systems agree.
pub fn bytes_of(found: &Metadata) -> u64 {
    let FileFacts { names, bytes_on_disk, .. } = files::facts_of(found);
    let names = if found.is_dir() { 1 } else { names.max(1) };
    found.len().max(bytes_on_disk).max(BLOCK) / names
}

/// Of what can be read. No link is followed.
pub fn bytes_in(root: &Path) -> u64 {
    let mut total = root.symlink_metadata().map_or(0, |found| bytes_of(&found));
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(found) = entry.metadata() else { continue };
            total = total.saturating_add(bytes_of(&found));
            if found.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    total
}

/// Removes a file or a tree, whatever its permissions and its depth. No link is followed.
pub fn remove_all(root: &Path) -> io::Result<()> {
    if !root.symlink_metadata()?.is_dir() {
        return fs::remove_file(root);
    }
    let unlock = |folder: &Path| files::set_mode(folder, 0o700);
    unlock(root)?;
    let mut folders = vec![root.to_owned()];
    let mut entered = 0;
    while let Some(folder) = folders.get(entered).cloned() {
        entered += 1;
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            unlock(&path)?;
            if entered > 1 && path.as_os_str().len() > root.as_os_str().len() + DEEP {
                let higher = root.join(format!(".testfest-deep-{}", folders.len()));
                fs::rename(path, &higher)?;
                path = higher;
            }
            folders.push(path);
        }
    }
    folders.iter().rev().try_for_each(fs::remove_dir)
}
