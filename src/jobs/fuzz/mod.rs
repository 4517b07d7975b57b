//! Looks for an input on which a driver and the oracle disagree, and makes it as small as it can.

mod edit;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use fastrand::Rng;

use super::parallel;
use crate::check::Judge;
use crate::driver::{Driver, Response};
use crate::engine::Progress;
use crate::games::Game;
use crate::interrupt;
use crate::json::{self, Value};
use crate::outcome::{CaseResult, Verdict};
use crate::process::{Ending, Execution};
use crate::suite::{
    Case,
    fixture::{Document, LoadedCase},
};

/// How many mutants are offered to the oracle for one case.
const OFFERS: usize = 20;
/// Shrinking a hang costs a timeout a step, so it stops after this many.
const SLOW_STEPS: usize = 12;

pub enum Source {
    Game(&'static dyn Game),
    Seeds {
        inputs: Vec<Vec<Value>>,
        /// Every seed gets a reply to each request, so silence on one means it is unspecified.
        one_reply_each: bool,
    },
}

pub struct Fuzz<'a> {
    pub driver: &'a dyn Driver,
    pub oracle: &'a dyn Driver,
    pub source: Source,
    pub judge: &'a Judge,
    pub seed: u64,
    pub cases: usize,
    pub time: Option<Duration>,
    pub progress: &'a dyn Progress,
}

pub struct Disagreement {
    pub input: Document,
    pub expected: Vec<Value>,
    pub result: CaseResult,
}

impl Disagreement {
    fn blames_checker(&self) -> bool {
        self.result.verdict == Verdict::BadFixture
    }
}

pub struct Found {
    /// Counts from 1.
    pub number: usize,
    pub smallest: Disagreement,
    /// Shrinking ran to its end.
    pub is_minimal: bool,
    /// It failed again when run alone.
    pub repeats: bool,
}

pub struct Outcome {
    pub tried: usize,
    pub found: Option<Found>,
}

fn replies(oracle: &dyn Driver, input: &Document) -> Option<Vec<Value>> {
    if input.values.is_empty() {
        return None;
    }
    match oracle.open().run(input) {
        Response::Replied { replies, .. } => Some(replies),
        Response::Ran(execution) if execution.ending == Ending::Exited(0) => {
            json::parse_bytes(&execution.stdout).ok()
        }
        _ => None,
    }
}

impl Source {
    /// Keeps the inputs that the oracle accepts. `None` if there is none.
    pub fn seeds(inputs: &[Document], oracle: &dyn Driver) -> Option<Self> {
        let counts = parallel::slots(inputs.len());
        parallel::fill(&counts, || false, |index| Some(replies(oracle, &inputs[index])?.len()));
        let accepted = || {
            inputs
                .iter()
                .zip(&counts)
                .filter_map(|(input, count)| Some((&input.values, *count.get()?)))
        };
        accepted().next()?;
        let one_reply_each = accepted().all(|(requests, count)| requests.len() == count);
        Some(Self::Seeds {
            inputs: accepted().map(|(requests, _)| requests.clone()).collect(),
            one_reply_each,
        })
    }
}

