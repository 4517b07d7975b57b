//! Whether one program's warm starts are believed, and what they save.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use exec::{Ending, Execution};

use crate::suite::{Document, Form};

/// This many cases run both ways before any warm result counts, and then one in so many.
const FIRST_SAMPLES: usize = 4;
const SAMPLE_EVERY: usize = 50;
/// A fork would save nothing of a shorter execution.
const QUICK_SECONDS: f64 = 0.004;
/// Of a case's time. A failure runs twice, so a smaller saving is a loss.
const LEAST_SAVING: f64 = 0.1;
/// Without this margin, cases that grow ever longer would each run twice.
const LONGER_UNTRIED: f64 = 1.2;

/// All threads that run the program share it.
pub struct Warmth {
    pub name: Arc<str>,
    tally: Mutex<Tally>,
    cold_because: OnceLock<String>,
}

#[derive(Default)]
struct Tally {
    /// A cold execution has ended by itself, and was slow enough.
    is_promising: bool,
    samples: usize,
    saves_enough: bool,
    /// Over all samples.
    saved: StartUp,
    warm_turns: usize,
    longest_cold_success: f64,
}

/// What a cold execution takes more than a warm one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StartUp {
    pub seconds: f64,
    pub cpu_seconds: f64,
}

#[derive(Debug, PartialEq)]
pub enum Turn {
    Cold,
    Both(StartUp),
    Warm(StartUp),
}

