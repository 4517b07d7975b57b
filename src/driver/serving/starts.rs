//! Gives up on a driver whose processes keep failing to start, for all its sessions at once.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// A start that fails quickly counts 1, and one that is waited for counts 2.
const MOST_FAILURES: usize = 3;

#[derive(Default)]
pub struct StartWatch {
    /// Since the last process that answered.
    failures: AtomicUsize,
    has_answered: AtomicBool,
    given_up: OnceLock<String>,
}

impl StartWatch {
    pub fn note_failure(&self, reason: String, was_slow: bool) {
        let weight = if was_slow { 2 } else { 1 };
        // One that has worked may only be short of something for a moment.
        let most = if self.has_answered() { 4 * MOST_FAILURES } else { MOST_FAILURES };
        if self.failures.fetch_add(weight, Relaxed) + weight >= most {
            self.given_up.get_or_init(|| reason);
        }
    }

    /// For the first answer of each process.
    pub fn note_answer(&self) {
        self.failures.store(0, Relaxed);
        self.has_answered.store(true, Relaxed);
    }

    pub fn has_answered(&self) -> bool {
        self.has_answered.load(Relaxed)
    }

    /// Why no more processes are started.
    pub fn given_up(&self) -> Option<&String> {
        self.given_up.get()
    }
}
