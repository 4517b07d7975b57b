//! The signals that stop a run.

use std::io;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

use super::pipe::Pipe;
use crate::interrupt::Flags;

/// The pipe becomes readable once the flags are raised.
pub fn watch(flags: &'static Flags) -> io::Result<Pipe> {
    let (wake, waker) = io::pipe()?;
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // Under nohup a hangup stays ignored.
        // SAFETY: ignoring a signal installs no handler.
        if signal == SIGHUP && unsafe { libc::signal(SIGHUP, libc::SIG_IGN) } == libc::SIG_IGN {
            continue;
        }
        flag::register_conditional_shutdown(signal, 128 + signal, flags.released.clone())?;
        flag::register_usize(signal, flags.signal.clone(), signal as usize)?;
        flag::register(signal, flags.cancelled.clone())?;
        signal_hook::low_level::pipe::register(signal, waker.try_clone()?)?;
    }
    // An inherited "ignore" would discard every child's exit status.
    // SAFETY: the default action installs no handler.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    Ok(wake.into())
}
