//! The user namespace in which an ordinary user may make the other kinds.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::LazyLock;

use rustix::fs::{Mode, OFlags};
use rustix::io::DupFlags;
use rustix::process::{DumpableBehavior, getegid, geteuid};
use rustix::thread::{LinkNameSpaceType, move_into_link_name_space};

use super::helper::run_in_helper;
use super::{IS_NATIVE, check};

static OWNER: LazyLock<Result<Option<OwnedFd>, String>> = LazyLock::new(find_owner);

/// `None` if we have the privilege to do without one. An error says why there can be no namespaces.
pub(super) fn owner() -> Result<Option<&'static OwnedFd>, String> {
    OWNER.as_ref().map(Option::as_ref).map_err(String::clone)
}

fn find_owner() -> Result<Option<OwnedFd>, String> {
    if std::env::var_os("TESTFEST_NO_NAMESPACES").is_some() {
        return Err("TESTFEST_NO_NAMESPACES is set".into());
    }
    if !*IS_NATIVE {
        return Err("that takes Linux 5.3".into());
    }
    // SAFETY: the call takes a plain number, and changes only the helper.
    let mut try_cheapest = || check(unsafe { libc::unshare(libc::CLONE_NEWUTS) });
    if run_in_helper(libc::CLONE_VM, &mut try_cheapest).is_ok() {
        return Ok(None);
    }
    let made = make_user_namespace();
    made.map(Some).map_err(|error| format!("the system refuses a user namespace: {error}"))
}

pub(super) fn join_owner(owner: Option<&OwnedFd>) -> io::Result<()> {
    if let Some(owner) = owner {
        move_into_link_name_space(owner.as_fd(), Some(LinkNameSpaceType::User))?;
    }
    Ok(())
}

/// Makes one in which our user and group stand for themselves.
pub(super) fn make_user_namespace() -> io::Result<OwnedFd> {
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

pub(super) fn open(path: &CStr, access: OFlags) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(path, access | OFlags::CLOEXEC, Mode::empty())?)
}
