//! Our ends of a child's pipes, and the wait for any of them.

use std::io::{self, ErrorKind};
use std::time::Duration;

use crate::interrupt;
use crate::system::pipe::{self, Events, Pipe};

/// How much of each end of stderr is kept.
const STDERR_END: usize = 32 * 1024;

/// Gives the events of an interrupt, and then those of the arguments in their order.
pub fn wait_for_child(
    exit: Option<&Pipe>,
    stdout: &OutputPipe,
    stderr: &OutputPipe,
    stdin: Option<&Pipe>,
    longest: Duration,
) -> io::Result<[Events; 5]> {
    // Stderr is looked at after stdout, so what was logged before an answer comes with it.
    let watched = [
        (interrupt::waker(), Events::IN),
        (exit.map(pipe::borrow), Events::IN),
        (stdout.pipe.as_ref().map(pipe::borrow), Events::IN),
        (stderr.pipe.as_ref().map(pipe::borrow), Events::IN),
        (stdin.map(pipe::borrow), Events::OUT),
    ];
    pipe::wait(watched, longest)
}

pub struct InputPipe<'a> {
    pub pipe: Option<Pipe>,
    pub rest: &'a [u8],
    /// How many bytes are written at a time, if the input is dribbled.
    pub piece: Option<usize>,
}

impl InputPipe<'_> {
    /// Writes what the pipe will take, and says whether that was anything.
    pub fn write(&mut self) -> bool {
        let Some(pipe) = &self.pipe else { return false };
        if self.piece.is_some() && pipe::unread(pipe).is_ok_and(|unread| unread > 0) {
            return false;
        }
        let length = self.piece.map_or(self.rest.len(), |piece| piece.min(self.rest.len()));
        let written = match pipe::write(pipe, &self.rest[..length]) {
            Ok(written) => written,
            Err(error) if error.kind() == ErrorKind::WouldBlock => 0,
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

pub struct OutputPipe {
    pub pipe: Option<Pipe>,
    pub bytes: Vec<u8>,
    dropped: usize,
}

impl OutputPipe {
    pub fn new(pipe: Pipe) -> Self {
        Self { pipe: Some(pipe), bytes: Vec::new(), dropped: 0 }
    }

    pub fn read(&mut self, events: Events) {
        let Some(pipe) = &self.pipe else { return };
        if events.is_empty() {
            return;
        }
        match pipe::read_onto(pipe, &mut self.bytes) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => self.pipe = None,
            Ok(_) => {}
        }
    }

    /// For stderr, of which only the ends are wanted.
    pub fn keep_small(&mut self) {
        if self.bytes.len() > 8 * STDERR_END {
            self.drop_middle();
        }
    }

    pub fn forget_first(&mut self, length: usize) {
        self.bytes.drain(..length.min(self.bytes.len()));
        self.dropped = 0;
    }

    fn drop_middle(&mut self) {
        if self.bytes.len() > 2 * STDERR_END {
            let [start, end] = [STDERR_END, self.bytes.len() - STDERR_END]
                .map(|place| text::between_characters(&self.bytes, place));
            self.dropped += self.bytes.drain(start..end).len();
        }
    }

    /// The start and the end of what was read since the last call.
    pub fn take_ends(&mut self) -> Vec<u8> {
        self.drop_middle();
        let mut bytes = std::mem::take(&mut self.bytes);
        if self.dropped > 0 {
            let gap = format!("\n[… {} bytes left out …]\n", std::mem::take(&mut self.dropped));
            let place = text::between_characters(&bytes, STDERR_END);
            bytes.splice(place..place, gap.into_bytes());
        }
        bytes
    }
}
