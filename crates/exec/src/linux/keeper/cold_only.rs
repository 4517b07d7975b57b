//! Stands in for `warm/` on processors whose registers it does not know.

use std::io;
use std::os::fd::BorrowedFd;

use rustix::process::Pid;

use super::family::Family;
use super::spawn::Tracing;
use crate::warm::Mode;

pub enum Tracer {}

impl Tracer {
    pub fn new() -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn tracing(&self) -> Tracing<'_> {
        match *self {}
    }

    pub fn begin(&mut self, _: Pid, _: &Mode) {}

    pub fn signals(&self) -> BorrowedFd<'_> {
        match *self {}
    }

    pub fn held(&self) -> Option<Pid> {
        None
    }

    pub fn charges(&self) -> Vec<Pid> {
        Vec::new()
    }

    pub fn is_over(&self) -> bool {
        true
    }

    pub fn step(&mut self, _: &mut Family) -> bool {
        false
    }

    pub fn finish(&mut self, _: bool) -> Result<(), String> {
        match *self {}
    }
}
