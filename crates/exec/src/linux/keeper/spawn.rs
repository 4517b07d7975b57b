//! Starts a child that borrows the keeper's memory until it has called `execve`, as `posix_spawn`
//! does, which cannot enter a sandbox.
//!
//! The price is that code run in the child may only make system calls: no allocation, no lock and
//! no panic.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::ptr;

use rustix::process::{Pid, Signal};

use super::confinement::Confined;
use super::seccomp::OWN_CALL;
use crate::Program;
use crate::linux::check;
use crate::linux::helper::Stack;
use crate::unix::process::{standardize, stop_and_reap};

/// For a child that the keeper traces from its start.
#[derive(Clone, Copy)]
pub struct Tracing<'a> {
    /// A descriptor that it inherits, and its number there.
    pub line: Option<(BorrowedFd<'a>, c_int)>,
}

struct Plan<'a> {
    tracing: Option<Tracing<'a>>,
    program: &'a Program,
    confined: Option<&'a Confined>,
    stdio: &'a [OwnedFd],
    namespaces: &'a [OwnedFd],
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    /// Set by the child if it could not become the program.
    failure: Option<io::Error>,
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

/// `descriptors` are its three pipes, and then the namespaces that it joins. Also gives
/// a descriptor that becomes readable at its exit.
pub fn spawn(
    program: &Program,
    descriptors: &[OwnedFd],
    confined: Option<&Confined>,
    tracing: Option<Tracing>,
) -> io::Result<(Pid, OwnedFd)> {
    let (stdio, namespaces) = descriptors.split_at_checked(3).ok_or(rustix::io::Errno::MFILE)?;
    let argv = pointers(&program.argv);
    let envp = pointers(program.environment.entries());
    let mut plan =
        Plan { tracing, program, confined, stdio, namespaces, argv, envp, failure: None };
    let mut stack = Stack(MaybeUninit::uninit());
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
    let mut pidfd = -1;
    // SAFETY: this thread sleeps until the child has exec'd or exited, so the plan and the stack
    // outlive their use. A keeper has no signal handler that could run in the child.
    let (pid, exit) = unsafe {
        let top = stack.0.as_mut_ptr().add(1).cast();
        let pid = libc::clone(child_main, top, flags, (&raw mut plan).cast(), &raw mut pidfd);
        check(pid)?;
        (Pid::from_raw_unchecked(pid), OwnedFd::from_raw_fd(pidfd))
    };
    match plan.failure {
        None => Ok((pid, exit)),
        Some(error) => stop_and_reap(pid).and(Err(error)),
    }
}

extern "C" fn child_main(plan: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its plan, and does not touch it while the child runs.
    let plan = unsafe { &mut *plan.cast::<Plan>() };
    let Err(error) = become_program(plan);
    plan.failure = Some(error);
    127
}

fn become_program(plan: &Plan) -> io::Result<Infallible> {
    let program = plan.program;
    // A session, not just a group: with no terminal, sudo fails at once instead of prompting.
    // SAFETY: the call takes no argument, so only our filter sees this one.
    check(unsafe { libc::syscall(libc::SYS_setsid, OWN_CALL) })?;
    if program.is_standardized {
        standardize();
    }
    // First, since a change of credentials can clear the death signal.
    for namespace in plan.namespaces {
        rustix::thread::move_into_link_name_space(namespace.as_fd(), None)?;
    }
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if let Some(folder) = &program.folder {
        rustix::process::chdir(folder.as_c_str())?;
    }
    if let Some(confined) = plan.confined {
        confined.enter()?;
    }
    for (number, pipe) in (0..).zip(plan.stdio) {
        // SAFETY: the child has its own table of descriptors.
        check(unsafe { libc::dup2(pipe.as_raw_fd(), number) })?;
    }
    // SAFETY: the child has its own descriptors and mask, and both lists end with a null pointer.
    unsafe {
        match plan.tracing.and_then(|tracing| tracing.line) {
            Some((line, number)) => check(libc::dup2(line.as_raw_fd(), number))?,
            // execve would close the keeper's only after waking it.
            None => _ = libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0),
        }
        if plan.tracing.is_some() {
            check(libc::syscall(libc::SYS_ptrace, libc::PTRACE_TRACEME, 0, 0, 0))?;
        }
        let mut none = MaybeUninit::uninit();
        libc::sigemptyset(none.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), ptr::null_mut());
        libc::execve(program.path.as_ptr(), plan.argv.as_ptr(), plan.envp.as_ptr());
    }
    Err(io::Error::last_os_error())
}
