//! Looks for an input on which a driver and the oracle disagree, and makes it as small as it can.

mod edit;
mod source;

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};
use compare::json::{self, Value};
use exec::interrupt;
use fastrand::Rng;
pub use source::InputSource;

use crate::driver::Driver;
use crate::engine::{Engine, OracleRuling, Tested, Worker};
use crate::outcome::{CaseResult, Verdict};
use crate::suite::fixture::LoadedCase;
use crate::suite::{Case, Document, Request};

/// How many mutants are offered to the oracle for one case.
const OFFERS: usize = 20;
/// Shrinking a hang costs a timeout a step, so it stops after this many.
const SLOW_STEPS: usize = 12;
/// A search may have no end, so the engine gets this many cases at a time.
const BATCH: usize = 4096;

pub struct Fuzz<'a> {
    pub engine: &'a Engine<'a>,
    pub driver: &'a dyn Driver,
    pub oracle: &'a dyn Driver,
    pub source: InputSource,
    pub seed: u64,
    pub cases: usize,
    pub deadline: Option<Instant>,
}

pub struct Disagreement {
    pub loaded: LoadedCase,
    pub result: CaseResult,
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

pub struct SearchOutcome {
    pub tried: usize,
    pub found: Option<Found>,
}

/// What came of one input.
enum Trial {
    /// The oracle did not accept it.
    Skipped,
    /// How the oracle broke down, and on what.
    Unjudged(String),
    Agreed,
    Disagreed(Box<Disagreement>),
}

/// Trials in order, up to the first disagreement.
#[derive(Default)]
struct Series {
    tried: usize,
    unjudged: usize,
    first_unjudged: Option<String>,
    first_disagreement: Option<(usize, Disagreement)>,
}

impl<'a> Fuzz<'a> {
    pub fn search(&self) -> Result<SearchOutcome> {
        self.engine.progress.begin("fuzzing", self.cases);
        let series = self.series(self.cases, |worker, index| self.try_new_input(worker, index))?;
        let Some((index, first)) = series.first_disagreement else {
            // A search with gaps cannot vouch for the driver.
            if let Some(first) = series.first_unjudged {
                let (agreed, unjudged) = (text::count(series.tried, "case"), series.unjudged);
                bail!("the driver agreed on {agreed}, but {unjudged} could not be judged: {first}");
            }
            return Ok(SearchOutcome { tried: series.tried, found: None });
        };
        if !first.is_the_drivers() {
            bail!("{}: {}", self.driver.name(), first.result.message);
        }
        let (smallest, is_minimal) = self.shrink(first)?;
        let repeats = self.repeats(&smallest)?;
        let found = Found { number: index + 1, smallest, is_minimal, repeats };
        Ok(SearchOutcome { tried: series.tried, found: Some(found) })
    }

    fn goes_on(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline) && !interrupt::happened()
    }

