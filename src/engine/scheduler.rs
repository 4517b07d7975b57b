//! Keeps every thread busy to the end.
//!
//! A thread takes a row of its own while there are any, and then helps with the row that has most
//! left. Within a row it takes one cell at a time, in order, so that no thread has a backlog of slow
//! cases, and all cells before a finished one have been started.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use exec::interrupt;

use crate::driver::{Driver, Warmth};

/// How often an idle thread asks again whether its help is wanted.
const IDLE_PAUSE: Duration = Duration::from_millis(2);

pub struct Row<'a> {
    pub length: usize,
    /// The row's one driver, if it has a say in how many threads run it.
    pub driver: Option<&'a dyn Driver>,
}

impl Row<'_> {
    pub(super) fn slots<T>(&self) -> Vec<OnceLock<T>> {
        std::iter::repeat_with(OnceLock::new).take(self.length).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

/// One try at a cell.
pub struct Attempt<T> {
    pub value: T,
    pub signs: Signs,
}

/// What the engine needs to know of an attempt, whatever the job makes of it.
#[derive(Default)]
pub struct Signs {
    pub failed: bool,
    pub deserves_second_try: bool,
    pub stops_run: bool,
    /// Of the programs whose warm executions it rests on.
    pub warmths: Vec<Arc<Warmth>>,
}

/// Empties the slots that rest on a program which has since gone cold, and says whether any did.
pub fn discard_distrusted<T>(slots: &mut [Vec<OnceLock<Attempt<T>>>]) -> bool {
    let mut has_discarded = false;
    for slot in slots.iter_mut().flatten() {
        if slot.get().is_some_and(|done| done.signs.warmths.iter().any(|warmth| warmth.is_cold())) {
            slot.take();
            has_discarded = true;
        }
    }
    has_discarded
}

struct Queue<'a> {
    rows: &'a [Row<'a>],
    /// The first row that no thread has taken.
    next_row: AtomicUsize,
    /// For each row, the first cell that no thread has taken.
    next_columns: Vec<AtomicUsize>,
    is_stopped: AtomicBool,
}

/// Fills the empty slots, and says whether an attempt stopped the run. `enter` is called when a
/// thread takes up a row, and gives what that thread does with each column.
pub fn fill<T: Send + Sync, W: FnMut(usize) -> Attempt<T>>(
    rows: &[Row],
    slots: &[Vec<OnceLock<Attempt<T>>>],
    enter: impl Fn(usize) -> W + Sync,
) -> bool {
    let queue = Queue {
        rows,
        next_row: AtomicUsize::new(0),
        next_columns: rows.iter().map(|_| AtomicUsize::new(0)).collect(),
        is_stopped: AtomicBool::new(false),
    };
    rayon::broadcast(|_| {
        let work = AssertUnwindSafe(|| {
            while let Some(row) = queue.take_row() {
                queue.work_through(row, &slots[row], enter(row));
            }
        });
        if let Err(payload) = panic::catch_unwind(work) {
            // The idle threads would wait for this one's row for ever.
            queue.is_stopped.store(true, Relaxed);
            panic::resume_unwind(payload);
        }
    });
    queue.is_stopped.into_inner()
}

impl Queue<'_> {
    fn goes_on(&self) -> bool {
        !self.is_stopped.load(Relaxed) && !interrupt::happened()
    }

    fn cells_left(&self, row: usize) -> usize {
        self.rows[row].length.saturating_sub(self.next_columns[row].load(Relaxed))
    }

    fn wants_help(&self, row: usize) -> bool {
        let left = self.cells_left(row);
        left > 0 && self.rows[row].driver.is_none_or(|driver| driver.gains_from_help(left))
    }

    fn take_row(&self) -> Option<usize> {
        let fresh = self.next_row.fetch_add(1, Relaxed);
        if fresh < self.rows.len() {
            return self.goes_on().then_some(fresh);
        }
        let rows = 0..self.rows.len();
        while self.goes_on() && rows.clone().any(|row| self.cells_left(row) > 0) {
            let wanting = rows.clone().filter(|&row| self.wants_help(row));
            match wanting.max_by_key(|&row| self.cells_left(row)) {
                Some(row) => return Some(row),
                None => std::thread::sleep(IDLE_PAUSE),
            }
        }
        None
    }

    fn work_through<T>(
        &self,
        row: usize,
        slots: &[OnceLock<Attempt<T>>],
        mut work: impl FnMut(usize) -> Attempt<T>,
    ) {
        while self.goes_on() {
            let column = self.next_columns[row].fetch_add(1, Relaxed);
            let Some(slot) = slots.get(column) else { return };
            if let Some(earlier) = slot.get() {
                self.is_stopped.fetch_or(earlier.signs.stops_run, Relaxed);
                continue;
            }
            let attempt = work(column);
            // What a signal cut short says nothing about the case.
            if interrupt::happened() {
                return;
            }
            if attempt.signs.stops_run {
                self.is_stopped.store(true, Relaxed);
            }
            slot.get_or_init(|| attempt);
        }
    }
}
