//! Ends and waits for children.

use std::io;
use std::mem::MaybeUninit;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use rustix::fs::Mode;
use rustix::io::Errno;
pub use rustix::process::Pid;
use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};

use crate::{Ending, Usage};

/// Whether a start that failed like this may succeed later.
pub fn may_pass(error: &io::Error) -> bool {
    // A broken pipe is an idle keeper that someone has killed.
    let passing =
        [Errno::TXTBSY, Errno::AGAIN, Errno::MFILE, Errno::NFILE, Errno::NOMEM, Errno::PIPE];
    passing.map(Some).contains(&Errno::from_io_error(error))
}

pub fn is_for_another_machine(error: &io::Error) -> bool {
    Errno::from_io_error(error) == Some(Errno::NOEXEC)
}

/// The most children that can run at once without running out of file descriptors.
pub fn most_children() -> usize {
    let files = rustix::process::getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    // A dialogue holds the most: 14, and up to 20 while its sides start.
    (files.saturating_sub(16) / 20).clamp(1, 1024) as usize
}

/// Its group does nothing more until it is ended.
pub fn freeze(leader: Pid) {
    let _ = rustix::process::kill_process_group(leader, Signal::STOP);
}

pub fn end(leader: Pid) -> io::Result<(Ending, Usage)> {
    stop_and_reap(leader).map(|own| (Ending::of_status(own.status), own.usage))
}

/// Runs in a new child, so it makes system calls and nothing else.
pub fn standardize() {
    const STACK: u64 = 8 << 20;
    rustix::process::umask(Mode::from_raw_mode(0o022));
    let most = getrlimit(Resource::Stack).maximum;
    let wanted = Rlimit { current: Some(STACK), maximum: most.map(|most| most.max(STACK)) };
    // Only root can raise a hard limit.
    if setrlimit(Resource::Stack, wanted).is_err() {
        let _ = setrlimit(Resource::Stack, Rlimit { current: most, maximum: most });
    }
    // A core file would count as written by the program.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
}

/// Ends the whole group. The leader is reaped last, so that its id cannot have been reused.
pub fn stop_and_reap(leader: Pid) -> io::Result<Reaped> {
    let _ = rustix::process::kill_process_group(leader, Signal::KILL);
    Ok(reap(leader.as_raw_pid(), 0)?.ok_or(io::ErrorKind::NotFound)?)
}

/// A child that has been waited for.
pub struct Reaped {
    pub status: i32,
    /// With the descendants that it had waited for. The peak is that of the largest.
    pub usage: Usage,
}

/// As wait4(2). `None` if no such child has exited yet.
pub fn reap(child: libc::pid_t, options: libc::c_int) -> io::Result<Option<Reaped>> {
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

impl Ending {
    /// From what `wait` gives.
    pub(crate) fn of_status(status: i32) -> Self {
        let status = ExitStatus::from_raw(status);
        match status.code() {
            Some(code) => Self::Exited(code),
            None => Self::Signalled(status.signal().unwrap_or(0)),
        }
    }
}
