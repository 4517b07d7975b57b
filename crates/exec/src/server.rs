//! A child that lasts: it is sent a line, and answers with a line, again and again.

use std::io;
use std::time::{Duration, Instant};

use super::child::{Channels, Child};
use super::native::Gauge;
use super::pipes::{self, OutputPipe};
use super::{Ending, Environment, Program, Quota, Usage};
use crate::interrupt;
use crate::system::pipe::{self, Events, Pipe};

/// How often a new process is checked for having read its first request.
const STARTING_PAUSE: Duration = Duration::from_millis(2);
/// How many reads empty the largest pipe.
const READS_TO_EMPTY: usize = 16;

pub struct Server {
    child: Child,
    gauge: Gauge,
    quota: Quota,
    /// `None` once the program has exited.
    exit: Option<Pipe>,
    stdin: Option<Pipe>,
    stdout: OutputPipe,
    stderr: OutputPipe,
    environment: Environment,
    /// It has read from its stdin, so its start-up is over.
    has_started: bool,
    /// How much of the latest request is in the pipe, or has been.
    sent: usize,
}

pub struct ServerLimits {
    pub start_up: Duration,
    /// From when a request is sent, or the start-up ends.
    pub timeout: Duration,
    pub longest_line: u64,
}

pub struct Exchange {
    pub answer: Answer,
    /// Without the start-up.
    pub seconds: f64,
    /// Its time on a processor since its last answer, and its peak so far.
    pub usage: Option<Usage>,
}

pub enum Answer {
    /// One line or more, each with its line break, and perhaps the start of another.
    Lines(Vec<u8>),
    Exited,
    /// It still runs.
    Stopped(Ending),
}

/// What a server left when it ended.
pub struct Remains {
    /// `None` if it had to be killed.
    pub ending: Option<Ending>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Server {
    pub fn start(program: &Program) -> io::Result<Self> {
        let (child, Channels { exit, stdin, stdout, stderr }) = Child::start(program)?;
        pipe::set_nonblocking(&stdin)?;
        Ok(Self {
            gauge: Gauge::new(child.pid().ok_or(io::ErrorKind::NotFound)?),
            child,
            quota: program.quota,
            exit: Some(exit),
            stdin: Some(stdin),
            stdout: OutputPipe::new(stdout),
            stderr: OutputPipe::new(stderr),
            environment: program.environment.clone(),
            has_started: false,
            sent: 0,
        })
    }

    pub fn ask(&mut self, request: &[u8], limits: &ServerLimits) -> io::Result<Exchange> {
        self.sent = 0;
        let mut since = Instant::now();
        let mut searched = 0;
        loop {
            self.send(request);
            let allowed = if self.has_started { limits.timeout } else { limits.start_up };
            // Taken before the wait, so that a timeout rests on one last look past the deadline.
            let left = allowed.saturating_sub(since.elapsed());
            let pause = if self.has_started { left } else { left.min(STARTING_PAUSE) };
            let earlier_stderr = self.stderr.bytes.len();
            self.listen(pause, self.sent < request.len())?;

            let mut is_late = left.is_zero();
            if !self.has_started && self.has_read_request() {
                self.has_started = true;
                self.stderr.forget_first(earlier_stderr);
                since = Instant::now();
                is_late = false;
            }
            let answer = if interrupt::happened() {
                Answer::Stopped(Ending::Interrupted)
            } else if self.stdout.bytes[searched..].contains(&b'\n') {
                Answer::Lines(std::mem::take(&mut self.stdout.bytes))
            } else if self.stdout.bytes.len() as u64 > limits.longest_line {
                Answer::Stopped(Ending::Flooded)
            } else if self.exit.is_none() {
                Answer::Exited
            } else if is_late {
                Answer::Stopped(Ending::TimedOut)
            } else {
                searched = self.stdout.bytes.len();
                continue;
            };
            let seconds = since.elapsed().as_secs_f64();
            let usage = self.gauge.read();
            // Its keeper would see a brief peak only later, and blame another request.
            let excess = usage.and_then(|usage| self.quota.excess_of_memory(usage.peak_bytes));
            let answer = excess.map_or(answer, |excess| Answer::Stopped(Ending::Exceeded(excess)));
            return Ok(Exchange { answer, seconds, usage });
        }
    }

    /// Whether it has taken any of the latest request out of the pipe.
    pub fn has_read_request(&self) -> bool {
        let unread = self.stdin.as_ref().and_then(|pipe| pipe::unread(pipe).ok());
        unread.is_none_or(|unread| unread < self.sent as u64)
    }

    /// All that it wrote there since the last call.
    pub fn take_stderr(&mut self) -> Vec<u8> {
        self.environment.without_our_noise(self.stderr.take_ends())
    }

    /// What it prints within this time with no request to answer. Then it is killed.
    pub fn unasked_output(mut self, time: Duration) -> Vec<u8> {
        self.await_exit(time, 1);
        self.stdout.bytes
    }

    /// Gives up at the time limit, or once stdout holds this many bytes.
    fn await_exit(&mut self, time: Duration, enough_output: usize) {
        let deadline = Instant::now() + time;
        while self.exit.is_some()
            && self.stdout.bytes.len() < enough_output
            && !interrupt::happened()
        {
            let left = deadline.saturating_duration_since(Instant::now());
            if left.is_zero() || self.listen(left, false).is_err() {
                break;
            }
        }
    }

    /// Ends its input, and kills it unless it exits within the grace.
    pub fn finish(mut self, grace: Duration) -> Remains {
        self.stdin = None;
        self.await_exit(grace, 1 << 20);
        let stderr = self.take_stderr();
        let ending =
            self.child.end().ok().map(|(ending, _)| ending).filter(|_| self.exit.is_none());
        Remains { ending, stdout: self.stdout.bytes, stderr }
    }

    fn send(&mut self, request: &[u8]) {
        let Some(pipe) = &self.stdin else { return };
        if self.sent < request.len() {
            // A pipe that nobody reads any more shows as the program's exit, or as its silence.
            self.sent += pipe::write(pipe, &request[self.sent..]).unwrap_or(0);
        }
    }

    /// Waits for something to happen, and reads what there is.
    fn listen(&mut self, longest: Duration, has_more_to_send: bool) -> io::Result<()> {
        let mut found_more = self.read_once(longest, has_more_to_send)?;
        for _ in 0..READS_TO_EMPTY {
            if !found_more {
                break;
            }
            found_more = self.read_once(Duration::ZERO, false)?;
        }
        Ok(())
    }

    /// Says whether the pipes may hold more that belongs with what was read.
    fn read_once(&mut self, longest: Duration, has_more_to_send: bool) -> io::Result<bool> {
        let stdin = if has_more_to_send { self.stdin.as_ref() } else { None };
        let [_, exited, out, err, writable] =
            pipes::wait_for_child(self.exit.as_ref(), &self.stdout, &self.stderr, stdin, longest)?;
        self.stdout.read(out);
        self.stderr.read(err);
        self.stderr.keep_small();
        if !exited.is_empty() {
            self.exit = None;
        }
        if writable.contains(Events::ERR) {
            // It has closed its stdin, and the poll would otherwise spin.
            std::thread::sleep(STARTING_PAUSE);
        }
        Ok(!err.is_empty() || (self.exit.is_none() && !out.is_empty()))
    }
}
