//! The traced processes of one execution, and their stops one by one.

use rustix::process::Pid;

use super::tracee::{Stop, Tracee};

pub struct Tracees {
    /// Its exit is the family's to take.
    leader: Tracee,
    all: Vec<Tracee>,
    /// Those that have yet to make the stop with which tracing begins.
    unseen: Vec<Tracee>,
}

impl Tracees {
    /// The leader has asked to be traced, and has become its program.
    pub fn led_by(leader: Pid) -> Self {
        let leader = Tracee(leader);
        Self { leader, all: vec![leader], unseen: vec![leader] }
    }

    pub fn iter(&self) -> impl Iterator<Item = Tracee> {
        self.all.iter().copied()
    }

    pub fn forget(&mut self, tracee: Tracee) {
        self.all.retain(|other| *other != tracee);
    }

    /// `None` while all run. A child's first stop shows as signal 0.
    pub fn next_stop(&mut self) -> Option<(Tracee, Stop)> {
        // The youngest is the most likely to be at work.
        let news = |&tracee: &Tracee| Some((tracee, tracee.news(tracee != self.leader)?));
        let (tracee, mut stop) = self.all.iter().rev().find_map(news)?;
        let was_unseen = self.unseen.extract_if(.., |other| *other == tracee).count() > 0;
        match stop {
            Stop::Forked(child) => {
                self.all.push(child);
                self.unseen.push(child);
            }
            Stop::Gone => self.forget(tracee),
            Stop::Signal(libc::SIGTRAP) if was_unseen && tracee.follow().is_ok() => {
                stop = Stop::Became;
            }
            Stop::Signal(libc::SIGSTOP) if was_unseen => stop = Stop::Signal(0),
            _ => {}
        }
        Some((tracee, stop))
    }
}
