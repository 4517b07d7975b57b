//! Starts a child that borrows our memory until it has called `execve`, as `posix_spawn` does.
//!
//! `posix_spawn` cannot enter a sandbox or set a limit, and `fork` costs time in proportion to our
//! size. The price is that code run in the child may only make system calls: no allocation, no
//! lock and no panic.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::ptr;

use rustix::process::{Pid, Signal};

use super::{CallListener, Mark, check};
use crate::Program;
use crate::child::{Channels, detach, pipes, stop_and_reap};

#[repr(align(16))]
pub(super) struct Stack(pub MaybeUninit<[u8; 64 * 1024]>);

struct Plan<'a> {
    program: &'a Program,
    mark: Option<Mark>,
    stdio: [OwnedFd; 3],
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    /// Set by the child if its sandbox refers system calls to us.
    listener: Option<OwnedFd>,
    /// Set by the child if it could not become the program.
    failure: Option<io::Error>,
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

pub(super) fn spawn(program: &Program, mark: Option<Mark>) -> io::Result<(Pid, Channels)> {
    let ([stdin, stdout, stderr], stdio) = pipes(program.one_output)?;
    let argv = pointers(&program.argv);
    let envp = pointers(program.environment.entries());
    let mut plan = Plan { program, mark, stdio, argv, envp, listener: None, failure: None };
    let mut stack = Stack(MaybeUninit::uninit());
    let mut all_signals = MaybeUninit::uninit();
    let mut old_mask = MaybeUninit::uninit();
    let mut pidfd = -1;
    let mut flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
    if program.sandbox.is_some() {
        // Only the child can open its listener, so it shares our descriptors until it has.
        flags |= libc::CLONE_FILES;
    }

    // SAFETY: this thread sleeps until the child has exec'd or exited, so the plan and the stack
    // outlive their use. Signals are blocked, so none of our handlers runs in the child.
    let (pid, exit) = unsafe {
        libc::sigfillset(all_signals.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all_signals.as_ptr(), old_mask.as_mut_ptr());
        let top = stack.0.as_mut_ptr().add(1).cast();
        let pid = libc::clone(child_main, top, flags, (&raw mut plan).cast(), &raw mut pidfd);
        let cloned = check(pid);
        libc::pthread_sigmask(libc::SIG_SETMASK, old_mask.as_ptr(), ptr::null_mut());
        cloned?;
        (Pid::from_raw_unchecked(pid), OwnedFd::from_raw_fd(pidfd))
    };
    let calls = plan.listener.map(|descriptor| CallListener { descriptor, leader: pid, mark });
    match plan.failure {
        None => Ok((pid, Channels { exit, stdin, stdout, stderr, calls })),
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

/// Docker's default profile refuses `unshare`, but `close_range` does the same on its way.
fn stop_sharing_descriptors() -> io::Result<()> {
    let unused = c_int::MAX;
    // SAFETY: no descriptor has this number, so none is closed.
    check(unsafe {
        libc::syscall(libc::SYS_close_range, unused, unused, libc::CLOSE_RANGE_UNSHARE)
    })
}

fn become_program(plan: &mut Plan) -> io::Result<Infallible> {
    let program = plan.program;
    detach(program.memory, plan.mark)?;
    // First, since a change of credentials can clear the death signal.
    if let Some(network) = &program.network {
        network.join()?;
    }
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if let Some(folder) = &program.folder {
        rustix::process::chdir(folder.as_c_str())?;
    }
    if let Some(sandbox) = &program.sandbox {
        plan.listener = sandbox.enter()?;
        stop_sharing_descriptors()?;
    }
    for (number, pipe) in (0..).zip(&plan.stdio) {
        // SAFETY: the child has its own table of descriptors.
        check(unsafe { libc::dup2(pipe.as_raw_fd(), number) })?;
    }
    // SAFETY: the child has its own descriptors and signal actions, and both lists end with a null
    // pointer.
    unsafe {
        // execve would close ours only after waking the parent, and not those of our caller.
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        for signal in [libc::SIGPIPE, libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = MaybeUninit::uninit();
        libc::sigemptyset(none.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), ptr::null_mut());
        libc::execve(program.path.as_ptr(), plan.argv.as_ptr(), plan.envp.as_ptr());
    }
    Err(io::Error::last_os_error())
}
