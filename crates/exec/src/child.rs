//! Starts a child, and ends it together with all that it started.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};
use std::time::Duration;

use rustix::io::{Errno, retry_on_intr};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions};

use super::Program;
use super::native::{self, CallListener, Family, Mark};
use crate::interrupt;

/// How long a start is tried again while its file is busy or the machine is short of something.
const PATIENCE: Duration = Duration::from_secs(5);

/// Held for reading from a child's creation until it has become its program and its family knows it.
static STARTING: RwLock<()> = RwLock::new(());

/// A running program that leads a session and a process group of its own. Dropping it ends it.
pub(super) struct Child {
    /// `None` once it has been reaped.
    pid: Option<Pid>,
    /// Ends what has left the process group. As a field it is dropped after the child is reaped.
    _family: Family,
}

/// What to poll while a child runs.
pub(super) struct Channels {
    /// Becomes readable when the program has exited.
    pub exit: OwnedFd,
    pub stdin: OwnedFd,
    pub stdout: OwnedFd,
    pub stderr: OwnedFd,
    /// A sandboxed program waits in a few system calls until this has answered them.
    pub calls: Option<CallListener>,
}

impl Child {
    /// On Linux the child is killed when the calling thread ends.
    pub fn start(program: &Program) -> io::Result<(Self, Channels)> {
        let passing =
            [Errno::TXTBSY, Errno::AGAIN, Errno::MFILE, Errno::NFILE, Errno::NOMEM].map(Some);
        let family = Family::new();
        let mut pause = Duration::from_millis(1);
        loop {
            match spawn_into(&family, program) {
                Ok((pid, channels)) => {
                    return Ok((Self { pid: Some(pid), _family: family }, channels));
                }
                Err(error)
                    if passing.contains(&Errno::from_io_error(&error))
                        && pause < PATIENCE / 2
                        && !interrupt::happened() =>
                {
                    std::thread::sleep(pause);
                    pause *= 2;
                }
                Err(error) => return Err(error),
            }
        }
    }

    pub fn pid(&self) -> Option<Pid> {
        self.pid
    }

    /// Kills the program, unless it has exited, and all that it left. Gives the program's status.
    pub fn end(mut self) -> io::Result<ExitStatus> {
        stop_and_reap(self.pid.take().ok_or(io::ErrorKind::NotFound)?)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if let Some(pid) = self.pid {
            let _ = stop_and_reap(pid);
        }
    }
}

fn spawn_into(family: &Family, program: &Program) -> io::Result<(Pid, Channels)> {
    let _starting = STARTING.read();
    let (pid, channels) = native::spawn(program, family.mark())?;
    family.set_leader(pid);
    Ok((pid, channels))
}

/// Waits for the children that are being started, and lets no other start while the guard lives.
pub(super) fn pause_starts() -> RwLockWriteGuard<'static, ()> {
    STARTING.write().unwrap_or_else(PoisonError::into_inner)
}

/// A child that is being started holds all our open files, and a program that is open for writing
/// cannot be run. After this call, no child holds a file that we closed before it.
pub fn wait_for_starting_children() {
    drop(pause_starts());
}

/// Our ends of the three pipes, then the child's. With `one_output`, its stdout joins its stderr.
pub(super) fn pipes(one_output: bool) -> io::Result<([OwnedFd; 3], [OwnedFd; 3])> {
    let (child_stdin, stdin) = io::pipe()?;
    let (stdout, mut child_stdout) = io::pipe()?;
    let (stderr, child_stderr) = io::pipe()?;
    if one_output {
        child_stdout = child_stderr.try_clone()?;
    }
    let ours = [stdin.into(), stdout.into(), stderr.into()];
    Ok((ours, [child_stdin.into(), child_stdout.into(), child_stderr.into()]))
}

/// Runs in a new child, so it makes system calls and nothing else.
pub(super) fn detach(memory: Option<u64>, mark: Option<Mark>) -> io::Result<()> {
    // A session, not just a group: with no terminal, sudo fails at once instead of prompting.
    rustix::process::setsid()?;
    if let Some(mark) = mark {
        mark.put_on_self();
    }
    if memory.is_some() {
        rustix::process::setrlimit(Resource::Data, Rlimit { current: memory, maximum: memory })?;
    }
    Ok(())
}

/// Ends the whole group. The leader is reaped last, so that its id cannot have been reused.
pub(super) fn stop_and_reap(leader: Pid) -> io::Result<ExitStatus> {
    let _ = rustix::process::kill_process_group(leader, Signal::KILL);
    let status = retry_on_intr(|| rustix::process::waitpid(Some(leader), WaitOptions::empty()))?;
    let (_, status) = status.ok_or(io::ErrorKind::NotFound)?;
    Ok(ExitStatus::from_raw(status.as_raw()))
}
