//! Ends the processes that an execution leaves outside its process group.
//!
//! A *family* is a child that we started, its *leader*, with all its descendants. We are a
//! subreaper, so a descendant whose parent has died becomes our child: an *orphan*. Its mark tells
//! its family. Once that has ended the orphan is killed, which makes orphans of its own children.
//!
//! A signal goes only to a child that we have not reaped, or to the group that a dead one is still
//! in, so its target's id cannot have been reused.

use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, getpid};

use super::Mark;
use crate::child::pause_starts;

/// How long a family's end waits for killed processes to go. One can be stuck in the kernel.
const PATIENCE: Duration = Duration::from_secs(2);
/// How often dead orphans are reaped, since a program may be waiting for its daemon to be gone.
const REAPING_INTERVAL: Duration = Duration::from_millis(20);

/// The families that have not ended, each with its leader once that has started.
type Running = BTreeMap<Mark, Option<Pid>>;

static RUNNING: Mutex<Running> = Mutex::new(Running::new());
/// `None` where we cannot adopt orphans or list them.
static ADOPTION: LazyLock<Option<Adoption>> = LazyLock::new(Adoption::begin);

/// Dropping it ends its orphans. Its leader must have been reaped by then.
pub struct Family(Mark);

struct Adoption {
    /// The kernel gives orphans to our first thread, whose children this file lists.
    children_file: File,
    /// False if a child may come from elsewhere: `testfest > >(tee log)` inherits one from the
    /// shell, and process 1 adopts every orphan of its container.
    started_every_child: bool,
}

struct Orphan {
    pid: Pid,
    mark: Option<Mark>,
    is_dead: bool,
    /// Its family has ended.
    is_left_over: bool,
}

fn running() -> MutexGuard<'static, Running> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn can_end_orphans() -> bool {
    ADOPTION.is_some()
}

impl Family {
    pub fn new() -> Self {
        LazyLock::force(&ADOPTION);
        let mark = Mark::issue();
        running().insert(mark, None);
        Self(mark)
    }

    pub fn mark(&self) -> Option<Mark> {
        Some(self.0)
    }

    /// Keeps the leader from being taken for an orphan.
    pub fn set_leader(&self, leader: Pid) {
        running().insert(self.0, Some(leader));
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        running().remove(&self.0);
        let Some(adoption) = &*ADOPTION else { return };
        let deadline = Instant::now() + PATIENCE;
        let may_be_ours = |orphan: &Orphan| orphan.mark.is_none_or(|mark| mark == self.0);
        while adoption.sweep().iter().any(may_be_ours) && Instant::now() < deadline {
            thread::sleep(Duration::from_micros(100));
        }
    }
}

impl Adoption {
    fn begin() -> Option<Self> {
        let children_file = File::open(format!("/proc/self/task/{}/children", getpid())).ok()?;
        process::set_child_subreaper(Some(getpid())).ok()?;
        let has_children = peek(WaitId::All).is_ok();
        // Without this thread, dead orphans are still reaped whenever an execution ends.
        let _ = thread::Builder::new().spawn(|| {
            while let Some(adoption) = &*ADOPTION {
                thread::sleep(REAPING_INTERVAL);
                adoption.sweep();
            }
        });
        Some(Self { children_file, started_every_child: !has_children && !getpid().is_init() })
    }

    /// Reaps the dead orphans and kills those left over. Gives the ones that it did either to.
    fn sweep(&self) -> Vec<Orphan> {
        // Nearly always there are none, and then no start has to wait.
        if self.orphans_to_clear(&running()).is_empty() {
            return Vec::new();
        }
        // With both locks held every leader is known, and nobody else reaps any other child.
        let _no_starts = pause_starts();
        let running = running();
        let mut orphans = self.orphans_to_clear(&running);
        orphans.retain(|orphan| orphan.clear().is_ok());
        orphans
    }

    fn orphans_to_clear(&self, running: &Running) -> Vec<Orphan> {
        self.children()
            .into_iter()
            .filter_map(|child| self.as_orphan(child, running))
            .filter(|orphan| orphan.is_dead || orphan.is_left_over)
            .collect()
    }

    /// Read only while `RUNNING` is locked, since the open file keeps its place between reads.
    fn children(&self) -> Vec<Pid> {
        let mut list = Vec::new();
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = self.children_file.read_at(&mut buffer, list.len() as u64) {
            list.extend_from_slice(&buffer[..length]);
        }
        let list = String::from_utf8_lossy(&list);
        list.split_whitespace().filter_map(|word| Pid::from_raw(word.parse().ok()?)).collect()
    }

    fn as_orphan(&self, pid: Pid, running: &Running) -> Option<Orphan> {
        if running.values().any(|leader| *leader == Some(pid)) {
            return None;
        }
        let is_dead = peek(WaitId::Pid(pid)).ok()?;
        let mark = Mark::of(pid);
        let is_left_over = match mark {
            Some(mark) => !running.contains_key(&mark),
            // It has overwritten its mark, so it could be of any family.
            None => self.started_every_child && running.is_empty(),
        };
        Some(Orphan { pid, mark, is_dead, is_left_over })
    }
}

impl Orphan {
    fn clear(&self) -> io::Result<()> {
        if !self.is_dead {
            return Ok(process::kill_process(self.pid, Signal::KILL)?);
        }
        // One by one, we might never catch up with processes that keep forking. The group is in a
        // session that the family made, so it holds nobody else. Group 1 would mean process id -1.
        if self.is_left_over
            && let Ok(group) = process::getpgid(Some(self.pid))
            && !group.is_init()
        {
            let _ = process::kill_process_group(group, Signal::KILL);
        }
        process::waitid(WaitId::Pid(self.pid), WaitIdOptions::EXITED | WaitIdOptions::NOHANG)?;
        Ok(())
    }
}

/// Whether such a child has died, without reaping it. An error if we have no such child.
fn peek(child: WaitId) -> io::Result<bool> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Ok(process::waitid(child, options)?.is_some())
}
