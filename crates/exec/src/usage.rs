//! What an execution has used.

use std::io;
use std::mem::MaybeUninit;

use serde::{Deserialize, Serialize};

/// Of all its processes together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
}

/// A child that has been waited for.
pub(super) struct Reaped {
    pub status: i32,
    /// With the descendants that it had waited for. The peak is that of the largest.
    pub usage: Usage,
}

/// As wait4(2). `None` if no such child has exited yet.
pub(super) fn reap(child: libc::pid_t, options: libc::c_int) -> io::Result<Option<Reaped>> {
    const PEAK_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let mut status = 0;
    let mut used = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: the call fills both, and zero is valid for every field.
    let (found, used) = unsafe {
        (libc::wait4(child, &mut status, options, used.as_mut_ptr()), used.assume_init())
    };
    if found == -1 {
        let error = io::Error::last_os_error();
        let was_interrupted = error.kind() == io::ErrorKind::Interrupted;
        return if was_interrupted { reap(child, options) } else { Err(error) };
    }
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let usage = Usage {
        cpu_seconds: seconds(used.ru_utime) + seconds(used.ru_stime),
        peak_bytes: used.ru_maxrss as u64 * PEAK_UNIT,
    };
    Ok((found != 0).then_some(Reaped { status, usage }))
}
