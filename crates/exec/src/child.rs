//! Starts a child, and ends it together with all that it started.

use std::io;
use std::sync::RwLock;
use std::time::Duration;

use super::native::{self, Lease};
use super::{Ending, Program, Usage};
use crate::interrupt;
use crate::system::pipe::{self, Pipe};
use crate::system::process::{self, Pid};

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
pub struct Spawned {
    pub pid: Option<Pid>,
    pub exit: Pipe,
    /// `None` if it is our own child, and no keeper's.
    pub lease: Option<Lease>,
}

/// What to poll while a child runs.
pub(super) struct Channels {
    /// Becomes readable when the program has exited.
    pub exit: Pipe,
    pub stdin: Pipe,
    pub stdout: Pipe,
    pub stderr: Pipe,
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
        // Elsewhere a pipe is not close-on-exec at once, so a child that starts meanwhile inherits it.
        let alone = cfg!(not(target_os = "linux")).then(|| STARTING.write());
        let ([stdin, stdout, stderr], theirs) = pipe::for_child(program.one_output)?;
        drop(alone);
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
            (None, Some(pid)) => process::end(pid),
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
    let mut pause = Duration::from_millis(1);
    loop {
        match start() {
            Err(error)
                if process::may_pass(&error) && pause < PATIENCE / 2 && !interrupt::happened() =>
            {
                std::thread::sleep(pause);
                pause *= 2;
            }
            result => return result,
        }
    }
}

/// To be held while a child of ours is being started.
#[cfg(unix)]
pub(super) fn note_start() -> std::sync::RwLockReadGuard<'static, ()> {
    STARTING.read().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// A child that is being started holds all our open files, and a program that is open for writing
/// cannot be run. After this call, no child holds a file that we closed before it.
pub fn wait_for_starting_children() {
    drop(STARTING.write());
}
