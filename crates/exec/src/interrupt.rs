//! Ctrl-C, SIGTERM and SIGHUP. A signal only raises a flag and wakes every waiting worker; each
//! worker then ends its own child, and the job returns what it has.

use std::io;
use std::sync::Arc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use crate::system::pipe::{self, Pipe, PipeRef};
use crate::system::signals;

pub(crate) struct Flags {
    /// The number of the signal that came.
    pub signal: Arc<AtomicUsize>,
    /// The caller's, which any signal raises.
    pub cancelled: Arc<AtomicBool>,
    /// A signal is to end the process at once.
    pub released: Arc<AtomicBool>,
}

static FLAGS: OnceLock<Flags> = OnceLock::new();
/// Never drained, so once a signal has come it wakes everyone.
static WAKE: OnceLock<Pipe> = OnceLock::new();

/// From now on a signal stops the work in good order, not the process. It also sets `flag`.
pub fn watch(flag: &Arc<AtomicBool>) -> io::Result<()> {
    let new =
        || Flags { signal: Arc::default(), cancelled: flag.clone(), released: Arc::default() };
    let _ = WAKE.set(signals::watch(FLAGS.get_or_init(new))?);
    Ok(())
}

/// Nothing is left to clean up, so a signal may end the process at once.
pub fn release() {
    if let Some(flags) = FLAGS.get() {
        flags.released.store(true, SeqCst);
    }
}

/// The signal that came, if one did.
pub fn signal() -> Option<u8> {
    match FLAGS.get()?.signal.load(SeqCst) {
        0 => None,
        signal => Some(signal as u8),
    }
}

pub fn is_watching() -> bool {
    FLAGS.get().is_some()
}

pub fn happened() -> bool {
    signal().is_some()
}

pub(crate) fn waker() -> Option<PipeRef<'static>> {
    WAKE.get().map(pipe::borrow)
}
