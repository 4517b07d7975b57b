//! Lets several threads run one team's driver, and never two in one folder at once.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Instant;

use exec::{Execution, Program};

use super::workspace::Workspace;
use crate::driver::serving::{ServingSession, StartWatch};
use crate::driver::{self, Request, Response, Session, Sharing};

/// What an execution is taken to cost before one has been timed: an interpreter's start.
const LIKELY_SECONDS: f64 = 0.05;

pub struct Lanes<'a> {
    pub workspace: Workspace<'a>,
    state: Mutex<LaneState>,
    /// Read by lane 0's own session while it runs. Written by whoever else needs that lane at rest,
    /// so that a copy never catches an execution half done.
    first_lane: RwLock<()>,
    starts: StartWatch,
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
        Self {
            workspace,
            state: Mutex::new(state),
            first_lane: RwLock::new(()),
            starts: StartWatch::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, LaneState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_copy_worthwhile(&self, cases_left: usize) -> bool {
        let state = self.state();
        state.can_copy && cases_left as f64 * state.execution_seconds > 2.0 * state.copy_seconds
    }

    pub fn open(&self, words: &[String]) -> LaneSession<'_> {
        let free = self.state().free.pop_first();
        let own_lane = free.or_else(|| self.copy_first_lane());
        let program = self.workspace.driver(words, own_lane.unwrap_or(0));
        let submission = &self.workspace.submission;
        let mut serving = None;
        if let Ok(program) = &program
            && submission.serves()
        {
            serving = Some(ServingSession::new(program.clone(), submission.settings, &self.starts));
        }
        LaneSession { lanes: self, serving, own_lane, program }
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

pub struct LaneSession<'a> {
    lanes: &'a Lanes<'a>,
    serving: Option<ServingSession<'a>>,
    /// `None` if no copy could be made, so that it takes turns in lane 0.
    own_lane: Option<usize>,
    program: Result<Program, String>,
}

impl Session for LaneSession<'_> {
    fn run(&mut self, request: Request) -> Response {
        let Lanes { workspace, first_lane, .. } = self.lanes;
        let program = match &self.program {
            Ok(program) => program,
            Err(reason) => return Response::Ran(Execution::not_started(reason.clone())),
        };
        let lane = self.own_lane.unwrap_or(0);
        let temporary = workspace.temporary(lane);
        let submission = &workspace.submission;
        let mut respond = || match (&submission.scratch.referee, &mut self.serving) {
            (Some(referee), _) => Response::Refereed(Box::new(referee.hold(
                program,
                request,
                Some(&submission.scratch.root),
            ))),
            (None, Some(serving)) => serving.run(request),
            (None, None) => Response::Ran(driver::execute(
                program,
                request,
                submission.settings,
                Some(&temporary),
            )),
        };
        let mut response = match self.own_lane {
            Some(0) => {
                let _running = first_lane.read();
                respond()
            }
            Some(_) => respond(),
            None => {
                let _borrowed = first_lane.write();
                respond()
            }
        };
        let (seconds, stderr) = match &mut response {
            Response::Ran(execution) => (execution.seconds, &mut execution.stderr),
            Response::Refereed(refereed) => {
                (refereed.dialogue.seconds, &mut refereed.dialogue.driver_stderr)
            }
            Response::Replied { .. } | Response::Objected(_) => return response,
        };
        self.lanes.state().execution_seconds = seconds;
        *stderr = workspace.without_scratch_path(lane, std::mem::take(stderr));
        response
    }

    fn sharing(&self) -> Option<Sharing> {
        self.serving.as_ref()?.sharing()
    }

    fn close(&mut self) -> bool {
        self.serving.as_mut().is_some_and(Session::close)
    }
}

impl Drop for LaneSession<'_> {
    fn drop(&mut self) {
        // The lane is free only once its process has gone.
        self.serving = None;
        self.lanes.state().free.extend(self.own_lane);
    }
}
