//! All processes of one execution: the program that the keeper started, and its descendants.
//!
//! A descendant whose parent has died becomes the keeper's child, an *orphan*. A signal goes only to
//! a child that has not been reaped, or to its group, so its target's id cannot have been reused.

use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

use crate::child::stop_and_reap;
use crate::linux::threads::{children, own_thread};

/// How long killed processes are waited for. One can be stuck in the kernel, or be another user's.
const PATIENCE: Duration = Duration::from_secs(2);

/// Dropping it ends it.
pub struct Family {
    pub leader: Pid,
    has_ended: bool,
}

impl Family {
    pub fn led_by(leader: Pid) -> Self {
        Self { leader, has_ended: false }
    }

    /// A program may be waiting for its daemon to be gone.
    pub fn reap_orphans(&self) {
        for orphan in children(&own_thread()).into_iter().filter(|&child| child != self.leader) {
            let _ = process::waitpid(Some(orphan), WaitOptions::NOHANG);
        }
    }

    /// Gives the leader's status, and whether every process has gone.
    pub fn end(mut self) -> io::Result<(i32, bool)> {
        self.kill_and_reap()
    }

    fn kill_and_reap(&mut self) -> io::Result<(i32, bool)> {
        self.has_ended = true;
        let status = stop_and_reap(self.leader)?;
        let deadline = Instant::now() + PATIENCE;
        while has_children() && Instant::now() < deadline {
            kill_children();
            thread::sleep(Duration::from_micros(100));
            while let Ok(Some(_)) = process::wait(WaitOptions::NOHANG) {}
        }
        Ok((status, !has_children()))
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        if !self.has_ended {
            let _ = self.kill_and_reap();
        }
    }
}

fn has_children() -> bool {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    process::waitid(WaitId::All, peek).is_ok()
}

/// Their own children become orphans, for the next call.
fn kill_children() {
    for child in children(&own_thread()) {
        // One by one, we might never catch up with processes that keep forking. The group is in a
        // session that the family made, so it holds nobody else. Group 1 would mean process id -1.
        if let Ok(group) = process::getpgid(Some(child))
            && !group.is_init()
        {
            let _ = process::kill_process_group(group, Signal::KILL);
        }
        let _ = process::kill_process(child, Signal::KILL);
    }
}
