//! Answers the system calls whose outcome depends on what a filter cannot see.
//!
//! The protocol is that of seccomp_unotify(2).

use std::io::{self, ErrorKind};
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use procfs::process::{Process, Stat};
use rustix::process::getpid;

use super::shared_memory::{Opened, SharedMemory};
use super::{Confinement, seccomp};
use crate::linux::check;

enum CallAnswer {
    /// The kernel makes the call as usual.
    Proceed,
    Return(i64),
    Fail(i32),
    Open(Opened),
}

pub struct Listener(Arc<Mutex<Heard>>);

/// What the listener knows of the execution under way.
#[derive(Default)]
pub struct Heard {
    pub max_disk: u64,
    /// What it asked to have set aside for one file, if that was too much.
    pub refused_bytes: u64,
    pub used_ipc: bool,
    pub shared_memory: SharedMemory,
    pub wants_shared_memory: bool,
}

impl Listener {
    /// Filters the calls of this thread, and of all that it starts from now on.
    pub fn start(confinement: &Confinement) -> io::Result<Self> {
        let listener = Self(Arc::default());
        let shared = Self(listener.0.clone());
        let shares_memory = confinement.shares_memory;
        let (sender, receiver) = mpsc::channel();
        // Started first, so that its own calls are not referred to it.
        std::thread::Builder::new().spawn(move || {
            let Ok(Some(calls)) = receiver.recv() else { return };
            loop {
                answer(&calls, &shared, shares_memory);
            }
        })?;
        sender.send(seccomp::install(confinement)?).map_err(io::Error::other)?;
        Ok(listener)
    }

    /// The keeper must make no call that is referred while it holds this.
    pub fn heard(&self) -> MutexGuard<'_, Heard> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Waits for a call, and answers it.
fn answer(calls: &OwnedFd, listener: &Listener, shares_memory: bool) {
    let descriptor = calls.as_raw_fd();
    // SAFETY: the struct holds only numbers, and the kernel wants it zeroed.
    let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
    // SAFETY: the request's number includes the size of this struct, which it fills.
    if unsafe { libc::ioctl(descriptor, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } != 0 {
        return; // The caller is gone.
    }
    let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
    let decided = decide(&call, &mut listener.heard());
    match decided {
        CallAnswer::Proceed => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
        CallAnswer::Return(value) => response.val = value,
        CallAnswer::Fail(errno) => response.error = -errno,
        CallAnswer::Open(_) if !shares_memory => {
            listener.heard().wants_shared_memory = true;
            return;
        }
        CallAnswer::Open(opened) => match hand_over(calls, call.id, &opened) {
            Ok(number) => response.val = number.into(),
            Err(error) => response.error = -error.raw_os_error().unwrap_or(libc::EIO),
        },
    }
    // SAFETY: the request only reads this struct.
    let send =
        || check(unsafe { libc::ioctl(descriptor, libc::SECCOMP_IOCTL_NOTIF_SEND, &response) });
    // Any other failure means that the caller is gone.
    while send().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {}
}

fn decide(call: &libc::seccomp_notif, heard: &mut Heard) -> CallAnswer {
    let caller = call.pid as libc::pid_t;
    let first = call.data.args[0] as libc::pid_t;
    let second = call.data.args[1] as libc::pid_t;
    match libc::c_long::from(call.data.nr) {
        // The first process already has the session and the group that it asks for. The kernel would
        // refuse only because we made them for it.
        libc::SYS_setsid => match session_led_by(caller) {
            Some(leader) => CallAnswer::Return(leader.into()),
            None => CallAnswer::Proceed,
        },
        libc::SYS_setpgid => match session_led_by(caller) {
            Some(leader) if [first, second].iter().all(|&pid| pid == 0 || pid == leader) => {
                CallAnswer::Return(0)
            }
            _ => CallAnswer::Proceed,
        },
        libc::SYS_prlimit64 if !descends_from_keeper(first) => CallAnswer::Fail(libc::EPERM),
        number if seccomp::IPC_CALLS.contains(&number) => {
            heard.used_ipc = true;
            CallAnswer::Proceed
        }
        // This would fill a disk sooner than the meter could look.
        libc::SYS_fallocate if call.data.args[3] > heard.max_disk => {
            heard.refused_bytes = call.data.args[3];
            CallAnswer::Fail(libc::ENOSPC)
        }
        _ => match heard.shared_memory.answer(call) {
            None => CallAnswer::Proceed,
            Some(Ok(opened)) => opened.map_or(CallAnswer::Return(0), CallAnswer::Open),
            Some(Err(errno)) => CallAnswer::Fail(errno.raw_os_error()),
        },
    }
}

/// Gives the number that the file has in the caller.
fn hand_over(calls: &OwnedFd, id: u64, Opened(file, closes_on_exec): &Opened) -> io::Result<i32> {
    let request = libc::seccomp_notif_addfd {
        id,
        flags: 0,
        srcfd: file.as_raw_fd() as u32,
        newfd: 0,
        newfd_flags: if *closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
    };
    // SAFETY: the request only reads this struct.
    let number =
        unsafe { libc::ioctl(calls.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &request) };
    check(number).map(|()| number)
}

fn stat(process: libc::pid_t) -> Option<Stat> {
    Process::new(process).ok()?.stat().ok()
}

/// The session that this thread's process leads, if it is a child of the keeper.
fn session_led_by(thread: libc::pid_t) -> Option<libc::pid_t> {
    let Stat { session, ppid, .. } = stat(thread)?;
    let leads = Process::new(session).ok()?.task_from_tid(thread).is_ok();
    (leads && ppid == getpid().as_raw_pid()).then_some(session)
}

fn descends_from_keeper(process: libc::pid_t) -> bool {
    let parent = |process: &libc::pid_t| Some(stat(*process)?.ppid);
    std::iter::successors(parent(&process), parent).any(|above| above == getpid().as_raw_pid())
}
