//! Answers the system calls whose outcome depends on who makes them, which a filter cannot see.
//!
//! The protocol is that of seccomp_unotify(2). Only arguments that are plain numbers are looked at,
//! so the caller cannot change them after the check.

use std::io::ErrorKind;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::process::Pid;

use super::{Mark, check};

pub struct CallListener {
    pub(super) descriptor: OwnedFd,
    pub(super) leader: Pid,
    pub(super) mark: Option<Mark>,
}

enum CallAnswer {
    /// The kernel makes the call as usual.
    Proceed,
    Return(i64),
    Fail(i32),
}

impl AsFd for CallListener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.descriptor.as_fd()
    }
}

impl CallListener {
    /// Answers one call. It blocks unless `poll` has found the listener readable.
    pub fn answer(&self) {
        let descriptor = self.descriptor.as_raw_fd();
        // SAFETY: the struct holds only numbers, and the kernel wants it zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request's number includes the size of this struct, which it fills.
        if unsafe { libc::ioctl(descriptor, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } != 0 {
            return; // The caller is gone, or the next poll finds the call again.
        }
        let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        match self.decide(&call) {
            CallAnswer::Proceed => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            CallAnswer::Return(value) => response.val = value,
            CallAnswer::Fail(errno) => response.error = -errno,
        }
        // SAFETY: the request only reads this struct.
        let send =
            || check(unsafe { libc::ioctl(descriptor, libc::SECCOMP_IOCTL_NOTIF_SEND, &response) });
        // Any other failure means that the caller is gone.
        while send().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {}
    }

    fn decide(&self, call: &libc::seccomp_notif) -> CallAnswer {
        let leader = self.leader.as_raw_pid();
        let first = call.data.args[0] as libc::pid_t;
        let second = call.data.args[1] as libc::pid_t;
        let names_leader = |pid| pid == 0 || pid == leader;
        let is_from_leader = || is_thread_of(call.pid, leader);
        match libc::c_long::from(call.data.nr) {
            // The leader already has the session and the group that it asks for. The kernel would
            // refuse only because we made them for it.
            libc::SYS_setsid if is_from_leader() => CallAnswer::Return(leader.into()),
            libc::SYS_setpgid
                if names_leader(first) && names_leader(second) && is_from_leader() =>
            {
                CallAnswer::Return(0)
            }
            libc::SYS_prlimit64 if !is_thread_of(call.pid, first) && !self.is_of_family(first) => {
                CallAnswer::Fail(libc::EPERM)
            }
            _ => CallAnswer::Proceed,
        }
    }

    fn is_of_family(&self, process: libc::pid_t) -> bool {
        process > 0 && self.mark.is_some() && Pid::from_raw(process).and_then(Mark::of) == self.mark
    }
}

fn is_thread_of(thread: u32, process: libc::pid_t) -> bool {
    Path::new(&format!("/proc/{process}/task/{thread}")).exists()
}
