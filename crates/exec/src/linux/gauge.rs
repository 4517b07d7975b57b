//! Reads what a process that takes many cases has used, cheaply enough to do so for each.

use std::mem::MaybeUninit;
use std::path::Path;

use rustix::process::Pid;

use super::census::{self, Member};
use crate::Usage;

/// In less time on a processor than this, memory cannot grow by much.
const SECONDS_TO_GROW: f64 = 0.005;

pub struct Gauge {
    leader: Pid,
    members: Vec<(Member, libc::clockid_t)>,
    /// What the members had used at the last reading.
    cpu_seconds: f64,
    /// What they have used since the last census.
    uncounted_seconds: f64,
    peak_bytes: u64,
}

impl Gauge {
    pub fn new(leader: Pid) -> Self {
        let uncounted_seconds = SECONDS_TO_GROW;
        Self { leader, members: Vec::new(), cpu_seconds: 0.0, uncounted_seconds, peak_bytes: 0 }
    }

    /// The time since the last reading, and the peak of the largest process since its start.
    pub fn read(&mut self) -> Option<Usage> {
        let mut total = self.total_seconds();
        if self.uncounted_seconds + (total - self.cpu_seconds).abs() >= SECONDS_TO_GROW {
            self.take_census();
            total = self.total_seconds();
        } else {
            self.uncounted_seconds += total - self.cpu_seconds;
        }
        let cpu_seconds = (total - std::mem::replace(&mut self.cpu_seconds, total)).max(0.0);
        Some(Usage { cpu_seconds, peak_bytes: self.peak_bytes })
    }

    fn take_census(&mut self) {
        let members = census::members(Path::new(""), vec![self.leader]);
        self.members = members
            .filter_map(|member| clock_of(member.pid).map(|clock| (member, clock)))
            .collect();
        let peaks = self.members.iter().map(|(member, _)| member.footprint().peak);
        self.peak_bytes = peaks.fold(self.peak_bytes, u64::max);
        self.uncounted_seconds = 0.0;
    }

    fn total_seconds(&self) -> f64 {
        self.members.iter().map(|&(_, clock)| seconds_on(clock)).sum()
    }
}

fn clock_of(process: Pid) -> Option<libc::clockid_t> {
    let mut clock = 0;
    // SAFETY: the call only fills the number.
    (unsafe { libc::clock_getcpuclockid(process.as_raw_pid(), &mut clock) } == 0).then_some(clock)
}

/// 0 for a process that has gone.
fn seconds_on(clock: libc::clockid_t) -> f64 {
    let mut time = MaybeUninit::<libc::timespec>::zeroed();
    // SAFETY: the call fills the struct or leaves it, and zero is valid for every field.
    let time = unsafe {
        libc::clock_gettime(clock, time.as_mut_ptr());
        time.assume_init()
    };
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}
