//! Where the inputs to try come from, and how a failing one is made smaller.

use anyhow::{Result, bail, ensure};
use compare::json::Value;
use fastrand::Rng;
use games::Game;

use super::edit::{self, Cuts};
use crate::driver::Driver;
use crate::engine::{Engine, OracleRuling};
use crate::suite::fixture::Fixture;
use crate::suite::{Case, Request};

pub enum InputSource {
    Game(&'static dyn Game),
    Seeds {
        inputs: Vec<Vec<Value>>,
        /// Every seed gets a reply to each request, so silence on one means it is unspecified.
        one_reply_each: bool,
    },
}

/// Smaller versions of one input, boldest first.
pub enum Reductions {
    Listed(Vec<Vec<Value>>),
    Cuts(Cuts),
}

impl InputSource {
    /// The inputs of these cases that the oracle accepts.
    pub fn seeds(engine: &Engine, oracle: &dyn Driver, cases: &[Case]) -> Result<Self> {
        engine.progress.begin("verifying", cases.len());
        let rulings = engine.run_row(cases.len(), |worker, index| {
            let input = Fixture::read_input(&cases[index], engine.settings.suite.max_fixture)?;
            let input = input.as_json().ok()?.into_owned();
            if input.values.is_empty() {
                return None;
            }
            let ruling = worker.ask(oracle, Request::new(&cases[index], &input));
            Some((&cases[index], input.values, ruling))
        })?;
        let mut answered = Vec::new();
        for (case, requests, ruling) in rulings.into_iter().flatten().flatten() {
            match ruling {
                OracleRuling::Replies(replies) => answered.push((requests, replies.values.len())),
                OracleRuling::Silent(_) | OracleRuling::Refused(_) => {}
                OracleRuling::Failed(failure) => bail!("{}: {}", case.id, failure.message),
            }
        }
        ensure!(
            !answered.is_empty(),
            "{} accepts none of the inputs to start from; `testfest verify` says why",
            oracle.name()
        );
        Ok(Self::Seeds {
            one_reply_each: answered.iter().all(|(requests, replies)| requests.len() == *replies),
            inputs: answered.into_iter().map(|(requests, _)| requests).collect(),
        })
    }

    /// An input for case number `index`. The seeds themselves come first.
    pub fn invent(&self, index: usize, rng: &mut Rng) -> Vec<Value> {
        match self {
            Self::Game(game) => generate(*game, rng),
            Self::Seeds { inputs, .. } if index < inputs.len() => inputs[index].clone(),
            Self::Seeds { inputs, .. } => edit::mutate(inputs, rng),
        }
    }

    /// Whether an input is worth putting to the oracle.
    pub fn admits(&self, requests: &[Value]) -> bool {
        match self {
            _ if requests.is_empty() => false,
            Self::Game(game) => games::answer_all(*game, requests).is_ok(),
            Self::Seeds { .. } => true,
        }
    }

    /// Whether the oracle's replies leave no request unspecified, as far as can be told.
    pub fn is_fully_answered(&self, requests: &[Value], replies: &[Value]) -> bool {
        match self {
            Self::Seeds { one_reply_each: true, .. } => requests.len() == replies.len(),
            _ => true,
        }
    }

    pub fn reductions(&self, requests: &[Value]) -> Reductions {
        match self {
            Self::Game(game) => Reductions::Listed(simplify(*game, requests)),
            Self::Seeds { .. } => Reductions::Cuts(Cuts::of(requests)),
        }
    }
}

impl Reductions {
    pub fn count(&self) -> usize {
        match self {
            Self::Listed(inputs) => inputs.len(),
            Self::Cuts(cuts) => cuts.cuts.len(),
        }
    }

    pub fn get(&self, index: usize) -> Vec<Value> {
        match self {
            Self::Listed(inputs) => inputs[index].clone(),
            Self::Cuts(cuts) => cuts.apply(index),
        }
    }
}

fn generate(game: &dyn Game, rng: &mut Rng) -> Vec<Value> {
    let count = if game.takes_streams() { rng.u8(1..=8) } else { 1 };
    let mut requests: Vec<Value> = Vec::new();
    for _ in 0..count {
        // A request that comes twice shows state that leaks from one to the next.
        let request = match requests.last() {
            Some(last) if rng.u8(..10) == 0 => last.clone(),
            _ => game.generate(rng),
        };
        requests.push(request);
    }
    requests
}

/// Fewer requests first, then simpler ones.
fn simplify(game: &dyn Game, requests: &[Value]) -> Vec<Vec<Value>> {
    let replaced =
        |index: usize, with: &[Value]| [&requests[..index], with, &requests[index + 1..]].concat();
    let mut simpler = Vec::new();
    if requests.len() > 1 {
        simpler.extend(requests.iter().map(|alone| vec![alone.clone()]));
        simpler.extend((0..requests.len()).map(|index| replaced(index, &[])));
    }
    for (index, request) in requests.iter().enumerate() {
        simpler
            .extend(game.simplify(request).into_iter().map(|plainer| replaced(index, &[plainer])));
    }
    simpler
}
