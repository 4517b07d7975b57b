//! What is known of a child by its id. Its job, in `spawn.rs`, is what ends it.

use std::io;

use windows_sys::Win32::Foundation::{
    ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH, ERROR_NOT_ENOUGH_MEMORY,
    ERROR_SHARING_VIOLATION,
};

use crate::{Ending, Usage};

pub type Pid = u32;

/// A virus scanner holds a new program for a while.
pub fn may_pass(error: &io::Error) -> bool {
    is_among(error, [ERROR_SHARING_VIOLATION, ERROR_NOT_ENOUGH_MEMORY])
}

pub fn is_for_another_machine(error: &io::Error) -> bool {
    is_among(error, [ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH])
}

fn is_among(error: &io::Error, codes: [u32; 2]) -> bool {
    error.raw_os_error().is_some_and(|code| codes.contains(&(code as u32)))
}

pub fn most_children() -> usize {
    1024
}

/// It only keeps a referee from seeing a socket close, and referees here talk over pipes.
pub fn freeze(_: Pid) {}

pub fn end(_: Pid) -> io::Result<(Ending, Usage)> {
    Err(io::ErrorKind::Unsupported.into())
}