    /// The disagreement is the one with the lowest index, whatever the number of threads.
    fn series(
        &self,
        count: usize,
        trial: impl Fn(&mut Worker<'a>, usize) -> Trial + Sync,
    ) -> Result<Series> {
        let mut series = Series::default();
        for start in (0..count).step_by(BATCH).take_while(|_| self.goes_on()) {
            let cold_before = self.engine.warmths.count_cold();
            let trials = self.engine.run_row(BATCH.min(count - start), |worker, offset| {
                let trial = trial(worker, start + offset);
                if matches!(trial, Trial::Disagreed(_)) || !self.goes_on() {
                    worker.stop_run();
                }
                trial
            })?;
            // The engine runs again only its own batch's warm cases.
            if start > 0 && self.engine.warmths.count_cold() > cold_before && self.goes_on() {
                return self.series(count, trial);
            }
            for (index, trial) in (start..).zip(trials) {
                match trial {
                    None | Some(Trial::Skipped) => {}
                    Some(Trial::Unjudged(unjudged)) => {
                        series.unjudged += 1;
                        series.first_unjudged.get_or_insert(unjudged);
                    }
                    Some(Trial::Agreed) => series.tried += 1,
                    Some(Trial::Disagreed(disagreement)) => {
                        series.tried += 1;
                        series.first_disagreement = Some((index, *disagreement));
                        return Ok(series);
                    }
                }
            }
        }
        Ok(series)
    }

    /// Case number `index` depends on the seed alone, not on which thread makes it or when.
    fn try_new_input(&self, worker: &mut Worker<'a>, index: usize) -> Trial {
        let hash = blake3::hash(&[self.seed.to_le_bytes(), (index as u64).to_le_bytes()].concat());
        let first_bytes = hash.as_bytes().first_chunk().expect("a hash has 32 bytes");
        let mut rng = Rng::with_seed(u64::from_le_bytes(*first_bytes));
        for _ in 0..OFFERS {
            match self.try_input(worker, self.source.invent(index, &mut rng)) {
                Trial::Skipped => {}
                trial => return trial,
            }
        }
        Trial::Skipped
    }

    fn try_input(&self, worker: &mut Worker<'a>, requests: Vec<Value>) -> Trial {
        if !self.source.admits(&requests) {
            return Trial::Skipped;
        }
        let input = Document::of(requests);
        let mut case = Case::lone(Path::new("the input"));
        case.compare = self.engine.settings.comparison.compare.unwrap_or_default();
        let replies = match worker.ask(self.oracle, Request::new(&case, &input)) {
            OracleRuling::Replies(replies) => replies,
            OracleRuling::Silent(_) | OracleRuling::Refused(_) => return Trial::Skipped,
            OracleRuling::Failed(failure) => {
                let input = text::clip(json::lines(&input.values).trim(), 200);
                return Trial::Unjudged(format!("{} on {input}", failure.message));
            }
        };
        if !self.source.is_fully_answered(&input.values, &replies.values) {
            return Trial::Skipped;
        }
        let loaded = LoadedCase {
            case,
            input,
            expected: replies.tidied(),
            alternatives: Vec::new(),
            expects_oracles_replies: true,
        };
        let Tested { mut result, objections, .. } = worker.test(self.driver, &loaded);
        if let Some(objection) = objections.first() {
            // The oracle accepts the input, so this is the driver's failure.
            let message = format!("the driver refuses this input: {}", objection.message);
            result.fail(Verdict::Crash, message);
        }
        if result.passed() {
            return Trial::Agreed;
        }
        Trial::Disagreed(Disagreement { loaded, result }.into())
    }

    /// Also says whether it ran to its end.
    fn shrink(&self, mut best: Disagreement) -> Result<(Disagreement, bool)> {
        self.engine.progress.begin("shrinking", usize::MAX);
        let mut slow_steps = 0;
        while slow_steps < SLOW_STEPS {
            let reductions = self.source.reductions(&best.loaded.input.values);
            let series = self.series(reductions.count(), |worker, index| {
                self.try_input(worker, reductions.get(index))
            })?;
            let Some((_, smaller)) = series.first_disagreement else {
                return Ok((best, self.goes_on()));
            };
            if !smaller.is_the_drivers() {
                break;
            }
            slow_steps += usize::from(smaller.result.timed_out());
            best = smaller;
        }
        Ok((best, false))
    }

    fn repeats(&self, disagreement: &Disagreement) -> Result<bool> {
        // A timeout has had its second try already.
        if disagreement.result.timed_out() {
            return Ok(true);
        }
        let passes = |worker: &mut Worker<'a>, _| {
            worker.test(self.driver, &disagreement.loaded).result.passed()
        };
        Ok(self.engine.run_row(1, passes)? != [Some(true)])
    }
}

impl Disagreement {
    /// False if nothing was learnt about the driver.
    fn is_the_drivers(&self) -> bool {
        !matches!(self.result.verdict, Verdict::BadFixture | Verdict::SpawnError)
    }
}