impl Warmth {
    pub fn new(name: &Arc<str>) -> Arc<Self> {
        Arc::new(Self {
            name: name.clone(),
            tally: Mutex::default(),
            cold_because: OnceLock::new(),
        })
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For good. No warm result of the program counts from then on, not even an earlier one.
    pub fn go_cold(&self, reason: impl Into<String>) {
        self.cold_because.get_or_init(|| reason.into());
    }

    pub fn why_cold(&self) -> Option<&str> {
        self.cold_because.get().map(String::as_str)
    }

    pub fn is_cold(&self) -> bool {
        self.why_cold().is_some()
    }

    /// How the next case is to run.
    pub(super) fn turn(&self) -> Turn {
        let mut tally = self.tally();
        if self.is_cold() || !tally.is_promising {
            return Turn::Cold;
        }
        let mean = |total: f64| (total / tally.samples.max(1) as f64).max(0.0);
        let start_up = StartUp {
            seconds: mean(tally.saved.seconds),
            cpu_seconds: mean(tally.saved.cpu_seconds),
        };
        if tally.samples < FIRST_SAMPLES {
            return Turn::Both(StartUp::default());
        }
        tally.warm_turns += 1;
        if tally.warm_turns.is_multiple_of(SAMPLE_EVERY) {
            Turn::Both(start_up)
        } else {
            Turn::Warm(start_up)
        }
    }

    /// A script may have a time limit of its own, which a fork reaches later than a new process. No
    /// such limit is below the time of a cold success.
    pub(super) fn is_in_proven_time(&self, seconds: f64) -> bool {
        seconds <= self.tally().longest_cold_success * LONGER_UNTRIED
    }

    pub(super) fn note_cold_success(&self, seconds: f64) {
        let longest = &mut self.tally().longest_cold_success;
        *longest = longest.max(seconds);
    }

    pub(super) fn note_cold(&self, cold: &Execution) {
        let mut tally = self.tally();
        if tally.is_promising || !matches!(cold.ending, Ending::Exited(_)) {
            return;
        }
        if cold.seconds < QUICK_SECONDS {
            self.go_cold("it starts quickly enough");
        } else {
            tally.is_promising = true;
        }
    }

    pub(super) fn note_sample(&self, warm: &Execution, cold: &Execution) {
        if !matches!((&warm.ending, &cold.ending), (Ending::Exited(_), Ending::Exited(_))) {
            return;
        }
        let cpu = |execution: &Execution| execution.usage.unwrap_or_default().cpu_seconds;
        let mut tally = self.tally();
        tally.samples += 1;
        tally.saved.seconds += cold.seconds - warm.seconds;
        tally.saved.cpu_seconds += cpu(cold) - cpu(warm);
        tally.saves_enough |= cold.seconds - warm.seconds > cold.seconds * LEAST_SAVING;
        if tally.samples == FIRST_SAMPLES && !tally.saves_enough {
            self.go_cold("little of its time goes by before it reads");
        }
    }

    /// Of one case, run both ways. Replies in JSON are held against each other as values, since some
    /// languages order keys by a seed.
    pub fn compare(&self, warm: &Execution, cold: &Execution, form: Form) {
        let value = |execution: &Execution| {
            Document::parse(&execution.stdout, form).ok().map(|replies| replies.digest())
        };
        let has_same_replies = || {
            warm.stdout == cold.stdout
                || (form == Form::Json && value(warm).is_some_and(|own| Some(own) == value(cold)))
        };
        let is_same = match (&warm.ending, &cold.ending) {
            (Ending::Interrupted, _) | (_, Ending::Interrupted) => true,
            (Ending::Exited(_), _) if warm.stderr.is_empty() != cold.stderr.is_empty() => false,
            (Ending::Exited(_), _) => warm.ending == cold.ending && has_same_replies(),
            // It was stopped at no certain place in its output.
            _ => warm.ending == cold.ending,
        };
        if !is_same {
            self.go_cold("a case went otherwise in a fork than in a new process");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ran(stdout: &str, ending: Ending, seconds: f64) -> Execution {
        Execution { seconds, ..Execution::unmeasured(stdout.into(), Vec::new(), ending) }
    }

    fn took(seconds: f64) -> Execution {
        ran("1", Ending::Exited(0), seconds)
    }

    fn sampled(warm: f64, cold: f64) -> Arc<Warmth> {
        let warmth = Warmth::new(&"x".into());
        assert_eq!(warmth.turn(), Turn::Cold);
        warmth.note_cold(&took(cold));
        for _ in 0..4 {
            assert_eq!(warmth.turn(), Turn::Both(StartUp::default()));
            warmth.note_sample(&took(warm), &took(cold));
        }
        warmth
    }

    #[test]
    fn after_four_samples_one_case_in_fifty_runs_both_ways_and_all_pay_for_the_start_up() {
        let warmth = sampled(0.25, 1.0);
        let start_up = StartUp { seconds: 0.75, cpu_seconds: 0.0 };
        for number in 1..=150 {
            let wanted = if number % 50 == 0 { Turn::Both(start_up) } else { Turn::Warm(start_up) };
            assert_eq!(warmth.turn(), wanted);
        }
    }

    #[test]
    fn a_program_that_would_gain_nothing_stays_cold() {
        assert_eq!(sampled(0.95, 1.0).turn(), Turn::Cold);
        let quick = Warmth::new(&"x".into());
        quick.note_cold(&took(0.001));
        assert_eq!(quick.why_cold(), Some("it starts quickly enough"));
        let hanging = Warmth::new(&"x".into());
        hanging.note_cold(&ran("", Ending::TimedOut, 10.0));
        assert_eq!((hanging.turn(), hanging.is_cold()), (Turn::Cold, false));
    }

    #[test]
    fn any_difference_that_a_verdict_could_see_ends_it() {
        let noisy = Execution { stderr: b"log".into(), ..took(1.0) };
        let others = [ran("2", Ending::Exited(0), 1.0), ran("1", Ending::Exited(1), 1.0), noisy];
        for cold in others.into_iter().chain([ran("1", Ending::TimedOut, 1.0)]) {
            let warmth = sampled(0.25, 1.0);
            warmth.compare(&took(0.1), &ran(" 1\n", Ending::Exited(0), 1.0), Form::Json);
            assert!(!warmth.is_cold());
            warmth.compare(&took(0.1), &cold, Form::Json);
            assert_eq!(warmth.turn(), Turn::Cold);
        }
    }
}
