//! Moves stdin, stdout and stderr together, on one thread and under one deadline.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use crate::interrupt;

use super::child::{Channels, Child};
use super::native::CallListener;
use super::{Ending, Execution, Limits, Program};

/// After the program exits, how long a helper such as `tee` may still hold its stdout.
const GRACE: Duration = Duration::from_millis(100);
/// How much of each end of stderr is kept.
const STDERR_END: usize = 32 * 1024;
/// How often a dribbled input is checked for having been read.
const DRIP: Duration = Duration::from_millis(1);

/// Runs a program on an input. With `dribble` it is given a few bytes at a time, each lot once it
/// has read the one before.
pub fn execute(program: &Program, input: &[u8], dribble: bool, limits: &Limits) -> Execution {
    let (child, Channels { exit, stdin, stdout, stderr, calls }) = match Child::start(program) {
        Ok(started) => started,
        Err(_) if interrupt::happened() => {
            return Execution {
                ending: Ending::Interrupted,
                ..Execution::not_started(String::new())
            };
        }
        Err(error) => return Execution::not_started(error.to_string()),
    };
    let started = Instant::now();
    let piece = if dribble { Some((input.len() / 200).max(3)) } else { None };
    let mut pump = Pump {
        exit: Some(exit),
        stdin: InputPipe { pipe: Some(stdin), rest: input, piece },
        stdout: OutputPipe::new(stdout),
        stderr: OutputPipe::new(stderr),
        calls,
        deadline: started + limits.timeout,
    };
    let stopped = pump.run(limits.max_output);
    let ending = match (stopped, child.end()) {
        _ if interrupt::happened() => Ending::Interrupted,
        (Ok(Some(ending)), _) => ending,
        (Ok(None), Ok(status)) => match status.code() {
            Some(code) => Ending::Exited(code),
            None => Ending::Signalled(status.signal().unwrap_or(0)),
        },
        (Err(error), _) | (_, Err(error)) => Ending::NotStarted(error.to_string()),
    };
    pump.stderr.drop_middle();
    let stderr = program.environment.without_our_noise(pump.stderr.into_bytes());
    Execution {
        stdout: pump.stdout.into_bytes(),
        stderr,
        ending,
        seconds: started.elapsed().as_secs_f64(),
    }
}

struct Pump<'a> {
    /// `None` once the program has exited.
    exit: Option<OwnedFd>,
    stdin: InputPipe<'a>,
    stdout: OutputPipe,
    stderr: OutputPipe,
    calls: Option<CallListener>,
    deadline: Instant,
}

