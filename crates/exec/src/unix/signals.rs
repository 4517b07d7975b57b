//! The signals that stop a run.

use std::io;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::pipe::Pipe;

/// Gives those to watch for.
pub fn prepare() -> Vec<i32> {
    // An inherited "ignore" would discard every child's exit status.
    // SAFETY: the default action installs no handler.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    // SAFETY: ignoring a signal installs no handler.
    let is_under_nohup = unsafe { libc::signal(SIGHUP, libc::SIG_IGN) } == libc::SIG_IGN;
    if is_under_nohup { vec![SIGINT, SIGTERM] } else { vec![SIGINT, SIGTERM, SIGHUP] }
}

/// A pipe, and what makes these signals write to it.
pub fn waker_for(signals: Vec<i32>) -> io::Result<(Pipe, impl FnOnce() -> io::Result<()>)> {
    let (wake, waker) = io::pipe()?;
    let connect =
        move |signal| signal_hook::low_level::pipe::register(signal, waker.try_clone()?).map(drop);
    Ok((wake.into(), || signals.into_iter().try_for_each(connect)))
}
