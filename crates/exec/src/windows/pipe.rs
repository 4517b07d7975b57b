//! Our ends of a child's pipes.
//!
//! Windows cannot wait on such pipes. So we peek at those that we read, which tells what they hold at
//! that very moment, and each that we write has a thread that blocks for us.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};
use windows_sys::Win32::System::Threading::WaitForSingleObject;

use super::check;
use crate::interrupt;

const CAPACITY: usize = 64 * 1024;
/// For this long a wait only yields, since a server often answers at once.
const RAPID: Duration = Duration::from_micros(200);
const PAUSE: Duration = Duration::from_millis(1);

pub enum Pipe {
    Output(File),
    /// It is closed once this is dropped and all is written.
    Input(mpsc::Sender<Vec<u8>>, Arc<Delivery>),
    /// It is ready once this process has exited.
    Exit(OwnedHandle),
    Interrupt,
}

#[derive(Default)]
pub struct Delivery {
    /// The length of the last piece, until the child has read all of it.
    unread: AtomicU64,
    is_broken: AtomicBool,
}

pub type PipeRef<'a> = &'a Pipe;
pub type ChildEnds = [File; 3];

#[derive(Clone, Copy, PartialEq)]
pub struct Events(u8);

impl Events {
    pub const IN: Self = Self(1);
    pub const OUT: Self = Self(2);
    pub const ERR: Self = Self(4);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl std::ops::BitOr for Events {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The reading end and the writing end.
fn pair() -> io::Result<(File, File)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: the call fills both with new handles, which nothing else owns.
    unsafe {
        check(CreatePipe(&mut reader, &mut writer, null_mut(), CAPACITY as u32))?;
        Ok((File::from_raw_handle(reader), File::from_raw_handle(writer)))
    }
}

pub fn for_child(one_output: bool) -> io::Result<([Pipe; 3], ChildEnds)> {
    let (child_stdin, stdin) = pair()?;
    let (stdout, mut child_stdout) = pair()?;
    let (stderr, child_stderr) = pair()?;
    if one_output {
        child_stdout = child_stderr.try_clone()?;
    }
    let ours = [input(stdin)?, Pipe::Output(stdout), Pipe::Output(stderr)];
    Ok((ours, [child_stdin, child_stdout, child_stderr]))
}

fn input(mut end: File) -> io::Result<Pipe> {
    let (sender, pieces) = mpsc::channel::<Vec<u8>>();
    let delivery = Arc::<Delivery>::default();
    let shared = delivery.clone();
    std::thread::Builder::new().spawn(move || {
        for piece in pieces {
            // To flush a pipe is to wait until all in it has been read.
            if end.write_all(&piece).and_then(|()| end.sync_all()).is_err() {
                return shared.is_broken.store(true, SeqCst);
            }
            shared.unread.store(0, SeqCst);
        }
    })?;
    Ok(Pipe::Input(sender, delivery))
}

pub fn borrow(pipe: &Pipe) -> PipeRef<'_> {
    pipe
}

/// Its end, or any error, counts too, since a read would not block then either.
fn is_readable(end: &File) -> bool {
    let mut held = 0;
    // SAFETY: with no buffer, the call only writes the count.
    let is_open = unsafe {
        PeekNamedPipe(end.as_raw_handle(), null_mut(), 0, null_mut(), &mut held, null_mut())
    };
    is_open == 0 || held > 0
}

fn has_exited(process: &OwnedHandle) -> bool {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), 0) != WAIT_TIMEOUT }
}

fn events_of(pipe: Option<PipeRef>) -> Events {
    match pipe {
        Some(Pipe::Output(end)) if is_readable(end) => Events::IN,
        Some(Pipe::Input(_, delivery)) if delivery.is_broken.load(SeqCst) => Events::ERR,
        Some(Pipe::Input(_, delivery)) if delivery.unread.load(SeqCst) == 0 => Events::OUT,
        Some(Pipe::Exit(process)) if has_exited(process) => Events::IN,
        Some(Pipe::Interrupt) if interrupt::happened() => Events::IN,
        _ => Events(0),
    }
}

pub fn wait<const N: usize>(
    watched: [(Option<PipeRef>, Events); N],
    longest: Duration,
) -> io::Result<[Events; N]> {
    let started = Instant::now();
    loop {
        let waited = started.elapsed();
        let events = watched.map(|(pipe, _)| events_of(pipe));
        if waited >= longest || events.iter().any(|events| !events.is_empty()) {
            return Ok(events);
        }
        if waited < RAPID { std::thread::yield_now() } else { std::thread::sleep(PAUSE) }
    }
}

/// None of them ever blocks.
pub fn set_nonblocking(_: &Pipe) -> io::Result<()> {
    Ok(())
}

pub fn read(pipe: &Pipe, buffer: &mut [u8]) -> io::Result<usize> {
    match pipe {
        Pipe::Output(end) if is_readable(end) => (&*end).read(buffer),
        _ => Err(ErrorKind::WouldBlock.into()),
    }
}

pub fn read_onto(pipe: &Pipe, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let mut buffer = vec![0; CAPACITY];
    let length = read(pipe, &mut buffer)?;
    bytes.extend_from_slice(&buffer[..length]);
    Ok(length)
}

pub fn write(pipe: &Pipe, bytes: &[u8]) -> io::Result<usize> {
    match (pipe, events_of(Some(pipe))) {
        _ if bytes.is_empty() => Ok(0),
        (Pipe::Input(sender, delivery), Events::OUT) => {
            let piece = &bytes[..bytes.len().min(CAPACITY)];
            delivery.unread.store(piece.len() as u64, SeqCst);
            sender.send(piece.into()).map_err(|_| ErrorKind::BrokenPipe)?;
            Ok(piece.len())
        }
        (_, Events::ERR) => Err(ErrorKind::BrokenPipe.into()),
        _ => Err(ErrorKind::WouldBlock.into()),
    }
}

pub fn unread(pipe: &Pipe) -> io::Result<u64> {
    match pipe {
        Pipe::Input(_, delivery) => Ok(delivery.unread.load(SeqCst)),
        _ => Err(ErrorKind::InvalidInput.into()),
    }
}

/// Only Linux tells who waits on which pipe.
pub fn inode(_: &Pipe) -> io::Result<u64> {
    Ok(0)
}
