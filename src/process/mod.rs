//! One child process with its limits, the signals that end a run, and the sandbox.

mod environment;
mod grants;
#[cfg(target_os = "linux")]
mod linux;
mod portable;
mod program;
mod pump;

use std::io;
use std::os::fd::OwnedFd;
use std::process::ExitStatus;
use std::sync::RwLock;
use std::time::Duration;

pub use environment::Environment;
pub use grants::Grants;
#[cfg(target_os = "linux")]
use linux as native;
pub use native::{Sandbox, sandbox_gaps};
#[cfg(not(target_os = "linux"))]
use portable::without_linux as native;
pub use program::{Program, StartError, split};
pub use pump::execute;
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub timeout: Duration,
    pub max_output: u64,
}

/// All that one run of a program yields.
#[derive(Clone, Debug)]
pub struct Execution {
    pub stdout: Vec<u8>,
    /// The start and the end, if there was much.
    pub stderr: Vec<u8>,
    pub ending: Ending,
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    Flooded,
    NotStarted(String),
    /// testfest was told to stop, so this says nothing about the program.
    Interrupted,
}

impl Execution {
    pub fn not_started(reason: String) -> Self {
        Self {
            stdout: Vec::new(),
            stderr: Vec::new(),
            ending: Ending::NotStarted(reason),
            seconds: 0.0,
        }
    }
}

impl Ending {
    /// Completes "the program …".
    pub fn describe(&self, limits: &Limits) -> String {
        let signal = |number| signal_hook::low_level::signal_name(number);
        match *self {
            Self::Exited(126) => "exited with code 126: it could not execute a command".into(),
            Self::Exited(127) => {
                "exited with code 127: a command that it needs is not on this machine".into()
            }
            Self::Exited(code) => match signal(code - 128) {
                Some(name) => format!("exited with code {code}, which a shell gives for {name}"),
                None => format!("exited with code {code}"),
            },
            Self::Signalled(number) => {
                format!("died of signal {number} ({})", signal(number).unwrap_or("unnamed"))
            }
            Self::TimedOut => format!("did not finish within {} s", limits.timeout.as_secs_f64()),
            Self::Flooded => format!("printed more than {}", crate::text::size(limits.max_output)),
            Self::NotStarted(ref reason) => format!("could not be started: {reason}"),
            Self::Interrupted => "was interrupted".into(),
        }
    }
}

/// The most children that can run at once without running out of file descriptors.
pub fn most_children() -> usize {
    let files = rustix::process::getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    (files.saturating_sub(16) / 10).clamp(1, 1024) as usize
}

/// Held for reading from a child's creation until it has become its program.
static STARTING: RwLock<()> = RwLock::new(());

/// A child that is being started holds all our open files, and a program that is open for writing
/// cannot be run. After this call, no child holds a file that we closed before it.
pub fn wait_for_starting_children() {
    drop(STARTING.write());
}

/// A running program that leads a session and a process group of its own.
struct Child {
    pid: Pid,
    /// Becomes readable when the program has exited.
    exit: OwnedFd,
    stdin: OwnedFd,
    stdout: OwnedFd,
    stderr: OwnedFd,
}

/// Our ends of the three pipes, then the child's. With `one_output`, its stdout joins its stderr.
fn pipes(one_output: bool) -> io::Result<([OwnedFd; 3], [OwnedFd; 3])> {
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
fn detach(memory: Option<u64>) -> io::Result<()> {
    // A session, not just a group: with no terminal, sudo fails at once instead of prompting.
    rustix::process::setsid()?;
    if memory.is_some() {
        rustix::process::setrlimit(Resource::Data, Rlimit { current: memory, maximum: memory })?;
    }
    Ok(())
}

/// Ends the whole group. The leader is reaped last, so that its id cannot have been reused.
fn stop_and_reap(leader: Pid) -> io::Result<ExitStatus> {
    let _ = rustix::process::kill_process_group(leader, Signal::KILL);
    let status =
        rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(leader), WaitOptions::empty()))?;
    let (_, status) = status.ok_or(io::ErrorKind::NotFound)?;
    Ok(std::os::unix::process::ExitStatusExt::from_raw(status.as_raw()))
}
