//! Keeps every thread busy to the end. Each team starts with one lane, and a team that still has
//! cases when a thread falls idle gives that thread a copy of its lane.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::entrant::Entrant;

/// What an execution is taken to cost before one has been timed: an interpreter's start.
const LIKELY_SECONDS: f64 = 0.05;

struct Queue {
    /// A team's index and one of its lanes.
    lanes: VecDeque<(usize, usize)>,
    busy: usize,
}

struct Scheduler {
    queue: Mutex<Queue>,
    changed: Condvar,
    threads: usize,
    next_lane: AtomicUsize,
}

pub fn run_all(entrants: &[Entrant]) {
    let lanes = (0..entrants.len())
        .filter(|&team| entrants[team].waiting() > 0)
        .map(|team| (team, 0))
        .collect();
    let scheduler = Scheduler {
        queue: Mutex::new(Queue { lanes, busy: 0 }),
        changed: Condvar::new(),
        threads: rayon::current_num_threads(),
        next_lane: AtomicUsize::new(1),
    };
    rayon::broadcast(|_| {
        while let Some((team, lane)) = scheduler.take() {
            scheduler.work(&entrants[team], team, lane);
            scheduler.queue().busy -= 1;
            scheduler.changed.notify_all();
        }
    });
}

impl Scheduler {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Option<(usize, usize)> {
        let waited =
            self.changed.wait_while(self.queue(), |queue| queue.lanes.is_empty() && queue.busy > 0);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        queue.lanes.pop_front().inspect(|_| queue.busy += 1)
    }

    /// Reserves a thread that has nothing to do, if there is one.
    fn reserve_idle(&self) -> bool {
        let mut queue = self.queue();
        let is_idle = queue.busy + queue.lanes.len() < self.threads;
        queue.busy += usize::from(is_idle);
        is_idle
    }

    fn work(&self, entrant: &Entrant, team: usize, lane: usize) {
        let mut workspace =
            entrant.workspace.as_ref().filter(|workspace| workspace.can_add_lanes());
        let mut copy_seconds = entrant.copy_time.as_secs_f64();
        // Copying between two executions means that the copy never catches one half done.
        entrant.run_lane(lane, |last_seconds| {
            let mut given = 0;
            while let Some(source) = workspace.filter(|_| self.reserve_idle()) {
                let spare = entrant.waiting().saturating_sub(1 + given);
                let is_worth_it =
                    spare as f64 * last_seconds.unwrap_or(LIKELY_SECONDS) > 2.0 * copy_seconds;
                let (started, new) = (Instant::now(), self.next_lane.fetch_add(1, Relaxed));
                let copied = is_worth_it && source.add_lane(lane, new);
                let mut queue = self.queue();
                queue.busy -= 1;
                if !copied {
                    workspace = workspace.filter(|_| !is_worth_it);
                    break;
                }
                queue.lanes.push_back((team, new));
                self.changed.notify_one();
                (copy_seconds, given) = (started.elapsed().as_secs_f64(), given + 1);
            }
        });
    }
}
