//! Tells which execution a process belongs to, whatever its parent, group and session are by now.
//!
//! The mark is a number kept as the hard limit on file locks. Linux has not enforced that limit
//! since 2.4.25, but `fork` and `execve` hand it on, and `/proc` shows it for every process.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use procfs::FromRead;
use procfs::process::{LimitValue, Limits};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

/// Marks count down from our own limit, because lowering a limit takes no privilege.
static OWN_LIMIT: LazyLock<u64> =
    LazyLock::new(|| getrlimit(Resource::Locks).maximum.unwrap_or(libc::c_ulong::MAX as _));
static ISSUED: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, Copy, PartialEq)]
pub struct Mark(u64);

impl Mark {
    /// One that was never issued before. `None` if our own limit is so low that they have run out.
    pub(super) fn issue() -> Option<Self> {
        OWN_LIMIT.checked_sub(ISSUED.fetch_add(1, SeqCst) + 1).map(Self)
    }

    /// Runs in a new child, so it makes system calls and nothing else.
    pub fn put_on_self(self) {
        // A program can run without its mark. What it leaves is only ended later.
        let _ = setrlimit(Resource::Locks, Rlimit { current: Some(self.0), maximum: Some(self.0) });
    }

    /// `None` unless the process carries a mark that we issued.
    pub(super) fn of(process: Pid) -> Option<Self> {
        let limits = Limits::from_file(format!("/proc/{process}/limits")).ok()?;
        let LimitValue::Value(hard) = limits.max_file_locks.hard_limit else { return None };
        let issued = OWN_LIMIT.saturating_sub(ISSUED.load(SeqCst))..*OWN_LIMIT;
        if issued.contains(&hard) { Some(Self(hard)) } else { None }
    }
}
