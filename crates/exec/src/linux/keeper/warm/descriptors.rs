//! The open files of a held process. Each fork gets its own, since forks would share their state.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::Path;

use rustix::event::{EventfdFlags, epoll, eventfd};
use rustix::fs::{Mode, OFlags};

use super::LINE;
use super::deeds::{HAS_SOCKET, WRITES};
use super::start::{Pipes, id_of};
use super::tracee::Tracee;
use crate::linux::keeper::wire::MOST_DESCRIPTORS;

const HAS_ODD_FILE: &str = "it has a pipe or a special file open when it reads";
const HAS_MANY: &str = "it has many files open when it reads";
/// That of `/dev/null`, `/dev/urandom` and their like, which have no state.
const MEMORY_DEVICES: u32 = 1;

pub struct Descriptor {
    pub number: u64,
    flags: OFlags,
    source: Source,
}

#[derive(PartialEq)]
enum Source {
    /// Stdin, stdout or stderr as the program was started.
    Stream(usize),
    /// A file or a folder that is open for reading, at this position.
    File(u64),
    /// An empty pipe from the process to itself, by its inode.
    Pipe(u64),
    /// An eventfd at 0.
    Counter(EventfdFlags),
    /// An epoll that watches nothing.
    Watch,
}

/// The error is why the process cannot be held.
pub fn survey(tracee: Tracee, pipes: &Pipes) -> io::Result<Vec<Descriptor>> {
    let mut all = Vec::new();
    for entry in fs::read_dir(tracee.path("fd"))? {
        let number = entry?.file_name().to_string_lossy().parse().map_err(io::Error::other)?;
        if number != LINE {
            all.extend(Descriptor::of(tracee, number, pipes)?);
        }
    }
    let has_other_end = |own: &Descriptor| {
        all.iter().any(|other| other.source == own.source && other.writes() != own.writes())
    };
    if all.iter().any(|own| matches!(own.source, Source::Pipe(_)) && !has_other_end(own)) {
        return Err(io::Error::other(HAS_ODD_FILE));
    }
    if all.len() > MOST_DESCRIPTORS { Err(io::Error::other(HAS_MANY)) } else { Ok(all) }
}

/// A file for each descriptor of the held process, for a fork in the place of this stand-in.
pub fn renew(all: &[Descriptor], held: Tracee, stand_in: Tracee) -> io::Result<Vec<OwnedFd>> {
    let mut pipes = HashMap::new();
    let mut files = Vec::new();
    for descriptor in all {
        let access = descriptor.flags & OFlags::ACCMODE;
        let file = match descriptor.source {
            Source::Stream(stream) => reopen(stand_in, stream as u64, access)?.into(),
            Source::File(position) => {
                let mut file = reopen(held, descriptor.number, access)?;
                file.seek(SeekFrom::Start(position))?;
                file.into()
            }
            Source::Pipe(inode) => {
                if !pipes.contains_key(&inode) {
                    let (reading, writing) = io::pipe()?;
                    pipes.extend([(inode, [OwnedFd::from(reading), writing.into()])]);
                }
                pipes[&inode][usize::from(descriptor.writes())].try_clone()?
            }
            Source::Counter(kind) => eventfd(0, kind | EventfdFlags::CLOEXEC)?,
            Source::Watch => epoll::create(epoll::CreateFlags::CLOEXEC)?,
        };
        rustix::fs::fcntl_setfl(&file, descriptor.flags)?;
        files.push(file);
    }
    Ok(files)
}

/// It never blocks. Taking the very descriptor needs a right that containers withhold.
pub fn reopen(tracee: Tracee, number: u64, access: OFlags) -> io::Result<File> {
    let path = tracee.path(format_args!("fd/{number}"));
    Ok(rustix::fs::open(path, access | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?.into())
}

impl Descriptor {
    /// `None` for one that forks can share.
    fn of(tracee: Tracee, number: u64, pipes: &Pipes) -> io::Result<Option<Self>> {
        let path = tracee.path(format_args!("fd/{number}"));
        let (file, target) = (path.metadata()?, path.read_link()?);
        let info = fs::read_to_string(tracee.path(format_args!("fdinfo/{number}")))?;
        let field = |name: &str, radix| {
            let value = info.lines().find_map(|line| line.strip_prefix(name))?;
            u64::from_str_radix(value.trim(), radix).ok()
        };
        let flags = OFlags::from_bits_retain(field("flags:", 8).unwrap_or(0) as _);
        let is_empty = || {
            let pipe = reopen(tracee, number, OFlags::RDONLY);
            pipe.is_ok_and(|pipe| rustix::io::ioctl_fionread(pipe) == Ok(0))
        };
        let kind = file.file_type();
        let source = if let Some(stream) = pipes.stream_of(id_of(&file)) {
            Source::Stream(stream)
        } else if target == Path::new("anon_inode:[eventfd]")
            && field("eventfd-count:", 16) == Some(0)
        {
            let counts_down = field("eventfd-semaphore:", 10) == Some(1);
            Source::Counter(if counts_down {
                EventfdFlags::SEMAPHORE
            } else {
                EventfdFlags::empty()
            })
        } else if target == Path::new("anon_inode:[eventpoll]") && !info.contains("tfd:") {
            Source::Watch
        } else if kind.is_socket() {
            return Err(io::Error::other(HAS_SOCKET));
        } else if kind.is_fifo() && target.is_relative() && is_empty() {
            Source::Pipe(file.ino())
        } else if flags.contains(OFlags::PATH)
            || (kind.is_char_device() && rustix::fs::major(file.rdev()) == MEMORY_DEVICES)
        {
            return Ok(None);
        } else if target.is_relative() || !(kind.is_file() || kind.is_dir()) {
            return Err(io::Error::other(HAS_ODD_FILE));
        } else if flags & OFlags::ACCMODE == OFlags::RDONLY {
            Source::File(field("pos:", 10).unwrap_or(0))
        } else {
            return Err(io::Error::other(WRITES));
        };
        Ok(Some(Self { number, flags, source }))
    }

    fn writes(&self) -> bool {
        self.flags & OFlags::ACCMODE != OFlags::RDONLY
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.source, Source::Stream(_))
    }

    /// For `dup3`.
    pub fn close_on_exec(&self) -> u64 {
        (self.flags & OFlags::CLOEXEC).bits().into()
    }
}
