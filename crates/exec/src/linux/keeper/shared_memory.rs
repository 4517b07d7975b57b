//! Stands in for a private `/dev/shm` where there can be none.
//!
//! The C library keeps semaphores and shared memory there, and Python's `multiprocessing` needs
//! both. The calls by which it does so are answered with files that exist only in memory.

use std::collections::HashMap;
use std::ffi::CStr;
use std::fs::File;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use rustix::fs::{MemfdFlags, Mode, OFlags};
use rustix::io::Errno;

const FOLDER: &[u8] = b"/dev/shm/";

/// A call, and which of its arguments is its first path.
pub type PathCall = (libc::c_long, usize);

/// The flags follow the path.
pub const OPENING: &[PathCall] = &[
    (libc::SYS_openat, 1),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 0),
];
#[cfg(target_arch = "x86_64")]
pub const LINKING: PathCall = (libc::SYS_link, 0);
#[cfg(not(target_arch = "x86_64"))]
pub const LINKING: PathCall = (libc::SYS_linkat, 1);
#[cfg(target_arch = "x86_64")]
pub const UNLINKING: PathCall = (libc::SYS_unlink, 0);
#[cfg(not(target_arch = "x86_64"))]
pub const UNLINKING: PathCall = (libc::SYS_unlinkat, 1);

/// The files of one execution, by name.
#[derive(Default)]
pub struct SharedMemory(HashMap<Vec<u8>, Arc<OwnedFd>>);

/// A file for the caller, and whether `execve` is to close it.
pub struct Opened(pub OwnedFd, pub bool);

impl SharedMemory {
    /// `None` for a call that is about no file of ours.
    pub fn answer(&mut self, call: &libc::seccomp_notif) -> Option<Result<Option<Opened>, Errno>> {
        let arguments = call.data.args;
        let name_at = |index: usize| name_in(call.pid, arguments[index]);
        let path_of = |calls: &[PathCall]| {
            calls
                .iter()
                .find(|(number, _)| *number == libc::c_long::from(call.data.nr))
                .map(|&(_, path)| path)
        };
        if let Some(path) = path_of(OPENING) {
            let flags = OFlags::from_bits_retain(arguments[path + 1] as _);
            let name = name_at(path)?;
            let is_ours = flags.contains(OFlags::CREATE) || self.0.contains_key(&name);
            return is_ours.then(|| self.open(name, flags).map(Some));
        }
        if let Some(path) = path_of(&[LINKING]) {
            let file = self.0.get(&name_at(path)?)?.clone();
            // Each path has as many arguments before it as the first.
            let name = name_at(2 * path + 1)?;
            if self.0.contains_key(&name) {
                return Some(Err(Errno::EXIST));
            }
            self.0.insert(name, file);
            return Some(Ok(None));
        }
        self.0.remove(&name_at(path_of(&[UNLINKING])?)?).map(|_| Ok(None))
    }

    fn open(&mut self, name: Vec<u8>, flags: OFlags) -> Result<Opened, Errno> {
        let file = match self.0.get(&name) {
            Some(_) if flags.contains(OFlags::CREATE | OFlags::EXCL) => return Err(Errno::EXIST),
            Some(file) => file.clone(),
            None => Arc::new(rustix::fs::memfd_create("shared", MemfdFlags::CLOEXEC)?),
        };
        // Opened anew, so that it has its own position and rights.
        let access = (flags & (OFlags::ACCMODE | OFlags::TRUNC)) | OFlags::CLOEXEC;
        let opened =
            rustix::fs::open(format!("/proc/self/fd/{}", file.as_raw_fd()), access, Mode::empty())?;
        self.0.insert(name, file);
        Ok(Opened(opened, flags.contains(OFlags::CLOEXEC)))
    }
}

/// The name of a file in the folder, if the path at this address of a thread is of one.
fn name_in(thread: u32, address: u64) -> Option<Vec<u8>> {
    let mut bytes = [0; FOLDER.len() + 256];
    let length =
        File::open(format!("/proc/{thread}/mem")).ok()?.read_at(&mut bytes, address).ok()?;
    let name =
        CStr::from_bytes_until_nul(&bytes[..length]).ok()?.to_bytes().strip_prefix(FOLDER)?;
    (!name.is_empty() && !name.contains(&b'/')).then(|| name.into())
}
