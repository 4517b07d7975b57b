//! Spreads work over the threads, and gives timeouts a second try with nothing else running.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::interrupt;

/// Once this many timeouts in a row have stood their second try, the rest are believed.
const CONFIRMATIONS: usize = 3;

/// Fills the empty slots in order, until `stop` or an interrupt. Taking one slot at a time, unlike
/// rayon's halving, leaves no thread with a backlog of slow cases.
pub fn fill<T: Send + Sync>(
    slots: &[OnceLock<T>],
    stop: impl Fn() -> bool + Sync,
    work: impl Fn(usize) -> Option<T> + Sync,
) {
    let next = AtomicUsize::new(0);
    rayon::broadcast(|_| {
        while !stop() && !interrupt::happened() {
            let index = next.fetch_add(1, Relaxed);
            let Some(slot) = slots.get(index) else { break };
            if let Some(done) = slot.get().is_none().then(|| work(index)).flatten() {
                let _ = slot.set(done);
            }
        }
    });
}

pub fn slots<T>(count: usize) -> Vec<OnceLock<T>> {
    std::iter::repeat_with(OnceLock::new).take(count).collect()
}

/// Tries one program's timeouts again, one by one, and returns those that it did not get to.
/// `retry` says whether the case timed out again.
pub fn confirm_timeouts(suspects: &[usize], mut retry: impl FnMut(usize) -> bool) -> Vec<usize> {
    // Neighbours tend to hang for one reason, so sample the whole list early.
    let mut order: Vec<usize> = (0..suspects.len()).collect();
    order.sort_by_key(|position| position.reverse_bits());
    let mut waiting = order.into_iter().map(|position| suspects[position]);
    let mut in_a_row = 0;
    while in_a_row < CONFIRMATIONS && !interrupt::happened() {
        let Some(index) = waiting.next() else { break };
        in_a_row = if retry(index) { in_a_row + 1 } else { 0 };
    }
    waiting.collect()
}
