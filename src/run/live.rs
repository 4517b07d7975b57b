//! Hands on a run's failures while it runs, in the order of its cells.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::outcome::{CaseResult, Finding};

pub trait FailureListener: Sync {
    /// `errors` are those of its fixture.
    fn failed(&self, result: &CaseResult, errors: &[Finding]);

    /// The verdict may change at the end of the run.
    fn awaits_second_try(&self, result: &CaseResult);
}

pub struct EarlyFailure {
    pub result: CaseResult,
    pub errors: Box<[Finding]>,
    pub awaits_second_try: bool,
}

pub struct InOrder<'a> {
    listener: &'a dyn FailureListener,
    queue: Mutex<CellQueue>,
}

#[derive(Default)]
struct CellQueue {
    next: usize,
    /// The cells after `next` that are done.
    done: BTreeMap<usize, Option<Box<EarlyFailure>>>,
}

impl<'a> InOrder<'a> {
    pub fn new(listener: &'a dyn FailureListener) -> Self {
        Self { listener, queue: Mutex::default() }
    }

    /// Call it once for each cell, counted from 0, with its failure if there is one to tell of.
    pub fn done(&self, cell: usize, failure: Option<Box<EarlyFailure>>) {
        let mut queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let CellQueue { next, done } = &mut *queue;
        done.insert(cell, failure);
        while let Some(failure) = done.remove(next) {
            *next += 1;
            match failure {
                Some(failure) if failure.awaits_second_try => {
                    self.listener.awaits_second_try(&failure.result)
                }
                Some(failure) => self.listener.failed(&failure.result, &failure.errors),
                None => {}
            }
        }
    }
}
