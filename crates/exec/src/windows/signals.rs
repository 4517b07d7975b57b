//! Ctrl-C and Ctrl-Break.

use std::io;

use signal_hook::consts::{SIGBREAK, SIGINT};

use super::pipe::Pipe;

pub fn prepare() -> Vec<i32> {
    vec![SIGINT, SIGBREAK]
}

/// A wait looks at the flag itself, so nothing needs connecting.
pub fn waker_for(_: Vec<i32>) -> io::Result<(Pipe, impl FnOnce() -> io::Result<()>)> {
    Ok((Pipe::Interrupt, || Ok(())))
}
