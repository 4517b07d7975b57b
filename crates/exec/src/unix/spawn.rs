//! Starts a child with what every Unix has.

use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::{ffi::OsStrExt, process::CommandExt};
use std::process::Command;
use std::sync::Mutex;

use rustix::process::{Pid, WaitId, WaitIdOptions};

use super::process::{standardize, stop_and_reap};
use crate::Program;
use crate::child::{Spawned, note_start};

/// Where a pipe cannot be made close-on-exec at once, a concurrent fork would inherit it.
static SPAWNING: Mutex<()> = Mutex::new(());

pub fn spawn(program: &Program, [stdin, stdout, stderr]: [OwnedFd; 3]) -> io::Result<Spawned> {
    let _alone = SPAWNING.lock();
    let _starting = note_start();
    let (exit, exit_notifier) = io::pipe()?;
    let mut words = program.argv.iter().map(|word| OsStr::from_bytes(word.as_bytes()));
    let mut command = Command::new(OsStr::from_bytes(program.path.as_bytes()));
    command.arg0(words.next().unwrap_or_default()).args(words);
    command.env_clear().envs(program.environment.pairs());
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    if let Some(folder) = &program.folder {
        command.current_dir(OsStr::from_bytes(folder.as_bytes()));
    }
    let is_standardized = program.is_standardized;
    let detach = move || {
        if is_standardized {
            standardize();
        }
        Ok(rustix::process::setsid().map(drop)?)
    };
    // SAFETY: `detach` only makes system calls, which is allowed between fork and exec.
    let pid = Pid::from_child(&unsafe { command.pre_exec(detach) }.spawn()?);

    // There is no portable descriptor for a process, so a thread waits, without reaping.
    let waiter = std::thread::Builder::new().spawn(move || {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = rustix::io::retry_on_intr(|| rustix::process::waitid(WaitId::Pid(pid), options));
        drop(exit_notifier);
    });
    waiter.inspect_err(|_| drop(stop_and_reap(pid)))?;
    Ok(Spawned { pid: Some(pid), exit: exit.into(), lease: None })
}
