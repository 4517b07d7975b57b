//! Ctrl-C and Ctrl-Break. Both count as SIGINT.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;

use signal_hook::consts::SIGINT;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

use super::check;
use super::pipe::Pipe;
use crate::interrupt::Flags;

static FLAGS: OnceLock<&Flags> = OnceLock::new();

pub fn watch(flags: &'static Flags) -> io::Result<Pipe> {
    FLAGS.get_or_init(|| flags);
    // SAFETY: the handler only touches atomics.
    check(unsafe { SetConsoleCtrlHandler(Some(handle), 1) })?;
    Ok(Pipe::Interrupt)
}

/// With 0, the system ends the process.
extern "system" fn handle(_event: u32) -> i32 {
    let Some(flags) = FLAGS.get().filter(|flags| !flags.released.load(SeqCst)) else { return 0 };
    flags.signal.store(SIGINT as usize, SeqCst);
    flags.cancelled.store(true, SeqCst);
    1
}
