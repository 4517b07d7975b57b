//! Gives the teams what they need to repeat their failures.

use std::collections::HashMap;
use std::sync::Arc;

use super::disputes::Vote;
use crate::class::build::Build;
use crate::driver::Driver;
use crate::engine::{Engine, TeamRerun};
use crate::outcome::CaseInfo;
use crate::suite::fixture::LoadedCase;

pub struct Handouts<'a> {
    engine: &'a Engine<'a>,
    /// All that are not hidden, by their ids.
    cases: HashMap<Arc<str>, &'a mut CaseInfo>,
}

impl<'a> Handouts<'a> {
    pub fn new(engine: &'a Engine, cases: &'a mut [CaseInfo]) -> Self {
        let visible = cases.iter_mut().filter(|case| !case.hidden);
        Self { engine, cases: visible.map(|case| (case.id.clone(), case)).collect() }
    }

    /// Each failure gets its command, and its case the files.
    pub fn add<'r>(
        &mut self,
        build: &Build,
        votes: impl Iterator<Item = (&'r mut Vote, &'r LoadedCase)>,
    ) {
        let own = build.own_invocation();
        for (Vote { result, replay, .. }, loaded) in votes.filter(|(vote, _)| !vote.result.passed())
        {
            let Some(case) = self.cases.get_mut(&result.case) else { continue };
            let rerun = TeamRerun {
                label: &case.label(),
                loaded,
                comparison: &self.engine.judge(&loaded.case).settings,
                execution: build.settings().unwrap_or(&self.engine.settings.execution),
            };
            if case.handouts.is_empty() {
                case.handouts = rerun.handouts();
            }
            if rerun.execution.referee.is_some() {
                // What was said over a socket is not known.
                let Some(said) = replay.take().filter(|_| !rerun.execution.has_loopback()) else {
                    continue;
                };
                result.detail_mut().replay = Some(rerun.replay(&said).into());
            }
            if let Some(own) = &own {
                result.detail_mut().team_rerun = rerun.line(own, result);
            }
        }
    }
}
