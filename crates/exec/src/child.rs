//! Starts a child, and ends it together with all that it started.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use rustix::fs::Mode;
use rustix::io::Errno;
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, setrlimit};

use super::native::{self, Lease};
use super::{Ending, Program, Usage};
use crate::interrupt;
use crate::usage::{Reaped, reap};

/// How long a start is tried again while its file is busy or the machine is short of something.
const PATIENCE: Duration = Duration::from_secs(5);

/// Held for reading from the creation of a child of ours until it has become its program.
static STARTING: RwLock<()> = RwLock::new(());

/// A running program that leads a session and a process group of its own. Dropping it ends it.
pub(super) struct Child {
    /// `None` once it has been reaped, or if its keeper does not hold it.
    pid: Option<Pid>,
    lease: Option<Lease>,
}

/// A program that has just started.
pub(super) struct Spawned {
    pub pid: Option<Pid>,
    pub exit: OwnedFd,
    /// `None` if it is our own child, and no keeper's.
    pub lease: Option<Lease>,
}

/// What to poll while a child runs.
pub(super) struct Channels {
    /// Becomes readable when the program has exited.
    pub exit: OwnedFd,
    pub stdin: OwnedFd,
    pub stdout: OwnedFd,
    pub stderr: OwnedFd,
}

impl Child {
    /// Its id stays its own until it is ended.
    pub fn start(program: &Program) -> io::Result<(Self, Channels)> {
        patiently(|| Self::start_once(program, true))
    }

    /// This is quicker, since its keeper need not answer before the end. It has no id, and only its
    /// end tells if it could not be started.
    pub fn start_unheld(program: &Program) -> io::Result<(Self, Channels)> {
        patiently(|| Self::start_once(program, false))
    }

    fn start_once(program: &Program, is_held: bool) -> io::Result<(Self, Channels)> {
        let ([stdin, stdout, stderr], theirs) = pipes(program.one_output)?;
        let Spawned { pid, exit, lease } = native::spawn(program, theirs, is_held)?;
        Ok((Self { pid, lease }, Channels { exit, stdin, stdout, stderr }))
    }

    pub fn pid(&self) -> Option<Pid> {
        self.pid
    }

    /// Kills the program, unless it has exited, and all that it left.
    pub fn end(mut self) -> io::Result<(Ending, Usage)> {
        self.stop()
    }

    fn stop(&mut self) -> io::Result<(Ending, Usage)> {
        match (self.lease.take(), self.pid.take()) {
            (Some(lease), _) => lease.end(),
            (None, Some(pid)) => {
                stop_and_reap(pid).map(|own| (Ending::of_status(own.status), own.usage))
            }
            (None, None) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}

/// Tries a start again while its trouble may pass.
pub(super) fn patiently<T>(mut start: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    // A broken pipe is an idle keeper that someone has killed.
    let passing =
        [Errno::TXTBSY, Errno::AGAIN, Errno::MFILE, Errno::NFILE, Errno::NOMEM, Errno::PIPE];
    let mut pause = Duration::from_millis(1);
    loop {
        match start() {
            Err(error)
                if passing.map(Some).contains(&Errno::from_io_error(&error))
                    && pause < PATIENCE / 2
                    && !interrupt::happened() =>
            {
                std::thread::sleep(pause);
                pause *= 2;
            }
            result => return result,
        }
    }
}

/// To be held while a child of ours is being started.
pub(super) fn note_start() -> RwLockReadGuard<'static, ()> {
    STARTING.read().unwrap_or_else(PoisonError::into_inner)
}

/// A child that is being started holds all our open files, and a program that is open for writing
/// cannot be run. After this call, no child holds a file that we closed before it.
pub fn wait_for_starting_children() {
    drop(STARTING.write());
}

/// Our ends of the three pipes, then the child's. With `one_output`, its stdout joins its stderr.
fn pipes(one_output: bool) -> io::Result<([OwnedFd; 3], [OwnedFd; 3])> {
    // Elsewhere a pipe is not close-on-exec at once, so a child that starts meanwhile inherits it.
    let _alone = cfg!(not(target_os = "linux")).then(|| STARTING.write());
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
pub(super) fn standardize() {
    const STACK: u64 = 8 << 20;
    rustix::process::umask(Mode::from_raw_mode(0o022));
    let most = getrlimit(Resource::Stack).maximum;
    let wanted = Rlimit { current: Some(STACK), maximum: most.map(|most| most.max(STACK)) };
    // Only root can raise a hard limit.
    if setrlimit(Resource::Stack, wanted).is_err() {
        let _ = setrlimit(Resource::Stack, Rlimit { current: most, maximum: most });
    }
    // A core file would count as written by the program.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
}

/// Ends the whole group. The leader is reaped last, so that its id cannot have been reused.
pub(super) fn stop_and_reap(leader: Pid) -> io::Result<Reaped> {
    let _ = rustix::process::kill_process_group(leader, Signal::KILL);
    Ok(reap(leader.as_raw_pid(), 0)?.ok_or(io::ErrorKind::NotFound)?)
}
