//! Hands on a run's failures while it runs, in the order of its cells.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::outcome::{CaseResult, Finding};

pub type FailureListener<'a> = &'a (dyn Fn(&EarlyFailure) + Sync);

pub struct EarlyFailure {
    pub result: CaseResult,
    /// Those of its fixture.
    pub errors: Box<[Finding]>,
    pub is_one_of_several: bool,
    /// The verdict may change at the end of the run.
    pub awaits_second_try: bool,
}

pub struct InOrder<'a> {
    listener: FailureListener<'a>,
    queue: Mutex<CellQueue>,
}

#[derive(Default)]
struct CellQueue {
    next: usize,
    /// The cells after `next` that are done.
    done: BTreeMap<usize, Option<Box<EarlyFailure>>>,
}

impl<'a> InOrder<'a> {
    pub fn new(listener: FailureListener<'a>) -> Self {
        Self { listener, queue: Mutex::default() }
    }

    /// Call it once for each cell, counted from 0, with its failure if there is one to tell of.
    pub fn done(&self, cell: usize, failure: Option<Box<EarlyFailure>>) {
        let mut queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let CellQueue { next, done } = &mut *queue;
        done.insert(cell, failure);
        while let Some(failure) = done.remove(next) {
            *next += 1;
            if let Some(failure) = failure {
                (self.listener)(&failure);
            }
        }
    }
}
