//! A network namespace that has only the loopback interface.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::sync::LazyLock;

use rustix::fs::OFlags;
use rustix::net::{AddressFamily, SocketFlags, SocketType};

use super::check;
use super::helper::run_in_helper;
use super::owner::{join_owner, open, owner};

static PROBE: LazyLock<Result<(), String>> = LazyLock::new(|| {
    let made = make_namespace(owner()?, || Ok(()));
    made.map(drop).map_err(|error| format!("the system refuses a network namespace: {error}"))
});

/// It lasts as long as this, a process in it or one of its sockets.
pub struct Network {
    owner: Option<&'static OwnedFd>,
    namespace: OwnedFd,
}

/// Why this system cannot give a dialogue a network of its own.
pub fn loopback_gap() -> Option<String> {
    PROBE.clone().err()
}

impl Network {
    /// `inside` runs in the new network, with its privileges, and may only make system calls.
    pub(super) fn new(inside: impl FnMut() -> io::Result<()>) -> io::Result<Self> {
        let owner = owner().map_err(io::Error::other)?;
        Ok(Self { owner, namespace: make_namespace(owner, inside)? })
    }

    /// What a child must join, in this order. An ordinary user's capabilities in the user namespace
    /// end with `execve`.
    pub(super) fn namespaces(&self, is_in_owner: bool) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.owner.filter(|_| !is_in_owner).into_iter().chain([&self.namespace]).map(AsFd::as_fd)
    }
}

fn make_namespace(
    owner: Option<&OwnedFd>,
    mut inside: impl FnMut() -> io::Result<()>,
) -> io::Result<OwnedFd> {
    let mut namespace = None;
    run_in_helper(libc::CLONE_VM, &mut || {
        join_owner(owner)?;
        // SAFETY: the call takes a plain number, and changes only the helper.
        check(unsafe { libc::unshare(libc::CLONE_NEWNET) })?;
        bring_loopback_up()?;
        namespace = Some(open(c"/proc/self/ns/net", OFlags::RDONLY)?);
        inside()
    })?;
    namespace.ok_or(io::ErrorKind::NotFound.into())
}

/// The kernel gives the interface its address when it comes up. See netdevice(7).
fn bring_loopback_up() -> io::Result<()> {
    let socket = rustix::net::socket_with(
        AddressFamily::INET,
        SocketType::DGRAM,
        SocketFlags::CLOEXEC,
        None,
    )?;
    // SAFETY: the struct holds only numbers and a pointer, for which zero is valid.
    let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
    request.ifr_name[0] = b'l' as _;
    request.ifr_name[1] = b'o' as _;
    request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
    // SAFETY: the request only reads this struct.
    check(unsafe { libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request) })
}
