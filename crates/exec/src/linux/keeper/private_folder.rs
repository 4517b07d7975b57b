//! A keeper's own `/tmp` or `/dev/shm`, which is emptied after each execution.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::folders::{BLOCK, remove_all};

/// It is a file system of its own.
pub struct PrivateFolder {
    pub path: PathBuf,
    pub device: u64,
    folder: File,
    mount_points: Vec<PathBuf>,
    /// Those of the machine's folder that lead to something granted, each with its target.
    links: Vec<(PathBuf, PathBuf)>,
    /// Its mode and times, and what it counted as, when it was last emptied.
    stamp: [i64; 4],
    bytes_before: u64,
}

impl PrivateFolder {
    pub fn new(path: &Path, links: Vec<(PathBuf, PathBuf)>) -> io::Result<Self> {
        let folder = File::open(path)?;
        let mut new = Self {
            path: path.into(),
            device: folder.metadata()?.dev(),
            folder,
            mount_points: entries(path)?,
            links,
            stamp: [0; 4],
            bytes_before: 0,
        };
        new.empty()?;
        Ok(new)
    }

    pub fn bytes_written(&self) -> u64 {
        self.bytes().saturating_sub(self.bytes_before)
    }

    fn bytes(&self) -> u64 {
        rustix::fs::fstatvfs(&self.folder).map_or(0, |all| {
            (all.f_blocks - all.f_bfree).max(all.f_files - all.f_ffree) * all.f_frsize.max(BLOCK)
        })
    }

    fn current_stamp(&self) -> io::Result<[i64; 4]> {
        let found = self.folder.metadata()?;
        Ok([found.mode().into(), found.mtime(), found.ctime(), found.ctime_nsec()])
    }

    pub fn empty(&mut self) -> io::Result<()> {
        if self.current_stamp()? == self.stamp {
            return Ok(());
        }
        self.folder.set_permissions(Permissions::from_mode(0o1777))?;
        for entry in entries(&self.path)?.iter().filter(|entry| !self.mount_points.contains(entry))
        {
            remove_all(entry)?;
        }
        self.links.iter().try_for_each(|(link, target)| symlink(target, link))?;
        // So that the next change shows, however coarse the clock is.
        self.folder.set_modified(SystemTime::UNIX_EPOCH)?;
        self.stamp = self.current_stamp()?;
        self.bytes_before = self.bytes();
        Ok(())
    }
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}