impl Fuzz<'_> {
    pub fn search(&self) -> Result<Outcome> {
        let deadline = self.time.map(|time| Instant::now() + time);
        let in_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        let tried = AtomicUsize::new(0);
        self.progress.begin("fuzzing", self.cases);
        let found = self.first_failure(self.cases, &in_time, |index| {
            self.progress.step(false);
            self.invent(index).inspect(|_| _ = tried.fetch_add(1, Relaxed))
        });
        if let Some((_, broken)) = found.as_ref().filter(|(_, first)| first.blames_checker()) {
            bail!("{}", broken.result.message);
        }
        let found = found.map(|(index, first)| {
            let (smallest, is_minimal) = self.shrink(first, &in_time);
            let repeats = smallest.result.timed_out()
                || self.compare((smallest.input.clone(), smallest.expected.clone())).is_some();
            Found {
                number: index + 1,
                smallest,
                is_minimal,
                repeats: repeats || interrupt::happened(),
            }
        });
        Ok(Outcome { tried: tried.into_inner(), found })
    }

    /// Case number `index` depends on the seed alone, not on which thread makes it or when.
    fn invent(&self, index: usize) -> Option<(Document, Vec<Value>)> {
        let hash = blake3::hash(&[self.seed.to_le_bytes(), (index as u64).to_le_bytes()].concat());
        let mut rng = Rng::with_seed(u64::from_le_bytes(*hash.as_bytes().first_chunk()?));
        let offer = |_| match &self.source {
            Source::Game(game) => self.accepted(generate(*game, &mut rng)),
            Source::Seeds { inputs, .. } => self.accepted(
                inputs.get(index).cloned().unwrap_or_else(|| edit::mutate(inputs, &mut rng)),
            ),
        };
        (0..OFFERS).find_map(offer)
    }

    /// The input and its right replies, if it is valid and fully specified.
    fn accepted(&self, requests: Vec<Value>) -> Option<(Document, Vec<Value>)> {
        let input = Document::of(requests);
        let one_reply_each = match self.source {
            Source::Game(game) => {
                crate::games::answer_all(game, &input.values).ok().map(|_| false)?
            }
            Source::Seeds { one_reply_each, .. } => one_reply_each,
        };
        let expected = replies(self.oracle, &input)
            .filter(|replies| !one_reply_each || replies.len() == input.values.len())?;
        Some((input, expected))
    }

    fn compare(&self, (input, expected): (Document, Vec<Value>)) -> Option<Disagreement> {
        let case = Case::lone("input".as_ref());
        let loaded = LoadedCase { case, input, expected: Document::of(expected) };
        let response = match self.driver.open().run(&loaded.input) {
            Response::Objected(objections) => Response::Ran(Execution {
                stdout: Vec::new(),
                stderr: objections[0].message.clone().into(),
                ending: Ending::Exited(1),
                seconds: 0.0,
            }),
            response => response,
        };
        let result = self.judge.verdict(self.driver.name(), &loaded, &response);
        let LoadedCase { input, expected, .. } = loaded;
        (!result.passed() && !interrupt::happened()).then_some(Disagreement {
            input,
            expected: expected.values,
            result,
        })
    }

    /// The failing candidate with the lowest index. A timeout counts once it has recurred alone.
    fn first_failure(
        &self,
        count: usize,
        in_time: &(impl Fn() -> bool + Sync),
        candidate: impl Fn(usize) -> Option<(Document, Vec<Value>)> + Sync,
    ) -> Option<(usize, Disagreement)> {
        let mut start = 0;
        loop {
            let (index, failure) =
                parallel::first(start..count, in_time, |index| self.compare(candidate(index)?))?;
            let confirmed = if failure.result.timed_out() {
                self.compare((failure.input, failure.expected))
            } else {
                Some(failure)
            };
            match confirmed {
                Some(failure) => return Some((index, failure)),
                None => start = index + 1,
            }
        }
    }

    fn shrink(
        &self,
        mut best: Disagreement,
        in_time: &(impl Fn() -> bool + Sync),
    ) -> (Disagreement, bool) {
        self.progress.begin("shrinking", usize::MAX);
        let mut slow_steps = 0;
        while slow_steps < SLOW_STEPS {
            let attempt = |requests| {
                self.progress.step(false);
                self.accepted(requests)
            };
            let smaller = match self.source {
                Source::Game(game) => {
                    let candidates = simplify(game, &best.input.values);
                    self.first_failure(candidates.len(), in_time, |index| {
                        attempt(candidates[index].clone())
                    })
                }
                Source::Seeds { .. } => {
                    let cuts = edit::Cuts::of(&best.input.values);
                    self.first_failure(cuts.cuts.len(), in_time, |index| attempt(cuts.apply(index)))
                }
            };
            let Some((_, smaller)) = smaller else {
                return (best, in_time() && !interrupt::happened());
            };
            if smaller.blames_checker() {
                break;
            }
            slow_steps += usize::from(smaller.result.timed_out());
            best = smaller;
        }
        (best, false)
    }
}

fn generate(game: &dyn Game, rng: &mut Rng) -> Vec<Value> {
    let count = if game.takes_streams() { rng.u8(1..=8) } else { 1 };
    let mut requests: Vec<Value> = Vec::new();
    for _ in 0..count {
        // A request that comes twice shows state that leaks from one to the next.
        let again = requests.last().filter(|_| rng.u8(..10) == 0).cloned();
        requests.push(again.unwrap_or_else(|| game.generate(rng)));
    }
    requests
}

/// Fewer requests first, then simpler ones.
fn simplify(game: &dyn Game, requests: &[Value]) -> Vec<Vec<Value>> {
    let replaced =
        |index: usize, with: &[Value]| [&requests[..index], with, &requests[index + 1..]].concat();
    let several = 0..if requests.len() > 1 { requests.len() } else { 0 };
    let alone = several.clone().map(|index| vec![requests[index].clone()]);
    let simpler = (0..requests.len()).flat_map(|index| {
        game.simplify(&requests[index]).into_iter().map(move |simpler| replaced(index, &[simpler]))
    });
    alone.chain(several.map(|index| replaced(index, &[]))).chain(simpler).collect()
}
