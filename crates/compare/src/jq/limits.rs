//! Stops a filter that runs too long, grows too large or goes too deep.
//!
//! A filter is stopped by unwinding, which its own `try` cannot catch. The meter belongs to the
//! thread, because jaq passes no context to the operators of a value.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};
use std::{hint, io, thread};

use memory_stats::memory_stats;

use crate::cancel;

/// Twice what a file may hold, so that a filter has room to wrap what it reads.
pub const MAX_NESTING: usize = 256;
const MEMORY: usize = 512 << 20;
/// A tree of small values is this much larger than its text, at worst.
const MEMORY_PER_INPUT_BYTE: usize = 64;
/// A small share of the 2 MiB that the caller's thread has at least.
const BORROWED_STACK: usize = 256 << 10;
const OWN_STACK: usize = 64 << 20;
/// Few, because a filter can double its memory in three steps.
const STEPS_PER_CHECK: u32 = 4;
const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Clone, Copy)]
pub enum Stop {
    Time,
    Memory,
    Stack,
    Nesting,
    Interrupt,
}

#[derive(Clone, Copy)]
pub struct FilterLimits {
    start: Instant,
    time: Duration,
    memory: usize,
}

struct Meter {
    limits: FilterLimits,
    stack: usize,
    stack_start: usize,
    steps: u32,
    next_memory_check: Duration,
    /// Not measured until the first check, which most runs never reach.
    memory_at_start: Option<usize>,
}

thread_local! {
    static METER: RefCell<Option<Meter>> = const { RefCell::new(None) };
}

impl FilterLimits {
    pub fn new(time: Duration, input_bytes: usize) -> Self {
        let for_input = input_bytes.saturating_mul(MEMORY_PER_INPUT_BYTE);
        Self { start: Instant::now(), time, memory: MEMORY.saturating_add(for_input) }
    }

    /// Costs no thread, unless `work` recurses deeply: then it starts again on a large stack.
    pub fn enforce<T: Send>(self, work: impl Fn() -> T + Sync) -> Result<T, String> {
        match self.meter(BORROWED_STACK, &work)? {
            Err(Stop::Stack) => self.enforce_on_own_thread(&work),
            outcome => outcome.map_err(|stop| self.describe(stop)),
        }
    }

    pub fn enforce_on_own_thread<T: Send>(
        self,
        work: impl FnOnce() -> T + Send,
    ) -> Result<T, String> {
        let outcome = on_large_stack(|| self.meter(OWN_STACK, work))
            .map_err(|error| format!("cannot start a thread for the filter: {error}"))?;
        outcome?.map_err(|stop| self.describe(stop))
    }

    /// The outer error is a real panic.
    fn meter<T>(self, stack: usize, work: impl FnOnce() -> T) -> Result<Result<T, Stop>, String> {
        METER.set(Some(Meter {
            limits: self,
            stack,
            stack_start: stack_position(),
            steps: 0,
            next_memory_check: MEMORY_CHECK_INTERVAL,
            memory_at_start: None,
        }));
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        METER.set(None);
        match outcome.map_err(|payload| payload.downcast::<Stop>()) {
            Ok(result) => Ok(Ok(result)),
            Err(Ok(stop)) => Ok(Err(*stop)),
            Err(Err(_)) => Err("jaq itself failed on this filter, which is a bug to report".into()),
        }
    }

    fn describe(self, stop: Stop) -> String {
        let limit = match stop {
            Stop::Interrupt => return "the filter was interrupted".into(),
            Stop::Time => format!("time limit of {} s", self.time.as_secs_f64()),
            Stop::Memory => format!("memory limit of {} MiB", self.memory >> 20),
            Stop::Stack => format!("recursion limit of {} of stack", text::size(OWN_STACK as u64)),
            Stop::Nesting => format!("nesting limit of {MAX_NESTING} levels"),
        };
        format!("the filter was stopped at its {limit}")
    }
}

impl Meter {
    fn check(&mut self) -> Result<(), Stop> {
        if stack_position().abs_diff(self.stack_start) > self.stack {
            return Err(Stop::Stack);
        }
        let elapsed = self.limits.start.elapsed();
        if elapsed >= self.limits.time {
            return Err(Stop::Time);
        }
        if elapsed < self.next_memory_check {
            return Ok(());
        }
        self.next_memory_check = elapsed + MEMORY_CHECK_INTERVAL;
        if cancel::is_requested() {
            return Err(Stop::Interrupt);
        }
        // Of the whole process: to count one thread's share would slow every allocation.
        if let Some(now) = memory_stats().map(|stats| stats.physical_mem)
            && now.saturating_sub(*self.memory_at_start.get_or_insert(now)) > self.limits.memory
        {
            return Err(Stop::Memory);
        }
        Ok(())
    }
}

/// Counts a small piece of work, and does not return if a limit has been passed.
pub fn step() {
    METER.with_borrow_mut(|meter| {
        let Some(meter) = meter else { return };
        meter.steps = meter.steps.wrapping_add(1);
        if meter.steps.is_multiple_of(STEPS_PER_CHECK)
            && let Err(reason) = meter.check()
        {
            stop(reason);
        }
    });
}

/// For a single step that could take all memory before the next check.
pub fn before_allocating(bytes: usize) {
    if METER.with_borrow(|meter| meter.as_ref().is_some_and(|meter| bytes > meter.limits.memory)) {
        stop(Stop::Memory);
    }
}

pub fn stop(reason: Stop) -> ! {
    // Unlike `panic!`, this prints nothing.
    panic::resume_unwind(Box::new(reason))
}

pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    thread::scope(|scope| {
        // The second half is for dropping whatever the first half built.
        let thread = thread::Builder::new().stack_size(2 * OWN_STACK).spawn_scoped(scope, work)?;
        Ok(thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
    })
}

fn stack_position() -> usize {
    let marker = 0_u8;
    hint::black_box(&raw const marker).addr()
}
