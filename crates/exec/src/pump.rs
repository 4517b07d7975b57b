//! Moves stdin, stdout and stderr together, on one thread and under one deadline.

use std::io;
use std::time::{Duration, Instant};

use crate::interrupt;
use crate::system::pipe::{self, Events, Pipe};
use crate::system::process;

use super::child::{Channels, Child};
use super::pipes::{self, InputPipe, OutputPipe};
use super::{Ending, Execution, Limits, Program};

/// After the program exits, how long a helper such as `tee` may still hold its stdout.
pub(super) const GRACE: Duration = Duration::from_millis(100);
/// How often a dribbled input is checked for having been read.
const DRIP: Duration = Duration::from_millis(1);

/// Runs a program on an input. With `dribble` it is given a few bytes at a time, each lot once it
/// has read the one before.
pub fn execute(program: &Program, input: &[u8], dribble: bool, limits: &Limits) -> Execution {
    execute_while(program, input, dribble, limits, &mut || false)
}

/// The same, but whenever its time is over it gets as much again if `deserves_more` says so.
pub fn execute_while(
    program: &Program,
    input: &[u8],
    dribble: bool,
    limits: &Limits,
    deserves_more: &mut dyn FnMut() -> bool,
) -> Execution {
    let (child, Channels { exit, stdin, stdout, stderr }) = match Child::start_unheld(program) {
        Ok(started) => started,
        Err(error) => return Execution::unmeasured(Vec::new(), Vec::new(), start_failure(error)),
    };
    let started = Instant::now();
    let piece = if dribble { Some((input.len() / 200).max(3)) } else { None };
    let mut pump = Pump {
        exit: Some(exit),
        stdin: InputPipe { pipe: Some(stdin), rest: input, piece },
        stdout: OutputPipe::new(stdout),
        stderr: OutputPipe::new(stderr),
        keeps_stderr: program.keeps_stderr,
        deadline: started + limits.timeout,
    };
    let mut stopped = pump.run(limits.max_output);
    while matches!(stopped, Ok(Some(Ending::TimedOut))) && deserves_more() {
        pump.deadline = Instant::now() + limits.timeout;
        stopped = pump.run(limits.max_output);
    }
    let ended = child.end();
    let usage = ended.as_ref().ok().map(|&(_, usage)| usage);
    let ending = match (stopped, ended) {
        _ if interrupt::happened() => Ending::Interrupted,
        (_, Ok((exceeded @ Ending::Exceeded(_), _))) => exceeded,
        (Ok(Some(ending)), _) => ending,
        (Ok(None), Ok((ending, _))) => ending,
        (Err(error), _) | (_, Err(error)) => start_failure(error),
    };
    if ending == Ending::Flooded {
        // The last read may have ended inside a character.
        let bytes = &mut pump.stdout.bytes;
        if bytes.last().is_some_and(|last| !last.is_ascii()) {
            bytes.truncate(text::between_characters(bytes, bytes.len() - 1));
        }
    }
    let stderr = if program.keeps_stderr { pump.stderr.bytes } else { pump.stderr.take_ends() };
    let stderr = program.environment.without_our_noise(stderr);
    Execution {
        stdout: pump.stdout.bytes,
        stderr,
        ending,
        seconds: started.elapsed().as_secs_f64(),
        usage,
        is_warm: program.warm.is_some(),
        files: Vec::new(),
    }
}

pub(super) fn start_failure(error: io::Error) -> Ending {
    if interrupt::happened() {
        Ending::Interrupted
    } else if process::is_for_another_machine(&error) {
        Ending::NotStarted(format!("{error}; check that it was built for this machine"))
    } else {
        Ending::NotStarted(error.to_string())
    }
}

struct Pump<'a> {
    /// `None` once the program has exited.
    exit: Option<Pipe>,
    stdin: InputPipe<'a>,
    stdout: OutputPipe,
    stderr: OutputPipe,
    keeps_stderr: bool,
    deadline: Instant,
}

impl Pump<'_> {
    /// `None` if the program ended by itself.
    fn run(&mut self, max_output: u64) -> io::Result<Option<Ending>> {
        if let Some(pipe) = &self.stdin.pipe {
            pipe::set_nonblocking(pipe)?;
        }
        let mut late_reads = 0;
        while self.exit.is_some() || self.stdout.pipe.is_some() || self.stderr.pipe.is_some() {
            if self.stdin.write() && self.stdin.piece.is_some() {
                self.deadline += DRIP; // Our own pauses are not the program's time.
            }
            // Taken before the wait, so that a timeout rests on one last look past the deadline.
            let left = self.deadline.saturating_duration_since(Instant::now());
            let [woken, exited, out, err, _] = self.wait(left)?;
            if !woken.is_empty() {
                return Ok(Some(Ending::Interrupted));
            }
            self.stdout.read(out);
            self.stderr.read(err);
            if self.stdout.bytes.len() as u64 > max_output {
                return Ok(Some(Ending::Flooded));
            }
            if !self.keeps_stderr {
                self.stderr.keep_small();
            } else if self.stderr.bytes.len() as u64 > max_output {
                return Ok(Some(Ending::Flooded));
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

    fn wait(&self, longest: Duration) -> io::Result<[Events; 5]> {
        let dripping = self.stdin.pipe.is_some() && self.stdin.piece.is_some();
        let stdin = if dripping { None } else { self.stdin.pipe.as_ref() };
        let longest = if dripping { longest.min(DRIP) } else { longest };
        pipes::wait_for_child(self.exit.as_ref(), &self.stdout, &self.stderr, stdin, longest)
    }
}
