//! Ctrl-C, SIGTERM and SIGHUP. A signal only raises a flag and wakes every waiting worker; each
//! worker then ends its own child, and the job returns what it has.

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

struct Watch {
    signal: Arc<AtomicUsize>,
    released: Arc<AtomicBool>,
    /// Never drained, so once a signal has come it wakes everyone.
    wake: PipeReader,
}

static WATCH: OnceLock<Watch> = OnceLock::new();

/// From now on a signal stops the work in good order, not the process. It also sets `flag`.
pub fn watch(flag: &Arc<AtomicBool>) -> io::Result<()> {
    let (wake, waker) = io::pipe()?;
    let watch =
        WATCH.get_or_init(|| Watch { signal: Arc::default(), released: Arc::default(), wake });
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // Under nohup a hangup stays ignored.
        // SAFETY: ignoring a signal installs no handler.
        if signal == SIGHUP && unsafe { libc::signal(SIGHUP, libc::SIG_IGN) } == libc::SIG_IGN {
            continue;
        }
        signal_hook::flag::register_conditional_shutdown(
            signal,
            128 + signal,
            watch.released.clone(),
        )?;
        signal_hook::flag::register_usize(signal, watch.signal.clone(), signal as usize)?;
        signal_hook::flag::register(signal, flag.clone())?;
        signal_hook::low_level::pipe::register(signal, waker.try_clone()?)?;
    }
    // An inherited "ignore" would discard every child's exit status.
    // SAFETY: the default action installs no handler.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    Ok(())
}

/// Nothing is left to clean up, so a signal may end the process at once.
pub fn release() {
    if let Some(watch) = WATCH.get() {
        watch.released.store(true, SeqCst);
    }
}

/// The signal that came, if one did.
pub fn signal() -> Option<u8> {
    match WATCH.get()?.signal.load(SeqCst) {
        0 => None,
        signal => Some(signal as u8),
    }
}

pub fn happened() -> bool {
    signal().is_some()
}

pub fn waker() -> Option<BorrowedFd<'static>> {
    WATCH.get().map(|watch| watch.wake.as_fd())
}
