//! Lets several threads run one team's driver, and never two in one folder at once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Instant;

use exec::Program;

use super::workspace::Workspace;
use crate::driver::Place;

/// What an execution is taken to cost before one has been timed: an interpreter's start.
const LIKELY_SECONDS: f64 = 0.05;

pub struct Lanes<'a> {
    pub workspace: Workspace<'a>,
    state: Mutex<LaneState>,
    /// Read by lane 0's own session while it runs. Written by whoever else needs that lane at rest,
    /// so that a copy never catches an execution half done.
    first_lane: RwLock<()>,
}

struct LaneState {
    /// The lanes that no session holds.
    free: BTreeSet<usize>,
    count: usize,
    can_copy: bool,
    copy_seconds: f64,
    execution_seconds: f64,
}

impl<'a> Lanes<'a> {
    pub fn new(workspace: Workspace<'a>, words: &[String], copy_seconds: f64) -> Self {
        let state = LaneState {
            free: BTreeSet::from([0]),
            count: 1,
            can_copy: !names_own_path(&workspace, words),
            copy_seconds,
            execution_seconds: LIKELY_SECONDS,
        };
        Self { workspace, state: Mutex::new(state), first_lane: RwLock::new(()) }
    }

    fn state(&self) -> MutexGuard<'_, LaneState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_copy_worthwhile(&self, cases_left: usize) -> bool {
        let state = self.state();
        state.can_copy && cases_left as f64 * state.execution_seconds > 2.0 * state.copy_seconds
    }

    pub fn take(&self) -> Lane<'_> {
        let free = self.state().free.pop_first();
        let own = free.or_else(|| self.copy_first_lane());
        Lane { lanes: self, own, entered: Instant::now(), running: None, borrowed: None }
    }

    fn copy_first_lane(&self) -> Option<usize> {
        let _at_rest = self.first_lane.write();
        let lane = {
            let mut state = self.state();
            // One may have come free during the wait.
            if !state.free.is_empty() || !state.can_copy {
                return state.free.pop_first();
            }
            state.count += 1;
            state.count - 1
        };
        let started = Instant::now();
        let is_whole = self.workspace.add_lane(lane);
        let mut state = self.state();
        state.copy_seconds = started.elapsed().as_secs_f64();
        state.can_copy = is_whole;
        is_whole.then_some(lane)
    }
}

/// A script into which the build wrote its folder's path may go back there from any copy.
fn names_own_path(workspace: &Workspace, words: &[String]) -> bool {
    words.iter().map(|word| workspace.folder(0).join(word)).any(|path| {
        let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() < 1 << 16);
        is_small
            && std::fs::read_to_string(path)
                .is_ok_and(|text| text.contains(&*workspace.root.to_string_lossy()))
    })
}

pub struct Lane<'a> {
    lanes: &'a Lanes<'a>,
    /// `None` if no copy could be made, so that it takes turns in lane 0.
    own: Option<usize>,
    entered: Instant,
    running: Option<RwLockReadGuard<'a, ()>>,
    borrowed: Option<RwLockWriteGuard<'a, ()>>,
}

impl Place for Lane<'_> {
    fn program(&self, words: &[String]) -> Result<Program, String> {
        self.lanes.workspace.driver(words, self.own.unwrap_or(0))
    }

    fn path_to(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn temporary(&self) -> Option<PathBuf> {
        Some(self.lanes.workspace.temporary(self.own.unwrap_or(0)))
    }

    fn enter(&mut self) {
        let first_lane = &self.lanes.first_lane;
        match self.own {
            Some(0) => {
                self.running = Some(first_lane.read().unwrap_or_else(PoisonError::into_inner))
            }
            Some(_) => {}
            None => {
                self.borrowed = Some(first_lane.write().unwrap_or_else(PoisonError::into_inner))
            }
        }
        self.entered = Instant::now();
    }

    fn leave(&mut self, stderr: &mut Vec<u8>) {
        (self.running, self.borrowed) = (None, None);
        self.lanes.state().execution_seconds = self.entered.elapsed().as_secs_f64();
        let lane = self.own.unwrap_or(0);
        *stderr = self.lanes.workspace.without_scratch_path(lane, std::mem::take(stderr));
    }
}

impl Drop for Lane<'_> {
    fn drop(&mut self) {
        self.lanes.state().free.extend(self.own);
    }
}
