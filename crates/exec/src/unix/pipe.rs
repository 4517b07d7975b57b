//! Our ends of a child's pipes.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

pub use rustix::event::PollFlags as Events;
use rustix::event::{PollFd, Timespec, poll};
use rustix::io::Errno;

pub type Pipe = OwnedFd;
pub type ChildEnds = [OwnedFd; 3];
pub type PipeRef<'a> = BorrowedFd<'a>;

/// Our ends of the three pipes, then the child's. With `one_output`, its stdout joins its stderr.
pub fn for_child(one_output: bool) -> io::Result<([Pipe; 3], ChildEnds)> {
    let (child_stdin, stdin) = io::pipe()?;
    let (stdout, mut child_stdout) = io::pipe()?;
    let (stderr, child_stderr) = io::pipe()?;
    if one_output {
        child_stdout = child_stderr.try_clone()?;
    }
    let ours = [stdin.into(), stdout.into(), stderr.into()];
    Ok((ours, [child_stdin.into(), child_stdout.into(), child_stderr.into()]))
}

pub fn borrow(pipe: &Pipe) -> PipeRef<'_> {
    pipe.as_fd()
}

/// Gives what happened to each pipe, and nothing for those that are absent. A signal ends it early.
pub fn wait<const N: usize>(
    watched: [(Option<PipeRef>, Events); N],
    longest: Duration,
) -> io::Result<[Events; N]> {
    let open = watched.iter().filter_map(|&(fd, flags)| Some(PollFd::from_borrowed_fd(fd?, flags)));
    let mut open: Vec<PollFd> = open.collect();
    // macOS takes the wait as 32 bits of milliseconds.
    let longest = longest.min(Duration::from_secs(3600));
    match poll(&mut open, Timespec::try_from(longest).ok().as_ref()) {
        Err(Errno::INTR) => return wait(watched, Duration::ZERO),
        polled => polled?,
    };
    let mut events = open.iter().map(PollFd::revents);
    Ok(watched.map(|(fd, _)| match fd {
        Some(_) => events.next().unwrap_or(Events::empty()),
        None => Events::empty(),
    }))
}

pub fn set_nonblocking(pipe: &Pipe) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(pipe, true)?)
}

pub fn read(pipe: &Pipe, buffer: &mut [u8]) -> io::Result<usize> {
    Ok(rustix::io::retry_on_intr(|| rustix::io::read(pipe, &mut *buffer))?)
}

/// One read, of at most 64 KiB.
pub fn read_onto(pipe: &Pipe, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let mut buffer = [const { MaybeUninit::uninit() }; 64 * 1024];
    let (new, _) = rustix::io::read(pipe, &mut buffer)?;
    bytes.extend_from_slice(new);
    Ok(new.len())
}

pub fn write(pipe: &Pipe, bytes: &[u8]) -> io::Result<usize> {
    Ok(rustix::io::retry_on_intr(|| rustix::io::write(pipe, bytes))?)
}

/// How much of what we wrote is still in the pipe.
pub fn unread(pipe: &Pipe) -> io::Result<u64> {
    Ok(rustix::io::ioctl_fionread(pipe)?)
}

pub fn inode(pipe: &Pipe) -> io::Result<u64> {
    Ok(rustix::fs::fstat(pipe)?.st_ino)
}
