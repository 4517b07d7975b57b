//! What a system call in a start-up means for the forks.

use std::fs::Metadata;
use std::io;

use libc::*;

use super::start::{FileId, id_of};
use super::tracee::{Registers, Tracee};
use crate::linux::keeper::seccomp::IPC_CALLS;

/// More than this could not be put in a pipe at once.
pub const MOST_PRINTED: usize = 60 * 1024;
pub const PRINTS_MUCH: &str = "it prints much before it reads";
pub const WRITES: &str = "it writes a file before it reads";
pub const HAS_SOCKET: &str = "it opens a socket before it reads";
const HAS_THREAD: &str = "it starts a thread before it reads";
const HAS_TIMER: &str = "it sets a timer before it reads";
const HAS_LOCK: &str = "it takes a lock before it reads";
const SHARES: &str = "it sets up shared memory or a queue before it reads";
const IS_FOREIGN: &str = "it is not a 64-bit program";

/// Python keeps bytecode in such a folder, which changes nothing but its speed.
const BYTECODE: &[u8] = b"__pycache__";
const SEGMENT_OF_64_BITS: u64 = 0x33;

/// Each call with the argument that matters. For these it is the descriptor that is read.
const READS: [(c_long, usize); 8] = [
    (SYS_read, 0),
    (SYS_readv, 0),
    (SYS_preadv2, 0),
    (SYS_splice, 0),
    (SYS_tee, 0),
    (SYS_vmsplice, 0),
    (SYS_copy_file_range, 0),
    (SYS_sendfile, 1),
];
/// A path that is looked at.
const LOOKS: [(c_long, usize); 13] = [
    (SYS_open, 0),
    (SYS_openat, 1),
    (SYS_openat2, 1),
    (SYS_stat, 0),
    (SYS_lstat, 0),
    (SYS_newfstatat, 1),
    (SYS_statx, 1),
    (SYS_access, 0),
    (SYS_faccessat, 1),
    (SYS_faccessat2, 1),
    (SYS_readlink, 0),
    (SYS_readlinkat, 1),
    (SYS_chdir, 0),
];
/// A path that is changed.
const CHANGES: [(c_long, usize); 19] = [
    (SYS_creat, 0),
    (SYS_mkdir, 0),
    (SYS_mkdirat, 1),
    (SYS_rmdir, 0),
    (SYS_unlink, 0),
    (SYS_unlinkat, 1),
    (SYS_rename, 0),
    (SYS_renameat, 1),
    (SYS_renameat2, 1),
    (SYS_link, 1),
    (SYS_linkat, 3),
    (SYS_symlink, 1),
    (SYS_symlinkat, 2),
    (SYS_mknod, 0),
    (SYS_mknodat, 1),
    (SYS_chmod, 0),
    (SYS_fchmodat, 1),
    (SYS_truncate, 0),
    (SYS_utimensat, 1),
];

/// What a call that has succeeded did.
pub enum Deed {
    /// It wrote these bytes to this file, which may be a pipe.
    Wrote(FileId, Vec<u8>),
    /// The address at which the C library keeps the thread's id.
    NamedIdAddress(u64),
    /// A timer that is not running yet: its clock, and its `sigevent`.
    MadeTimer(u64, Vec<u8>),
    /// A fork would lose or share what it did, for this reason.
    Forbidden(&'static str),
}

/// A tracee at the start or the end of a system call.
pub struct Call {
    tracee: Tracee,
    number: c_long,
    arguments: [u64; 4],
    result: i64,
    is_native: bool,
}

impl Call {
    pub fn of(tracee: Tracee) -> io::Result<Self> {
        let Registers { orig_rax, rax, rdi, rsi, rdx, r10, cs, .. } = tracee.registers()?;
        Ok(Self {
            tracee,
            number: orig_rax as c_long,
            arguments: [rdi, rsi, rdx, r10],
            result: rax as i64,
            is_native: cs == SEGMENT_OF_64_BITS,
        })
    }

    fn argument_among(&self, calls: &[(c_long, usize)]) -> Option<u64> {
        calls.iter().find(|(number, _)| *number == self.number).map(|&(_, at)| self.arguments[at])
    }

    fn file(&self, descriptor: u64) -> Option<Metadata> {
        self.tracee.path(format_args!("fd/{}", descriptor as i32)).metadata().ok()
    }

