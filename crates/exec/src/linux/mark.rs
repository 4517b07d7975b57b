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

/// Negative if our own limit is so low that marks have run out. No process carries such a one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(i128);

impl Mark {
    /// One that was never issued before.
    pub(super) fn issue() -> Self {
        Self(i128::from(*OWN_LIMIT) - i128::from(ISSUED.fetch_add(1, SeqCst) + 1))
    }

    /// Runs in a new child, so it makes system calls and nothing else.
    pub fn put_on_self(self) {
        // A program can run without its mark. What it leaves is only ended later.
        let Ok(limit) = u64::try_from(self.0) else { return };
        let _ = setrlimit(Resource::Locks, Rlimit { current: Some(limit), maximum: Some(limit) });
    }

    /// `None` unless the process carries a mark that we issued.
    pub(super) fn of(process: Pid) -> Option<Self> {
        let limits = Limits::from_file(format!("/proc/{process}/limits")).ok()?;
        let LimitValue::Value(hard) = limits.max_file_locks.hard_limit else { return None };
        let issued = OWN_LIMIT.saturating_sub(ISSUED.load(SeqCst))..*OWN_LIMIT;
        issued.contains(&hard).then_some(Self(hard.into()))
    }
}
