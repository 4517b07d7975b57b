//! A warm execution. Its script runs as ever, until a process is started just as the held one was.
//! That process, the *stand-in*, stays stopped while a fork does its work, and then ends as the fork did.

use std::io::{self, ErrorKind};

use rustix::process::{Pid, Signal};

use super::held::Held;
use super::start::Start;
use super::tracee::{Stop, Tracee};
use super::tracees::Tracees;
use crate::Ending;
use crate::linux::keeper::family::Family;
use crate::unix::process::reap;

pub struct WarmExecution {
    pub tracees: Tracees,
    pub stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Script,
    Forked { stand_in: Tracee, fork: Pid },
    Done,
}

impl WarmExecution {
    pub fn new(leader: Pid) -> Self {
        Self { tracees: Tracees::led_by(leader), stage: Stage::Script }
    }

    /// Takes one stop or the fork's exit, and says whether there was any.
    pub fn step(&mut self, held: &Held, family: &mut Family) -> io::Result<bool> {
        if let Stage::Forked { stand_in, fork } = self.stage
            && let Some(reaped) = reap(fork.as_raw_pid(), libc::WNOHANG)?
        {
            self.stage = Stage::Done;
            family.count(reaped.usage);
            pass_on(Ending::of_status(reaped.status), stand_in)?;
            self.tracees.forget(stand_in);
            return Ok(true);
        }
        let Some((tracee, stop)) = self.tracees.next_stop() else { return Ok(false) };
        let signal = if let Stop::Signal(signal) = stop { signal } else { 0 };
        let is_stand_in =
            || matches!(Start::of(tracee), Ok(Some((start, _))) if start == *held.start());
        // An error in letting it go on means that it was killed, which its next stop tells.
        if self.stage != Stage::Script {
            if tracee.release(signal).is_ok() {
                self.tracees.forget(tracee);
            }
        } else if stop == Stop::Became && is_stand_in() {
            self.stage = Stage::Forked { stand_in: tracee, fork: held.fork(tracee)? };
        } else {
            let _ = tracee.run_to_event(signal);
        }
        Ok(true)
    }
}

fn pass_on(ending: Ending, stand_in: Tracee) -> io::Result<()> {
    // The fork would have had that signal.
    if !stand_in.is_undisturbed() {
        return Err(ErrorKind::Interrupted.into());
    }
    match ending {
        Ending::Exited(code) => stand_in.exit_with(code),
        Ending::Signalled(number) => {
            let signal = Signal::from_named_raw(number).unwrap_or(Signal::KILL);
            rustix::process::kill_process(stand_in.0, signal)?;
            // Or it would run its program, if it ignores that signal.
            stand_in.exit_with(128 + number).or(Ok(()))
        }
        _ => Err(ErrorKind::InvalidData.into()),
    }
}
