//! Counts the processes of an execution, and the memory that they use.

use std::fs;
use std::path::{Path, PathBuf};

use procfs::FromRead;
use procfs::process::{SmapsRollup, Stat, StatFlags, Status};
use rustix::process::Pid;

use super::threads::children;

pub struct Member {
    pub pid: Pid,
    pub threads: u64,
    /// The folder of one of its threads. That of the first shows no memory once it has exited.
    pub thread: PathBuf,
    parent_thread: PathBuf,
}

/// What one process has in memory or in swap.
#[derive(Default)]
pub struct Footprint {
    /// Without mapped files. A page that it shares with others counts in full.
    pub private: u64,
    /// The most that it ever had resident.
    pub peak: u64,
}

/// These children of this thread, and their descendants, each before its own children.
pub fn members(parent_thread: &Path, eldest: Vec<Pid>) -> impl Iterator<Item = Member> + use<> {
    let mut pending: Vec<_> = eldest.into_iter().map(|pid| (pid, parent_thread.into())).collect();
    std::iter::from_fn(move || {
        let (pid, parent_thread) = pending.pop()?;
        let mut member = Member { pid, threads: 0, thread: PathBuf::new(), parent_thread };
        for entry in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
            member.threads += 1;
            // The eldest are the least likely to have gone when we come back.
            if member.threads <= 2 {
                member.thread = entry.path();
            }
            pending.extend(children(&entry.path()).into_iter().map(|child| (child, entry.path())));
        }
        Some(member)
    })
    .filter(|member| member.threads > 0)
}

impl Member {
    pub fn footprint(&self) -> Footprint {
        let Ok(status) = Status::from_file(self.thread.join("status")) else {
            return Footprint::default();
        };
        let private = [status.rssanon, status.rssshmem, status.vmswap];
        Footprint {
            private: private.into_iter().flatten().sum::<u64>() * 1024,
            peak: status.vmhwm.unwrap_or(0) * 1024,
        }
    }

    /// Its private memory, with each shared page divided among those who have it. This is slow.
    pub fn share(&self) -> u64 {
        if self.borrows_memory() {
            return 0;
        }
        let Ok(rollup) = SmapsRollup::from_file(self.thread.join("smaps_rollup")) else {
            return self.footprint().private;
        };
        let sizes = rollup.memory_map_rollup.iter().flat_map(|all| &all.extension.map);
        let private = ["Pss_Anon", "Pss_Shmem", "SwapPss"];
        sizes.filter(|(name, _)| private.contains(&name.as_str())).map(|(_, bytes)| bytes).sum()
    }

    /// After `vfork` a child shows its parent's memory as its own, while the parent waits in state D.
    fn borrows_memory(&self) -> bool {
        let stat = |thread: &Path| Stat::from_file(thread.join("stat"));
        stat(&self.parent_thread).is_ok_and(|parent| parent.state == 'D')
            && stat(&self.thread).is_ok_and(|own| own.flags & StatFlags::PF_FORKNOEXEC.bits() != 0)
    }
}
