//! Every Linux-only call: keepers, namespaces, Landlock, seccomp and `/proc`.

mod census;
mod changes;
mod gaps;
mod gauge;
mod helper;
mod keeper;
mod network;
mod owner;
mod sandbox;
mod tcp_watch;
mod threads;

use std::io;
use std::os::fd::OwnedFd;
use std::sync::LazyLock;

pub use changes::ChangeWatch;
pub use gaps::sandbox_gaps;
pub(super) use gauge::Gauge;
pub(super) use keeper::{Keepers, Lease, own_keepers};
pub(super) use network::Network;
pub use network::loopback_gap;
use rustix::process::{PidfdFlags, getpid, pidfd_open};
pub use sandbox::{Sandbox, has_private_mounts};
pub(super) use tcp_watch::{TcpWatch, watched_network};
pub(super) use threads::{activity, listening_ports, segment_count};

use super::child::Spawned;
use super::{Program, unix};

/// False on kernels before 5.3, on WSL 1 and without `/proc`. The variable lets tests take that path.
static IS_NATIVE: LazyLock<bool> = LazyLock::new(|| {
    std::env::var_os("TESTFEST_PORTABLE").is_none()
        && pidfd_open(getpid(), PidfdFlags::empty()).is_ok()
        && threads::own_thread().exists()
});

pub fn enforces_quotas() -> bool {
    *IS_NATIVE
}

pub(super) fn spawn(program: &Program, stdio: [OwnedFd; 3], is_held: bool) -> io::Result<Spawned> {
    if *IS_NATIVE {
        keeper::spawn(program, stdio, is_held)
    } else {
        unix::spawn::spawn(program, stdio)
    }
}

/// Turns a system call's -1 into its error.
fn check(result: impl Into<i64>) -> io::Result<()> {
    if result.into() == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
