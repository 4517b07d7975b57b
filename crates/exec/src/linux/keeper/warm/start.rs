//! How a program was started. Two starts that are equal lead to the same start-up.

use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt};

use super::LINE;
use super::tracee::Tracee;

/// A device and an inode.
pub type FileId = (u64, u64);

pub fn id_of(file: &Metadata) -> FileId {
    (file.dev(), file.ino())
}

#[derive(Clone, PartialEq)]
pub struct Start {
    words: Vec<u8>,
    variables: Vec<u8>,
    program: FileId,
    folder: FileId,
    streams: Vec<Stream>,
}

/// What stdin, stdout or stderr is.
#[derive(Clone, PartialEq)]
enum Stream {
    /// With the first of the three that is this pipe.
    Pipe(usize),
    Device(u64),
}

/// The pipe of each of a start's streams, if it is one.
#[derive(Clone, Copy, Default)]
pub struct Pipes([Option<FileId>; 3]);

impl Pipes {
    pub fn stream_of(&self, file: FileId) -> Option<usize> {
        self.0.iter().position(|pipe| *pipe == Some(file))
    }
}

impl Start {
    /// Of a tracee that has just become a program. `None` if it was given other files than pipes and
    /// devices for its three streams, which a fork could not be given.
    pub fn of(tracee: Tracee) -> io::Result<Option<(Self, Pipes)>> {
        let usual = ["0", "1", "2", &LINE.to_string()];
        for entry in fs::read_dir(tracee.path("fd"))? {
            let number = entry?.file_name();
            if !usual.iter().any(|usual| number == *usual) {
                return Ok(None);
            }
        }
        let mut pipes = Pipes::default();
        let mut streams = Vec::new();
        for number in 0..3 {
            match tracee.path(format_args!("fd/{number}")).metadata() {
                Ok(file) if file.file_type().is_fifo() => {
                    pipes.0[number] = Some(id_of(&file));
                    streams.extend(pipes.stream_of(id_of(&file)).map(Stream::Pipe));
                }
                Ok(file) if file.file_type().is_char_device() => {
                    streams.push(Stream::Device(file.rdev()));
                }
                _ => return Ok(None),
            }
        }
        let start = Self {
            words: fs::read(tracee.path("cmdline"))?,
            variables: fs::read(tracee.path("environ"))?,
            program: id_of(&tracee.path("exe").metadata()?),
            folder: id_of(&tracee.path("cwd").metadata()?),
            streams,
        };
        Ok(Some((start, pipes)))
    }
}