impl Pump<'_> {
    /// `None` if the program ended by itself.
    fn run(&mut self, max_output: u64) -> io::Result<Option<Ending>> {
        if let Some(pipe) = &self.stdin.pipe {
            rustix::io::ioctl_fionbio(pipe, true)?;
        }
        let mut late_reads = 0;
        while self.exit.is_some() || self.stdout.pipe.is_some() || self.stderr.pipe.is_some() {
            if self.stdin.write() && self.stdin.piece.is_some() {
                self.deadline += DRIP; // Our own pauses are not the program's time.
            }
            // Taken before the wait, so that a timeout rests on one last look past the deadline.
            let left = self.deadline.saturating_duration_since(Instant::now());
            let [woken, exited, out, err, called, _] = match self.wait(left) {
                Err(Errno::INTR) => continue,
                events => events?,
            };
            if !woken.is_empty() {
                return Ok(Some(Ending::Interrupted));
            }
            self.answer_call(called);
            self.stdout.read(out);
            self.stderr.read(err);
            if self.stdout.bytes.len() as u64 > max_output {
                return Ok(Some(Ending::Flooded));
            }
            if self.stderr.bytes.len() > 8 * STDERR_END {
                self.stderr.drop_middle();
            }
            if !exited.is_empty() {
                self.exit = None;
                self.stdin.pipe = None;
                self.deadline = Instant::now() + GRACE;
            } else if left.is_zero() && self.exit.is_some() {
                return Ok(Some(Ending::TimedOut));
            } else if left.is_zero() {
                // What is already in the pipes is the program's; 16 reads empty the largest.
                late_reads += 1;
                if (out | err).is_empty() || late_reads > 16 {
                    break;
                }
            }
            if self.exit.is_none() && self.stdout.pipe.is_none() {
                self.deadline = Instant::now();
            }
        }
        Ok(None)
    }

    fn answer_call(&mut self, events: PollFlags) {
        let Some(calls) = &self.calls else { return };
        if events.contains(PollFlags::IN) {
            calls.answer();
        } else if events.contains(PollFlags::HUP) {
            self.calls = None;
        }
    }

    fn wait(&self, longest: Duration) -> Result<[PollFlags; 6], Errno> {
        let dripping = self.stdin.pipe.is_some() && self.stdin.piece.is_some();
        let stdin = if dripping { None } else { self.stdin.pipe.as_ref() };
        let watched = [
            (interrupt::waker(), PollFlags::IN),
            (self.exit.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (self.stdout.pipe.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (self.stderr.pipe.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (self.calls.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (stdin.map(AsFd::as_fd), PollFlags::OUT),
        ];
        let open =
            watched.iter().filter_map(|&(fd, flags)| Some(PollFd::from_borrowed_fd(fd?, flags)));
        let mut open: Vec<PollFd> = open.collect();
        // macOS takes the wait as 32 bits of milliseconds.
        let longest = longest.min(if dripping { DRIP } else { Duration::from_secs(3600) });
        poll(&mut open, Timespec::try_from(longest).ok().as_ref())?;
        let mut events = open.iter().map(PollFd::revents);
        Ok(watched.map(|(fd, _)| match fd {
            Some(_) => events.next().unwrap_or(PollFlags::empty()),
            None => PollFlags::empty(),
        }))
    }
}

struct InputPipe<'a> {
    pipe: Option<OwnedFd>,
    rest: &'a [u8],
    /// How many bytes are written at a time, if the input is dribbled.
    piece: Option<usize>,
}

impl InputPipe<'_> {
    /// Writes what the pipe will take, and says whether that was anything.
    fn write(&mut self) -> bool {
        let Some(pipe) = &self.pipe else { return false };
        if self.piece.is_some() && rustix::io::ioctl_fionread(pipe).is_ok_and(|unread| unread > 0) {
            return false;
        }
        let length = self.piece.map_or(self.rest.len(), |piece| piece.min(self.rest.len()));
        let written = match rustix::io::write(pipe, &self.rest[..length]) {
            Ok(written) => written,
            Err(Errno::AGAIN | Errno::INTR) => 0,
            // The program need not read its input.
            Err(_) => self.rest.len(),
        };
        self.rest = &self.rest[written..];
        if self.rest.is_empty() {
            self.pipe = None;
        }
        written > 0
    }
}

struct OutputPipe {
    pipe: Option<OwnedFd>,
    bytes: Vec<u8>,
    dropped: usize,
}

impl OutputPipe {
    fn new(pipe: OwnedFd) -> Self {
        Self { pipe: Some(pipe), bytes: Vec::new(), dropped: 0 }
    }

    fn read(&mut self, events: PollFlags) {
        let Some(pipe) = &self.pipe else { return };
        if events.is_empty() {
            return;
        }
        let mut buffer = [const { MaybeUninit::uninit() }; 64 * 1024];
        match rustix::io::read(pipe, &mut buffer) {
            Err(Errno::INTR) => {}
            Ok(([], _)) | Err(_) => self.pipe = None,
            Ok((bytes, _)) => self.bytes.extend_from_slice(bytes),
        }
    }

    fn drop_middle(&mut self) {
        if self.bytes.len() > 2 * STDERR_END {
            self.dropped += self.bytes.drain(STDERR_END..self.bytes.len() - STDERR_END).len();
        }
    }

    fn into_bytes(mut self) -> Vec<u8> {
        if self.dropped > 0 {
            let gap = format!("\n[… {} bytes left out …]\n", self.dropped);
            self.bytes.splice(STDERR_END..STDERR_END, gap.into_bytes());
        }
        self.bytes
    }
}
