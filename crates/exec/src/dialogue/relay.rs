//! Carries one side's stdout to the other's stdin, and hides each from the other's exit.

use std::io::{self, ErrorKind};
use std::ops::Range;
use std::time::Instant;

use crate::system::pipe::{self, Events, Pipe, PipeRef};

const BUFFER_SIZE: usize = 64 * 1024;

pub struct Relay {
    source: Option<Pipe>,
    sink: Option<Pipe>,
    buffer: Vec<u8>,
    /// The part of the buffer that the sink has yet to take. Nothing is read until it has.
    backlog: Range<usize>,
    written: u64,
    pub received: u64,
    /// When the source reached its end.
    pub silent_since: Option<Instant>,
    pub gave_end_of_file: bool,
}

impl Relay {
    pub fn new(source: Pipe, sink: Pipe) -> io::Result<Self> {
        pipe::set_nonblocking(&source)?;
        pipe::set_nonblocking(&sink)?;
        Ok(Self {
            source: Some(source),
            sink: Some(sink),
            buffer: vec![0; BUFFER_SIZE],
            backlog: 0..0,
            written: 0,
            received: 0,
            silent_since: None,
            gave_end_of_file: false,
        })
    }

    pub fn watched(&self) -> (Option<PipeRef<'_>>, Events) {
        if self.has_backlog() {
            (self.sink.as_ref().map(pipe::borrow), Events::OUT)
        } else {
            (self.source.as_ref().map(pipe::borrow), Events::IN)
        }
    }

    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    /// Gives the new bytes. Once the speaker has ended, an empty pipe is at its end, whoever else
    /// may hold it.
    pub fn receive(&mut self, speaker_has_ended: bool) -> &[u8] {
        let Some(source) = &self.source else { return &[] };
        if self.has_backlog() {
            return &[];
        }
        self.backlog = 0..0;
        match pipe::read(source, &mut self.buffer[..]) {
            Err(error) if error.kind() == ErrorKind::WouldBlock && !speaker_has_ended => {}
            Ok(0) | Err(_) => {
                self.source = None;
                self.silent_since = Some(Instant::now());
            }
            Ok(length) => {
                self.received += length as u64;
                self.backlog = 0..length;
            }
        }
        &self.buffer[self.backlog.clone()]
    }

    pub fn deliver(&mut self) {
        if !self.has_backlog() {
            return;
        }
        let Some(sink) = &self.sink else { return self.discard() };
        match pipe::write(sink, &self.buffer[self.backlog.clone()]) {
            Ok(length) => {
                self.backlog.start += length;
                self.written += length as u64;
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            Err(_) => self.discard(),
        }
    }

    /// From now on the speaker's output goes nowhere, so that it meets no closed pipe.
    pub fn discard(&mut self) {
        self.sink = None;
        self.backlog = 0..0;
    }

    /// All that the speaker said is delivered, and the listener has not been told so.
    pub fn withholds_end_of_file(&self) -> bool {
        self.source.is_none() && self.sink.is_some()
    }

    pub fn give_end_of_file(&mut self) {
        self.sink = None;
        self.gave_end_of_file = true;
    }

    /// How many delivered bytes the listener has not read.
    pub fn unread(&self) -> u64 {
        let Some(sink) = &self.sink else { return 0 };
        pipe::unread(sink).unwrap_or(0)
    }

    pub fn consumed(&self) -> u64 {
        self.written.saturating_sub(self.unread())
    }
}
