//! Ctrl-C, SIGTERM and SIGHUP. A signal only raises a flag and wakes every waiting worker; each
//! worker then ends its own child, and the job returns what it has.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use crate::system::pipe::{self, Pipe, PipeRef};
use crate::system::signals;

struct Watch {
    signal: Arc<AtomicUsize>,
    released: Arc<AtomicBool>,
    /// Never drained, so once a signal has come it wakes everyone.
    wake: Pipe,
}

static WATCH: OnceLock<Watch> = OnceLock::new();

/// From now on a signal stops the work in good order, not the process. It also sets `flag`.
pub fn watch(flag: &Arc<AtomicBool>) -> io::Result<()> {
    let stopping = signals::prepare();
    let (wake, connect) = signals::waker_for(stopping.clone())?;
    let watch =
        WATCH.get_or_init(|| Watch { signal: Arc::default(), released: Arc::default(), wake });
    for signal in stopping {
        signal_hook::flag::register_conditional_shutdown(
            signal,
            128 + signal,
            watch.released.clone(),
        )?;
        signal_hook::flag::register_usize(signal, watch.signal.clone(), signal as usize)?;
        signal_hook::flag::register(signal, flag.clone())?;
    }
    // A handler's actions run in this order, so whoever is woken finds the flags raised.
    connect()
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

pub fn is_watching() -> bool {
    WATCH.get().is_some()
}

pub fn happened() -> bool {
    signal().is_some()
}

pub(crate) fn waker() -> Option<PipeRef<'static>> {
    WATCH.get().map(|watch| pipe::borrow(&watch.wake))
}
