//! Looks at a running execution, and says when it has gone past its quota.
//!
//! Only a cgroup could have the kernel do this, and few users may make one.

use std::time::Instant;

use rustix::process::{getpgid, setpriority_pgrp};

use super::confinement::Confined;
use super::disk;
use super::family::Family;
use crate::linux::census::{self, Member};
use crate::linux::threads::own_thread;
use crate::{Excess, Program, Quota, Room, UNLIMITED};

/// With more processes than this, an execution yields to all else. One that forks without end could
/// otherwise starve its keeper before the count is done.
const CROWD: usize = 32;
const LOWEST_PRIORITY: i32 = 19;

pub struct Meter<'a> {
    quota: Quota,
    room: Option<&'a Room>,
    confined: Option<&'a Confined>,
    next_walk: Instant,
    /// The peak of its largest process, or the private memory of all of them if that was more.
    pub peak_bytes: u64,
}

impl<'a> Meter<'a> {
    pub fn new(program: &'a Program, confined: Option<&'a Confined>) -> Self {
        let room = program.room.as_ref().filter(|_| program.quota.max_disk != UNLIMITED);
        Self { quota: program.quota, room, confined, next_walk: Instant::now(), peak_bytes: 0 }
    }

    pub fn look(&mut self, family: &Family) -> Option<Excess> {
        let mut members = Vec::new();
        let mut threads = 0;
        for member in census::members(&own_thread(), family.eldest()) {
            threads += member.threads;
            if threads > self.quota.processes {
                return Some(Excess::Processes(self.quota.processes));
            }
            if members.len() == CROWD
                && self.quota.processes != UNLIMITED
                && let Ok(group) = getpgid(Some(member.pid))
            {
                let _ = setpriority_pgrp(Some(group), LOWEST_PRIORITY);
            }
            members.push(member);
        }
        self.weigh(&members);
        self.quota.excess_of_memory(self.peak_bytes).or_else(|| self.walk_if_due(&members))
    }

    pub fn wants_shared_memory(&self) -> bool {
        self.confined.is_some_and(Confined::wants_shared_memory)
    }

    /// Once all its processes have gone.
    pub fn last_look(&self) -> Option<Excess> {
        self.quota.excess_of_memory(self.peak_bytes).or_else(|| self.excess_of_files(0))
    }

    /// A large tree is walked less often, so that this takes a tenth of the time at most.
    fn walk_if_due(&mut self, members: &[Member]) -> Option<Excess> {
        let began = Instant::now();
        if self.room.is_none() || began < self.next_walk {
            return None;
        }
        // The keeper holds the files that stand in for /dev/shm.
        let threads =
            members.iter().map(|member| member.thread.clone()).chain(["/proc/self".into()]);
        let is_counted = |device| self.confined.is_some_and(|confined| confined.counts(device));
        let excess = self.excess_of_files(disk::without_a_name(threads, is_counted));
        self.next_walk = began + began.elapsed() * 10;
        excess
    }

    /// `nameless` is the size of those that only its processes know of.
    fn excess_of_files(&self, nameless: u64) -> Option<Excess> {
        let elsewhere = self.confined.map_or(0, Confined::bytes_written);
        let written = disk::added_to(self.room?).saturating_add(elsewhere).saturating_add(nameless);
        (written > self.quota.max_disk).then_some(Excess::Disk(self.quota.max_disk))
    }

    fn weigh(&mut self, members: &[Member]) {
        let mut at_most = 0;
        for footprint in members.iter().map(Member::footprint) {
            at_most += footprint.private;
            self.peak_bytes = self.peak_bytes.max(footprint.peak);
        }
        let worth_knowing = self.peak_bytes + self.peak_bytes / 16;
        if at_most > worth_knowing.min(self.quota.memory) {
            // They are read one by one, so a page counts twice if it changes hands meanwhile.
            let shares = || members.iter().map(Member::share).sum::<u64>();
            let first = shares();
            if first > self.peak_bytes {
                self.peak_bytes = self.peak_bytes.max(first.min(shares()));
            }
        }
    }
}
