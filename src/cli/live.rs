//! Prints a run's failures as they come, so that a job that is killed still leaves a log.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::console::{Bar, Stream};
use crate::outcome::{CaseResult, Finding};
use crate::report::page::{Page, Tone};
use crate::report::terminal::FailurePrinter;
use crate::run::FailureListener;

/// Further second tries are not announced.
const MOST_NOTES: usize = 25;

pub struct LiveFailures<'a> {
    stream: Stream,
    bar: &'a Bar,
    /// The others wait for the end of the run.
    is_urgent: &'a (dyn Fn(&CaseResult) -> bool + Sync),
    printer: Mutex<FailurePrinter>,
    notes: AtomicUsize,
}

impl<'a> LiveFailures<'a> {
    pub fn new(
        stream: Stream,
        bar: &'a Bar,
        printer: FailurePrinter,
        is_urgent: &'a (dyn Fn(&CaseResult) -> bool + Sync),
    ) -> Self {
        Self { stream, bar, is_urgent, printer: Mutex::new(printer), notes: AtomicUsize::new(0) }
    }

    pub fn into_printer(self) -> FailurePrinter {
        self.printer.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// An error will come again when the report is printed, and is reported then.
    fn print(&self, stream: Stream, page: &Page) {
        if !page.spans().is_empty() {
            let _ = self.bar.hide_during(|| stream.show(page));
        }
    }
}

impl FailureListener for LiveFailures<'_> {
    fn failed(&self, result: &CaseResult, errors: &[Finding]) {
        if (self.is_urgent)(result) {
            let mut printer = self.printer.lock().unwrap_or_else(PoisonError::into_inner);
            let errors: Vec<&Finding> = errors.iter().collect();
            self.print(self.stream, &Page::of(|page| printer.add(page, result, &errors)));
        }
    }

    fn awaits_second_try(&self, CaseResult { case, message, .. }: &CaseResult) {
        if self.notes.fetch_add(1, Relaxed) < MOST_NOTES {
            let note = format!("note: {case}: {message}; a second try comes at the end");
            self.print(Stream::Err, &Page::of(|page| page.line(Tone::Dim, note)));
        }
    }
}
