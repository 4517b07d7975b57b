//! Our ends of a child's pipes, and the wait for any of them.

use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use crate::interrupt;

/// How much of each end of stderr is kept.
const STDERR_END: usize = 32 * 1024;

/// Gives what happened to each descriptor, and nothing for those that are absent.
pub fn wait<const N: usize>(
    watched: [(Option<BorrowedFd>, PollFlags); N],
    longest: Duration,
) -> Result<[PollFlags; N], Errno> {
    let open = watched.iter().filter_map(|&(fd, flags)| Some(PollFd::from_borrowed_fd(fd?, flags)));
    let mut open: Vec<PollFd> = open.collect();
    // macOS takes the wait as 32 bits of milliseconds.
    let longest = longest.min(Duration::from_secs(3600));
    poll(&mut open, Timespec::try_from(longest).ok().as_ref())?;
    let mut events = open.iter().map(PollFd::revents);
    Ok(watched.map(|(fd, _)| match fd {
        Some(_) => events.next().unwrap_or(PollFlags::empty()),
        None => PollFlags::empty(),
    }))
}

/// Gives the events of an interrupt, and then those of the arguments in their order.
pub fn wait_for_child(
    exit: Option<&OwnedFd>,
    stdout: &OutputPipe,
    stderr: &OutputPipe,
    stdin: Option<&OwnedFd>,
    longest: Duration,
) -> Result<[PollFlags; 5], Errno> {
    // Stderr is looked at after stdout, so what was logged before an answer comes with it.
    let watched = [
        (interrupt::waker(), PollFlags::IN),
        (exit.map(AsFd::as_fd), PollFlags::IN),
        (stdout.pipe.as_ref().map(AsFd::as_fd), PollFlags::IN),
        (stderr.pipe.as_ref().map(AsFd::as_fd), PollFlags::IN),
        (stdin.map(AsFd::as_fd), PollFlags::OUT),
    ];
    wait(watched, longest)
}

pub struct InputPipe<'a> {
    pub pipe: Option<OwnedFd>,
    pub rest: &'a [u8],
    /// How many bytes are written at a time, if the input is dribbled.
    pub piece: Option<usize>,
}

impl InputPipe<'_> {
    /// Writes what the pipe will take, and says whether that was anything.
    pub fn write(&mut self) -> bool {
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

pub struct OutputPipe {
    pub pipe: Option<OwnedFd>,
    pub bytes: Vec<u8>,
    dropped: usize,
}

impl OutputPipe {
    pub fn new(pipe: OwnedFd) -> Self {
        Self { pipe: Some(pipe), bytes: Vec::new(), dropped: 0 }
    }

    pub fn read(&mut self, events: PollFlags) {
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
