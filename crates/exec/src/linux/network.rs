//! A network namespace that has only the loopback interface.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::sync::LazyLock;

use rustix::fs::{Mode, OFlags};
use rustix::io::DupFlags;
use rustix::net::{AddressFamily, SocketFlags, SocketType};
use rustix::process::{DumpableBehavior, getegid, geteuid};
use rustix::thread::{LinkNameSpaceType, move_into_link_name_space};

use super::helper::run_in_helper;
use super::{IS_NATIVE, check};

/// The user namespace that networks are made in, if we need one; or why none can be made.
static OWNER: LazyLock<Result<Option<OwnedFd>, String>> = LazyLock::new(find_owner);

/// It lasts as long as this, a process in it or one of its sockets.
pub struct Network {
    owner: Option<&'static OwnedFd>,
    namespace: OwnedFd,
}

/// Why this system cannot give a dialogue a network of its own.
pub fn loopback_gap() -> Option<String> {
    OWNER.as_ref().err().cloned()
}

fn find_owner() -> Result<Option<OwnedFd>, String> {
    if std::env::var_os("TESTFEST_NO_NAMESPACES").is_some() {
        return Err("TESTFEST_NO_NAMESPACES is set".into());
    }
    if !*IS_NATIVE {
        return Err("that takes Linux 5.3".into());
    }
    if make_namespace(None, || Ok(())).is_ok() {
        return Ok(None);
    }
    let owner = make_user_namespace()
        .map_err(|error| format!("the system refuses a user namespace: {error}"))?;
    make_namespace(Some(&owner), || Ok(()))
        .map_err(|error| format!("the system refuses a network namespace: {error}"))?;
    Ok(Some(owner))
}

impl Network {
    /// `inside` runs in the new network, with its privileges, and may only make system calls.
    pub(super) fn new(inside: impl FnMut() -> io::Result<()>) -> io::Result<Self> {
        let owner = OWNER.as_ref().map_err(|gap| io::Error::other(gap.clone()))?.as_ref();
        Ok(Self { owner, namespace: make_namespace(owner, inside)? })
    }

    /// What a child must join, in this order. An ordinary user's capabilities in the user namespace
    /// end with `execve`.
    pub(super) fn namespaces(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.owner.into_iter().chain([&self.namespace]).map(AsFd::as_fd)
    }
}

fn join_owner(owner: Option<&OwnedFd>) -> io::Result<()> {
    if let Some(owner) = owner {
        move_into_link_name_space(owner.as_fd(), Some(LinkNameSpaceType::User))?;
    }
    Ok(())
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

/// Makes one in which our user and group stand for themselves.
fn make_user_namespace() -> io::Result<OwnedFd> {
    let user_map = format!("{0} {0} 1", geteuid().as_raw());
    let group_map = format!("{0} {0} 1", getegid().as_raw());
    // The helper shares no memory, so it hands the namespace over under a number that we know.
    let mut namespace = OwnedFd::from(File::open("/dev/null")?);
    run_in_helper(libc::CLONE_NEWUSER, &mut || {
        // The maps of an undumpable process belong to root. This is a property of the memory,
        // which is why the helper has a copy of its own.
        rustix::process::set_dumpable_behavior(DumpableBehavior::Dumpable)?;
        for (path, text) in [
            (c"/proc/self/setgroups", "deny"),
            (c"/proc/self/uid_map", &user_map),
            (c"/proc/self/gid_map", &group_map),
        ] {
            rustix::io::write(open(path, OFlags::WRONLY)?, text.as_bytes())?;
        }
        let made = open(c"/proc/self/ns/user", OFlags::RDONLY)?;
        Ok(rustix::io::dup3(made, &mut namespace, DupFlags::CLOEXEC)?)
    })?;
    Ok(namespace)
}

fn open(path: &CStr, access: OFlags) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(path, access | OFlags::CLOEXEC, Mode::empty())?)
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
