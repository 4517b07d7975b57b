//! All processes of one execution: the program that the keeper started, and its descendants.
//!
//! A descendant whose parent has died becomes the keeper's child, an *orphan*. A signal goes only to
//! a child that has not been reaped, or to its group, so its target's id cannot have been reused.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};

use crate::Usage;
use crate::linux::threads::{children, own_thread};
use crate::unix::process::reap;
use crate::unix::process::stop_and_reap;

/// How long killed processes are waited for. One can be stuck in the kernel, or be another user's.
const PATIENCE: Duration = Duration::from_secs(2);
const ANY_CHILD: libc::pid_t = -1;

/// Dropping it ends it.
pub struct Family {
    pub leader: Pid,
    /// Of those that have been reaped.
    pub usage: Usage,
    /// A held process, which is the keeper's child too, and no member.
    pub spared: Option<Pid>,
    has_ended: bool,
}

impl Family {
    pub fn led_by(leader: Pid, spared: Option<Pid>) -> Self {
        Self { leader, usage: Usage::default(), spared, has_ended: false }
    }

    /// The members that are the keeper's own children.
    pub fn eldest(&self) -> Vec<Pid> {
        let mut eldest = children(&own_thread());
        eldest.retain(|child| Some(*child) != self.spared);
        eldest
    }

    /// A program may be waiting for its daemon to be gone. Gives how many are still alive, or are
    /// among the `traced`, whose exits are not the family's to take.
    pub fn reap_orphans(&mut self, traced: &[Pid]) -> usize {
        // Nearly always there is none, and a read of the open file tells that cheaply.
        static LIST: LazyLock<io::Result<File>> =
            LazyLock::new(|| File::open(own_thread().join("children")));
        let mut start = [0; 32];
        let length = LIST.as_ref().ok().and_then(|list| list.read_at(&mut start, 0).ok());
        if !start[..length.unwrap_or(0)].trim_ascii().contains(&b' ') {
            return 0;
        }
        let mut alive = 0;
        for orphan in self.eldest() {
            if orphan == self.leader {
                continue;
            }
            if !traced.contains(&orphan)
                && let Ok(Some(reaped)) = reap(orphan.as_raw_pid(), libc::WNOHANG)
            {
                self.count(reaped.usage);
            } else {
                alive += 1;
            }
        }
        alive
    }

    /// Kills the keeper's children. Their own children become orphans, for the next call.
    pub fn kill(&self) {
        for child in self.eldest() {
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

    /// Gives the leader's status.
    pub fn end(&mut self) -> io::Result<i32> {
        self.has_ended = true;
        let mut status = 0;
        if self.spared != Some(self.leader) {
            let leader = stop_and_reap(self.leader)?;
            self.count(leader.usage);
            status = leader.status;
        }
        let deadline = Instant::now() + PATIENCE;
        while !self.is_gone() && Instant::now() < deadline {
            self.kill();
            thread::sleep(Duration::from_micros(100));
            while let Ok(Some(reaped)) = reap(ANY_CHILD, libc::WNOHANG) {
                self.count(reaped.usage);
            }
        }
        Ok(status)
    }

    pub fn is_gone(&self) -> bool {
        if self.spared.is_some() {
            return self.eldest().is_empty();
        }
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        process::waitid(WaitId::All, peek).is_err()
    }

    pub fn count(&mut self, used: Usage) {
        self.usage.cpu_seconds += used.cpu_seconds;
        self.usage.peak_bytes = self.usage.peak_bytes.max(used.peak_bytes);
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        if !self.has_ended {
            let _ = self.end();
        }
    }
}
