//! Prints a run's failures as they come, so that a job that is killed still leaves a log.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::console::{Bar, Stream};
use crate::report::page::{Page, Tone};
use crate::report::terminal::FailurePrinter;
use crate::run::EarlyFailure;

/// Further second tries are not announced.
const MOST_NOTES: usize = 25;

pub struct LiveFailures<'a> {
    stream: Stream,
    bar: &'a Bar,
    printer: Mutex<FailurePrinter>,
    notes: AtomicUsize,
}

impl<'a> LiveFailures<'a> {
    pub fn new(stream: Stream, bar: &'a Bar, printer: FailurePrinter) -> Self {
        Self { stream, bar, printer: Mutex::new(printer), notes: AtomicUsize::new(0) }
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

    pub fn show(&self, failure: &EarlyFailure) {
        let EarlyFailure { result, errors, .. } = failure;
        if !failure.awaits_second_try {
            let mut printer = self.printer.lock().unwrap_or_else(PoisonError::into_inner);
            let label = failure.is_one_of_several.then_some(&*result.driver);
            let errors = Vec::from_iter(errors);
            self.print(self.stream, &Page::of(|page| printer.add(page, label, result, &errors)));
        } else if self.notes.fetch_add(1, Relaxed) < MOST_NOTES {
            let note =
                format!("note: {}: {}; a second try comes at the end", result.case, result.message);
            self.print(Stream::Err, &Page::of(|page| page.line(Tone::Dim, note)));
        }
    }
}
