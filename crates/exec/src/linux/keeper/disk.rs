//! Counts the files that an execution has written.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::{Room, bytes_in};

/// By how much it has grown.
pub fn added_to(room: &Room) -> u64 {
    let is_untouched = |changes| rustix::io::ioctl_fionread(changes) == Ok(0);
    if room.changes.as_ref().is_some_and(is_untouched) {
        return 0;
    }
    bytes_in(Path::new(&room.folder)).saturating_sub(room.bytes_before)
}

/// In files that these threads hold open, and that have no name. Such a file often is a mapping's
/// backing, with a huge length and nothing in it.
pub fn without_a_name(
    threads: impl Iterator<Item = PathBuf>,
    is_counted: impl Fn(u64) -> bool,
) -> u64 {
    let descriptors =
        threads.flat_map(|thread| fs::read_dir(thread.join("fd"))).flatten().flatten();
    let open = descriptors.filter_map(|descriptor| descriptor.path().metadata().ok());
    let nameless =
        open.filter(|file| file.is_file() && file.nlink() == 0 && !is_counted(file.dev()));
    let distinct: HashMap<_, _> =
        nameless.map(|file| ((file.dev(), file.ino()), file.blocks() * 512)).collect();
    distinct.values().sum()
}
