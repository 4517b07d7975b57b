//! One thread's session with a team's driver. It calls a rehearsal if the driver seems to compile.

use std::sync::OnceLock;
use std::time::Instant;

use super::lane::SharedLane;
use super::lanes::Lanes;
use super::rehearsal::{Rehearsal, WORTHWHILE};
use super::workspace::Recipe;
use crate::driver::{self, Isolation, Protocol, Response, Session, Sharing, WarmStarts};
use crate::suite::Request;

/// What all sessions of one build share.
pub struct Runnable<'a> {
    pub lanes: Lanes<'a>,
    rehearsal: &'a Rehearsal<'a>,
    protocol: Protocol,
    /// For a compiled driver, against which its slow starts are no longer held.
    later_protocol: OnceLock<Protocol>,
}

impl<'a> Runnable<'a> {
    pub fn new(lanes: Lanes<'a>, rehearsal: &'a Rehearsal<'a>) -> Self {
        let protocol = lanes.workspace.recipe.protocol();
        Self { lanes, rehearsal, protocol, later_protocol: OnceLock::new() }
    }

    fn recipe(&self) -> &Recipe<'a> {
        &self.lanes.workspace.recipe
    }

    pub fn open(&self) -> Result<Box<dyn Session + '_>, String> {
        let lane = SharedLane::take(&self.lanes)?;
        let inner = self.open_in(&lane);
        Ok(Box::new(TeamSession { runnable: self, inner, lane, had_more_to_say: false }))
    }

    fn open_in<'s>(&'s self, lane: &SharedLane<'s>) -> Box<dyn Session + 's> {
        let Recipe { settings, warmth, .. } = self.recipe();
        let mut place = lane.with_quota(settings.quota);
        place.warm_starts = warmth.clone().map(|warmth| WarmStarts::new(warmth, settings.limits()));
        let protocol = self.later_protocol.get().unwrap_or(&self.protocol);
        driver::open(protocol, Box::new(place), settings)
    }
}

struct TeamSession<'a> {
    runnable: &'a Runnable<'a>,
    inner: Box<dyn Session + 'a>,
    lane: SharedLane<'a>,
    /// Of a serving process that was ended for the rehearsal.
    had_more_to_say: bool,
}

impl Session for TeamSession<'_> {
    fn run(&mut self, request: Request, isolation: Isolation) -> Response {
        let shared_memory = self.lane.get().shares_memory();
        let started = Instant::now();
        let response = self.inner.run(request, isolation);
        let time = started.elapsed();
        if shared_memory != self.lane.get().shares_memory() {
            return self.run(request, isolation);
        }
        if self.lane.get().number > 0 {
            return response;
        }
        let runnable = self.runnable;
        let is_slow = time >= WORTHWHILE;
        let is_large = response.ending().is_some_and(|ending| ending.excess().is_some());
        let may_compile = (is_slow && response.deserves_second_try())
            || ((is_slow || is_large) && self.lane.get().may_have_changed());
        if may_compile && runnable.lanes.begin_rehearsal() {
            self.had_more_to_say = self.inner.close();
            if runnable.rehearsal.hold(&self.lane, runnable.recipe()) {
                runnable.later_protocol.get_or_init(|| runnable.recipe().protocol());
                self.inner = runnable.open_in(&self.lane);
                return self.run(request, isolation);
            }
        }
        runnable.lanes.note_answer(time.as_secs_f64(), &self.lane.get().image());
        response
    }

    fn sharing(&self) -> Option<Sharing> {
        self.inner.sharing()
    }

    fn close(&mut self) -> bool {
        self.inner.close() || std::mem::take(&mut self.had_more_to_say)
    }
}
