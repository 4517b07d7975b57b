//! A short-lived process for the calls that would change our own namespaces.

use std::ffi::{c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::ptr;

use rustix::process::{Pid, WaitOptions};

use super::check;

#[repr(align(16))]
pub(super) struct Stack(pub MaybeUninit<[u8; 64 * 1024]>);

type Job<'a> = &'a mut dyn FnMut() -> io::Result<()>;

/// Runs `job` in a process that shares our descriptors and is cloned with these further `flags`.
/// The job may only make system calls: no allocation, no lock and no panic.
pub(super) fn run_in_helper(flags: c_int, mut job: Job) -> io::Result<()> {
    let mut stack = Stack(MaybeUninit::uninit());
    let mut all_signals = MaybeUninit::uninit();
    let mut old_mask = MaybeUninit::uninit();
    let flags = flags | libc::CLONE_VFORK | libc::CLONE_FILES;
    // SAFETY: this thread sleeps until the helper has exited, so the job and the stack outlive their
    // use. Signals are blocked, so none of our handlers runs in the helper.
    let pid = unsafe {
        libc::sigfillset(all_signals.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all_signals.as_ptr(), old_mask.as_mut_ptr());
        let top = stack.0.as_mut_ptr().add(1).cast();
        let pid = libc::clone(helper_main, top, flags, (&raw mut job).cast());
        let cloned = check(pid);
        libc::pthread_sigmask(libc::SIG_SETMASK, old_mask.as_ptr(), ptr::null_mut());
        cloned?;
        Pid::from_raw_unchecked(pid)
    };
    let options = WaitOptions::from_bits_retain(libc::__WCLONE as u32);
    let status = rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(pid), options))?;
    match status.and_then(|(_, status)| status.exit_status()) {
        Some(0) => Ok(()),
        Some(errno) => Err(io::Error::from_raw_os_error(errno)),
        None => Err(io::Error::other("a helper process was killed")),
    }
}

extern "C" fn helper_main(job: *mut c_void) -> c_int {
    // SAFETY: `run_in_helper` passes its job, and does not touch it while the helper runs.
    let job = unsafe { &mut *job.cast::<Job>() };
    match job() {
        Ok(()) => 0,
        Err(error) => error.raw_os_error().unwrap_or(libc::EIO),
    }
}
