//! Every Linux-only call: a `vfork`-style spawn, process descriptors, orphans, Landlock and seccomp.

mod family;
mod gaps;
mod helper;
mod listener;
mod mark;
mod network;
mod sandbox;
mod seccomp;
mod spawn;
mod tcp_watch;
mod threads;

use std::io;
use std::sync::LazyLock;

pub(super) use family::Family;
pub use gaps::sandbox_gaps;
pub(super) use listener::CallListener;
pub(super) use mark::Mark;
pub(super) use network::Network;
pub use network::loopback_gap;
use rustix::process::{Pid, PidfdFlags, getpid, pidfd_open};
pub use sandbox::Sandbox;
pub(super) use tcp_watch::{TcpWatch, watched_network};
pub(super) use threads::{activity, listening_ports, segment_count};

use super::child::Channels;
use super::{Program, portable};

/// False on kernels before 5.3 and on WSL 1. The variable lets tests take that path too.
static IS_NATIVE: LazyLock<bool> = LazyLock::new(|| {
    std::env::var_os("TESTFEST_PORTABLE").is_none()
        && pidfd_open(getpid(), PidfdFlags::empty()).is_ok()
});

pub(super) fn spawn(program: &Program, mark: Option<Mark>) -> io::Result<(Pid, Channels)> {
    if *IS_NATIVE { spawn::spawn(program, mark) } else { portable::spawn(program, mark) }
}

/// Turns a system call's -1 into its error.
fn check(result: impl Into<i64>) -> io::Result<()> {
    if result.into() == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
