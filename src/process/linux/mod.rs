//! Every Linux-only call: a `vfork`-style spawn, process descriptors, Landlock and seccomp.

mod sandbox;
mod seccomp;
mod spawn;

use std::io;
use std::sync::LazyLock;

use rustix::process::{PidfdFlags, getpid, pidfd_open};
pub use sandbox::{Sandbox, sandbox_gaps};

use super::{Child, Program, portable};

/// False on kernels before 5.3 and on WSL 1. The variable lets tests take that path too.
static IS_NATIVE: LazyLock<bool> = LazyLock::new(|| {
    std::env::var_os("TESTFEST_PORTABLE").is_none()
        && pidfd_open(getpid(), PidfdFlags::empty()).is_ok()
});

pub(super) fn spawn(program: &Program) -> io::Result<Child> {
    if *IS_NATIVE { spawn::spawn(program) } else { portable::spawn(program) }
}

/// Turns a system call's -1 into its error.
fn check(result: impl Into<i64>) -> io::Result<()> {
    if result.into() == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
