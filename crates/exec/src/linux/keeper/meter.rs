//! Looks at a running execution, and says when it has gone past its quota.
//!
//! Only a cgroup could have the kernel do this, and few users may make one.

use rustix::process::{getpgid, setpriority_pgrp};

use crate::linux::census::{self, Member};
use crate::linux::threads::{children, own_thread};
use crate::{Excess, Quota, UNLIMITED};

/// With more processes than this, an execution yields to all else. One that forks without end could
/// otherwise starve its keeper before the count is done.
const CROWD: usize = 32;
const LOWEST_PRIORITY: i32 = 19;

pub struct Meter {
    quota: Quota,
    /// The peak of its largest process, or the private memory of all of them if that was more.
    pub peak_bytes: u64,
}

impl Meter {
    pub fn new(quota: Quota) -> Self {
        Self { quota, peak_bytes: 0 }
    }

    pub fn look(&mut self) -> Option<Excess> {
        let keeper = own_thread();
        let mut members = Vec::new();
        let mut threads = 0;
        for member in census::members(&keeper, children(&keeper)) {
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
        self.quota.excess_of_memory(self.peak_bytes)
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