    fn path_holds(&self, address: u64, part: &[u8]) -> bool {
        let bytes = self.tracee.read(address, PATH_MAX as usize).unwrap_or_default();
        let path = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        path.windows(part.len()).any(|window| window == part)
    }

    /// Whether it is about to learn something of the case: from this pipe, or from a path with this part.
    pub fn reads_case(&self, stdin: FileId, case_folder: Option<&[u8]>) -> bool {
        if !self.is_native || self.result != -i64::from(ENOSYS) {
            return false;
        }
        let asks_length = self.number == SYS_ioctl && self.arguments[1] as u32 == FIONREAD as u32;
        if let Some(read) = self.argument_among(&READS).or(asks_length.then_some(self.arguments[0]))
        {
            return self.file(read).is_some_and(|file| id_of(&file) == stdin);
        }
        let looked_at = self.argument_among(&LOOKS).zip(case_folder);
        looked_at.is_some_and(|(path, folder)| self.path_holds(path, folder))
    }

    /// `None` at the start of a call, and for one that failed or does not matter.
    #[allow(non_upper_case_globals, reason = "the calls' numbers are named as in C")]
    pub fn deed(&self) -> Option<Deed> {
        if !self.is_native {
            return Some(Deed::Forbidden(IS_FOREIGN));
        }
        if self.result < 0 {
            return None;
        }
        let [first, second, third, _] = self.arguments;
        let has_thread = |flags: u64| flags & CLONE_THREAD as u64 != 0;
        let locks = [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW, F_SETLEASE];
        let forbidden = match self.number {
            SYS_write | SYS_writev => return self.written(),
            SYS_set_tid_address => return Some(Deed::NamedIdAddress(first)),
            SYS_timer_create => match self.tracee.read(second, size_of::<sigevent>()) {
                Ok(event) => return Some(Deed::MadeTimer(first, event)),
                Err(_) => HAS_TIMER,
            },
            SYS_open if self.opened_to_write(first, second) => WRITES,
            SYS_openat if self.opened_to_write(second, third) => WRITES,
            SYS_openat2 if self.opened_to_write(second, self.tracee.read_word(third).ok()?) => {
                WRITES
            }
            SYS_clone if has_thread(first) => HAS_THREAD,
            SYS_clone3 if has_thread(self.tracee.read_word(first).ok()?) => HAS_THREAD,
            SYS_alarm if first != 0 => HAS_TIMER,
            SYS_setitimer | SYS_timer_settime | SYS_timer_delete => HAS_TIMER,
            SYS_flock => HAS_LOCK,
            SYS_fcntl if locks.contains(&(second as i32)) => HAS_LOCK,
            SYS_connect | SYS_bind | SYS_sendto | SYS_sendmsg => HAS_SOCKET,
            number if number == SYS_io_uring_setup || IPC_CALLS.contains(&number) => SHARES,
            _ if self.path_holds(self.argument_among(&CHANGES)?, BYTECODE) => return None,
            _ => WRITES,
        };
        Some(Deed::Forbidden(forbidden))
    }

    fn opened_to_write(&self, path: u64, flags: u64) -> bool {
        flags as i32 & (O_ACCMODE | O_CREAT | O_TRUNC) != 0
            && self.file(self.result as u64).is_none_or(|file| file.is_file())
            && !self.path_holds(path, BYTECODE)
    }

    fn written(&self) -> Option<Deed> {
        let [descriptor, address, count, _] = self.arguments;
        let file = self.file(descriptor).filter(|file| !file.is_file())?;
        let length = self.result as usize;
        if length > MOST_PRINTED {
            return Some(Deed::Forbidden(PRINTS_MUCH));
        }
        if self.number == SYS_write {
            return Some(Deed::Wrote(id_of(&file), self.tracee.read(address, length).ok()?));
        }
        let mut bytes = Vec::new();
        for piece in (address..).step_by(size_of::<iovec>()).take(count as usize) {
            let [start, size] = [piece, piece + 8].map(|at| self.tracee.read_word(at).unwrap_or(0));
            bytes.extend(self.tracee.read(start, (size as usize).min(length - bytes.len())).ok()?);
        }
        Some(Deed::Wrote(id_of(&file), bytes))
    }
}
