//! What the standard library has for files only on Unix.

use std::ffi::{CString, OsStr};
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::sync::LazyLock;

use rustix::fs::FlockOperation;

pub use crate::file_facts::FileFacts;

static USER: LazyLock<u32> = LazyLock::new(|| rustix::process::geteuid().as_raw());

pub fn facts_of(found: &Metadata) -> FileFacts {
    FileFacts {
        mode: found.mode(),
        inode: found.ino(),
        names: found.nlink(),
        bytes_on_disk: found.blocks() * 512,
        changed: [found.ctime(), found.ctime_nsec()],
        is_ours: found.uid() == *USER,
        is_named_pipe: found.file_type().is_fifo(),
    }
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub fn make_private_folder(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::mkdir(path, rustix::fs::Mode::RWXU)?)
}

pub fn name_from(bytes: &[u8]) -> &OsStr {
    OsStr::from_bytes(bytes)
}

/// For reading. It does not wait for a named pipe's writer.
pub fn open_at_once(path: &Path, follows_link: bool) -> io::Result<File> {
    let flags = libc::O_NONBLOCK | if follows_link { 0 } else { libc::O_NOFOLLOW };
    File::options().read(true).custom_flags(flags).open(path)
}

/// Threads may share the file.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

/// It holds until the file is dropped. `None` if another has it and we do not wait, or on a file system
/// with no such lock, such as NFS.
pub fn lock_folder(folder: &Path, waits: bool) -> io::Result<Option<File>> {
    let lock = File::open(folder)?;
    let how = if waits {
        FlockOperation::LockExclusive
    } else {
        FlockOperation::NonBlockingLockExclusive
    };
    Ok(rustix::fs::flock(&lock, how).ok().map(|()| lock))
}

pub fn make_named_pipe(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the call only reads the path.
    if unsafe { libc::mkfifo(path.as_ptr(), 0o600) } == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}
