//! Starts a child with what every Unix has.

use std::ffi::OsStr;
use std::io;
use std::os::unix::{ffi::OsStrExt, process::CommandExt};
use std::process::Command;
use std::sync::Mutex;

use rustix::process::{Pid, WaitId, WaitIdOptions};

use super::{Child, Program};

/// Where a pipe cannot be made close-on-exec at once, a concurrent fork would inherit it.
static SPAWNING: Mutex<()> = Mutex::new(());

pub(super) fn spawn(program: &Program) -> io::Result<Child> {
    let _alone = SPAWNING.lock();
    let ([stdin, stdout, stderr], [their_in, their_out, their_err]) =
        super::pipes(program.one_output)?;
    let (exit, exit_notifier) = io::pipe()?;
    let mut words = program.argv.iter().map(|word| OsStr::from_bytes(word.as_bytes()));
    let mut command = Command::new(OsStr::from_bytes(program.path.as_bytes()));
    command.arg0(words.next().unwrap_or_default()).args(words);
    command.env_clear().envs(program.environment.pairs());
    command.stdin(their_in).stdout(their_out).stderr(their_err);
    if let Some(folder) = &program.folder {
        command.current_dir(OsStr::from_bytes(folder.as_bytes()));
    }
    let memory = program.memory;
    let detach = move || super::detach(memory);
    // SAFETY: `detach` only makes system calls, which is allowed between fork and exec.
    let pid = Pid::from_child(&unsafe { command.pre_exec(detach) }.spawn()?);

    // There is no portable descriptor for a process, so a thread waits, without reaping.
    let waiter = std::thread::Builder::new().spawn(move || {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = rustix::io::retry_on_intr(|| rustix::process::waitid(WaitId::Pid(pid), options));
        drop(exit_notifier);
    });
    waiter.inspect_err(|_| drop(super::stop_and_reap(pid)))?;
    Ok(Child { pid, exit: exit.into(), stdin, stdout, stderr })
}

pub(super) const NO_SANDBOX: &str = "any of it (that takes Linux 5.13 with Landlock turned on)";

#[cfg(not(target_os = "linux"))]
pub(super) mod without_linux {
    use crate::process::{Child, Grants, Program};

    pub enum Sandbox {}

    impl Sandbox {
        pub fn new(_: &Grants) -> std::io::Result<Option<Self>> {
            Ok(None)
        }
    }

    pub fn sandbox_gaps() -> Vec<&'static str> {
        vec![super::NO_SANDBOX]
    }

    pub(in crate::process) fn spawn(program: &Program) -> std::io::Result<Child> {
        super::spawn(program)
    }
}
