//! Warm starts, from the keeper's side. It traces a start-up, holds the process that is about to
//! read, and forks that for each later execution.
//!
//! Tracing sees all that a start-up does, needs no library in the program, and leaves a fork untraced.

mod deeds;
mod descriptors;
mod held;
mod python;
mod stand_in;
mod start;
mod start_up;
mod tracee;
mod tracees;

use std::io::{self, ErrorKind};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use held::Held;
use rustix::process::Pid;
use stand_in::{Stage, WarmExecution};
use start_up::StartUp;

use super::family::Family;
use super::spawn::Tracing;
use super::wire::Line;
use crate::linux::check;
use crate::linux::threads::{children, own_thread};
use crate::unix::process::stop_and_reap;
use crate::warm::Mode;

/// The descriptor by which a fork gets its files. Scripts do not use so odd a number.
const LINE: u64 = 191;

const STARTS_OTHERWISE: &str = "it is not started in the same way each time";
const IS_SIGNALLED: &str = "it signals a process by an id that it got at its start";
const IS_LOST: &str = "it leaves things behind that take a new sandbox";

/// A keeper has one, once it has been asked to hold a process.
pub struct Tracer {
    /// Readable when a tracee or a child has news.
    signals: OwnedFd,
    held: Option<Held>,
    job: Job,
    /// The keeper's end and the program's, from before a start-up until its end.
    line: Option<(UnixStream, UnixStream)>,
}

enum Job {
    StartUp(Box<StartUp>),
    Warm(WarmExecution),
    /// The execution is to be ended now.
    Over(Result<(), String>),
}

impl Tracer {
    pub fn new() -> io::Result<Self> {
        let flags = libc::SFD_CLOEXEC | libc::SFD_NONBLOCK;
        // SAFETY: the call only reads the set, and returns a new descriptor.
        let signals = unsafe {
            let descriptor = libc::signalfd(-1, &tracee::child_signal(), flags);
            check(descriptor)?;
            OwnedFd::from_raw_fd(descriptor)
        };
        Ok(Self { signals, held: None, job: Job::Over(Ok(())), line: Some(UnixStream::pair()?) })
    }

    pub fn tracing(&self) -> Tracing<'_> {
        Tracing { line: self.line.as_ref().map(|(_, theirs)| (theirs.as_fd(), LINE as i32)) }
    }

    pub fn begin(&mut self, leader: Pid, mode: &Mode) {
        self.job = match (mode, &self.held) {
            (Mode::Hold { case_folder }, None) => {
                Job::StartUp(StartUp::new(leader, case_folder.clone()).into())
            }
            (Mode::Fork, Some(_)) => Job::Warm(WarmExecution::new(leader)),
            _ => Job::Over(Err(IS_LOST.into())),
        };
    }

    pub fn signals(&self) -> BorrowedFd<'_> {
        self.signals.as_fd()
    }

    pub fn held(&self) -> Option<Pid> {
        self.held.as_ref().map(|held| held.process.0)
    }

    /// The processes whose exits are the tracer's to take.
    pub fn charges(&self) -> Vec<Pid> {
        let (tracees, stage) = match &self.job {
            Job::StartUp(start_up) => (&start_up.tracees, Stage::Script),
            Job::Warm(warm) => (&warm.tracees, warm.stage),
            Job::Over(_) => return Vec::new(),
        };
        let fork = if let Stage::Forked { fork, .. } = stage { Some(fork) } else { None };
        tracees.iter().map(|tracee| tracee.0).chain(fork).collect()
    }

    pub fn is_over(&self) -> bool {
        matches!(self.job, Job::Over(_))
    }

    /// Takes one piece of news, and says whether there may be more.
    pub fn step(&mut self, family: &mut Family) -> bool {
        let _ = rustix::io::read(&self.signals, &mut [MaybeUninit::uninit(); 128]);
        let outcome = match (&mut self.job, &self.held) {
            (Job::StartUp(start_up), _) => {
                let mut end = None;
                let had_news = start_up.step(&mut end);
                let Some(reader) = end else { return had_news };
                reader.map_err(io::Error::other).and_then(|reader| {
                    let (ours, _) = self.line.take().ok_or(ErrorKind::NotFound)?;
                    self.held = Some(Held::of(reader, Line(ours))?);
                    Ok(())
                })
            }
            (Job::Warm(warm), Some(held)) => match warm.step(held, family) {
                Ok(had_news) => return had_news,
                Err(error) => Err(error),
            },
            _ => return false,
        };
        self.job = Job::Over(outcome.map_err(reason));
        false
    }

    /// Once the execution's processes have gone. The error is why it says nothing of the program.
    pub fn finish(&mut self, was_cut_short: bool) -> Result<(), String> {
        let is_intact = self.held.as_ref().is_some_and(|held| held.process.is_undisturbed());
        match std::mem::replace(&mut self.job, Job::Over(Ok(()))) {
            Job::Over(_) if was_cut_short && is_intact => Ok(()),
            Job::Over(outcome) => outcome,
            Job::StartUp(start_up) => Err(start_up.why_none().into()),
            Job::Warm(_) if !is_intact => Err(IS_SIGNALLED.into()),
            Job::Warm(warm) if warm.stage == Stage::Done || was_cut_short => Ok(()),
            Job::Warm(_) => Err(STARTS_OTHERWISE.into()),
        }
    }
}

impl Drop for Tracer {
    fn drop(&mut self) {
        // Its id is its own only while it is an unreaped child.
        if let Some(held) = self.held().filter(|held| children(&own_thread()).contains(held)) {
            let _ = stop_and_reap(held);
        }
    }
}

fn reason(error: io::Error) -> String {
    match error.kind() {
        ErrorKind::Other => error.to_string(),
        ErrorKind::Interrupted => "it gets a signal that a fork would miss".into(),
        _ => format!("it could not be forked: {error}"),
    }
}
