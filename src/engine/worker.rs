//! The steps of one case on one thread: load it, examine it, test a driver on it.

use exec::interrupt;

use super::examine::{Examined, Opinion};
use super::oracle::OracleRuling;
use super::scheduler::{Attempt, Signs};
use super::sessions::Sessions;
use super::{Cell, Engine, trust};
use crate::check::{EXCERPT, Judged};
use crate::driver::{Driver, Isolation, Response};
use crate::outcome::{CaseResult, Finding, FindingKind, Quotation, Verdict};
use crate::panics;
use crate::suite::fixture::{self, Fixture, LoadedCase};
use crate::suite::{Case, Document, Expect, Extras, Request};

pub struct Worker<'a> {
    engine: &'a Engine<'a>,
    sessions: Sessions<'a>,
    /// The one under way.
    cell: Cell,
    is_second_try: bool,
    /// Of the attempt under way.
    signs: Signs,
}

/// What came of one driver on one case.
pub struct Tested {
    pub result: CaseResult,
    /// Why a built-in driver would not take the input.
    pub objections: Vec<Finding>,
    /// Those of a pass, and a program's that were a mismatch. The result holds at most an excerpt.
    pub replies: Option<Document>,
    /// What a referee said to a driver that failed.
    pub replay: Option<Vec<u8>>,
}

/// What was made of one response.
struct Reading<T> {
    value: T,
    /// What a warning calls it.
    label: String,
    has_failed: bool,
    /// It is a failure that was not expected.
    is_surprise: bool,
    deserves_second_try: bool,
}

impl From<CaseResult> for Tested {
    fn from(result: CaseResult) -> Self {
        Self { result, objections: Vec::new(), replies: None, replay: None }
    }
}

impl<'a> Worker<'a> {
    pub(super) fn new(engine: &'a Engine) -> Self {
        let sessions = Sessions::new(engine);
        Self {
            engine,
            sessions,
            cell: Cell { row: 0, column: 0 },
            is_second_try: false,
            signs: Signs::default(),
        }
    }

    pub(super) fn for_second_tries(engine: &'a Engine) -> Self {
        Self { is_second_try: true, ..Self::new(engine) }
    }

    pub(super) fn attempt<T>(
        &mut self,
        cell: Cell,
        work: impl FnOnce(&mut Self, Cell) -> T,
    ) -> Attempt<T> {
        self.cell = cell;
        let value = work(self, cell);
        Attempt { value, signs: std::mem::take(&mut self.signs) }
    }

    /// No further cell is started, unless a second try of this one goes otherwise.
    pub fn stop_run(&mut self) {
        self.signs.stops_run = true;
    }

    pub fn is_second_try(&self) -> bool {
        self.is_second_try
    }

    /// Of the attempt under way.
    pub fn deserves_second_try(&self) -> bool {
        self.signs.deserves_second_try
    }

    /// Runs a request, and has `read` say what came of it. A failure in a fork, and what a process
    /// that had taken other cases leaves in doubt, is run again in a new process, and that counts.
    fn consult<T>(
        &mut self,
        driver: &'a dyn Driver,
        request: Request,
        read: impl Fn(Response) -> Reading<T>,
    ) -> T {
        let mut run = |isolation| {
            let (response, sharing) = self.sessions.run(driver, request, isolation, self.cell);
            (response.is_warm(), read(response), sharing)
        };
        let (is_warm, mut reading, sharing) =
            run(if self.is_second_try { Isolation::Alone } else { Isolation::Shared });
        if is_warm && reading.has_failed {
            (_, reading, _) = run(Isolation::Fresh);
        } else if is_warm {
            self.signs.warmths.extend(driver.warmth().cloned());
        } else if sharing.needs_fresh_try(reading.is_surprise) && !interrupt::happened() {
            let (_, fresh, _) = run(Isolation::Fresh);
            if fresh.label != reading.label && !interrupt::happened() {
                self.engine.leaks.note(
                    driver.name(),
                    &request.case.id,
                    &reading.label,
                    &fresh.label,
                );
            }
            reading = fresh;
        }
        self.signs.deserves_second_try |= reading.deserves_second_try;
        reading.value
    }

    pub fn load(&self, case: &Case) -> Fixture {
        let read = panics::catch(|| Fixture::read(case, self.engine.settings.suite.max_fixture));
        read.unwrap_or_else(|bug| unjudged(case, bug))
    }

    pub fn ask(&mut self, oracle: &'a dyn Driver, request: Request) -> OracleRuling {
        let engine = self.engine;
        self.consult(oracle, request, |response| Reading {
            deserves_second_try: response.deserves_second_try(),
            value: engine.ruling(response, request),
            label: String::new(),
            has_failed: false,
            is_surprise: false,
        })
    }

    /// Finds all that is wrong with a fixture.
    pub fn examine(
        &mut self,
        case: &Case,
        fixture: Fixture,
        oracle: Option<&'a dyn Driver>,
    ) -> Examined {
        let examined = self.guarded(|worker| worker.examine_unguarded(case, fixture, oracle));
        examined.unwrap_or_else(|bug| Examined::unasked(unjudged(case, bug)))
    }

    pub fn test(&mut self, driver: &'a dyn Driver, loaded: &LoadedCase) -> Tested {
        self.test_expecting(driver, loaded, |_| false)
    }

    /// A failure that `is_known` needs no try in a new process.
    pub fn test_expecting(
        &mut self,
        driver: &'a dyn Driver,
        loaded: &LoadedCase,
        is_known: impl Fn(&CaseResult) -> bool,
    ) -> Tested {
        self.guarded(|worker| worker.test_unguarded(driver, loaded, is_known)).unwrap_or_else(
            |bug| {
                let mut result =
                    CaseResult::new(&loaded.case.id, driver.name(), Verdict::BadFixture);
                result.message = bug.into();
                result.into()
            },
        )
    }

    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, String> {
        let outcome = panics::catch(|| work(self));
        if outcome.is_err() {
            self.signs.failed = true;
            self.sessions.abandon();
        }
        outcome
    }

    fn examine_unguarded(
        &mut self,
        case: &Case,
        fixture: Fixture,
        oracle: Option<&'a dyn Driver>,
    ) -> Examined {
        let mut examined = Examined::unasked(fixture);
        let Some(input) = &examined.fixture.input else { return examined };
        if input.lacks_request() {
            examined.fixture.findings.push(case.own(fixture::no_request()));
            return examined;
        }
        if let Some(validator) = &self.engine.validator
            && case.expect != Expect::Rejection
        {
            if let Some(warmth) = validator.warmth().filter(|warmth| !warmth.is_cold()) {
                self.engine.warmths.note(warmth);
                self.signs.warmths.push(warmth.clone());
            }
            if let Some(flaw) = validator.flaw(case, input, examined.fixture.output.as_ref()) {
                self.signs.deserves_second_try |= flaw.blames_oracle();
                examined.fixture.findings.push(flaw);
                return examined;
            }
        }
        if let Some(oracle) = oracle.filter(|_| case.effects().is_some()) {
            let flaw = self.try_oracle(oracle, case, examined.fixture.clone());
            examined.fixture.findings.extend(flaw);
            return examined;
        }
        let engine = self.engine;
        let request = Request::new(case, input);
        let opinion_on = |ruling| Opinion::of(ruling, case, &examined.fixture, engine.judge(case));
        let read = |response: Response| {
            let deserves_second_try = response.deserves_second_try();
            let opinion = opinion_on(Some(engine.ruling(response, request)));
            Reading {
                label: opinion
                    .findings
                    .first()
                    .map_or("valid".into(), |first| first.kind.to_string()),
                has_failed: !opinion.findings.is_empty(),
                is_surprise: !opinion.findings.is_empty(),
                deserves_second_try,
                value: opinion,
            }
        };
        let opinion = match oracle {
            Some(oracle) => self.consult(oracle, request, read),
            None => opinion_on(None),
        };
        self.signs.deserves_second_try |= opinion.checker_failed;
        examined.fixture.findings.extend(opinion.findings);
        examined.answer = opinion.answer;
        examined
    }

    /// A case that expects more than replies is right if the oracle passes it as a driver would.
    fn try_oracle(
        &mut self,
        oracle: &'a dyn Driver,
        case: &Case,
        fixture: Fixture,
    ) -> Option<Finding> {
        let loaded = Examined::unasked(fixture).into_valid(case).ok()?;
        let result = self.test_unguarded(oracle, &loaded, |_| false).result;
        let (kind, sentence, help) = match result.verdict {
            Verdict::Pass => return None,
            Verdict::Mismatch | Verdict::BadOutput | Verdict::Crash
                if result.detail().signal.is_none() =>
            {
                (
                    FindingKind::WrongOutput,
                    "the oracle does not pass this case",
                    "correct what it expects",
                )
            }
            _ => (
                FindingKind::OracleFailed,
                "the oracle failed",
                "this says nothing about the fixture",
            ),
        };
        let for_staff = result.message.replace('\n', "; ").into();
        let quotation = Quotation { sentence: sentence.into(), open: String::new(), for_staff };
        let stderr = String::from(result.stderr).into();
        Some(case.own(Finding { stderr, ..Finding::quoting(kind, &quotation, help) }))
    }

    fn test_unguarded(
        &mut self,
        driver: &'a dyn Driver,
        loaded: &LoadedCase,
        is_known: impl Fn(&CaseResult) -> bool,
    ) -> Tested {
        let judge = self.engine.judge(&loaded.case);
        let request = loaded.request();
        let settings = driver.settings().unwrap_or(&self.engine.settings.execution);
        let (response, judged) = self.consult(driver, request, |response| {
            let judged = judge.verdict(driver.name(), &settings.limits(), loaded, &response);
            let result = &judged.result;
            let has_failed = !result.passed();
            Reading {
                label: result.verdict.to_string(),
                has_failed,
                is_surprise: has_failed && !is_known(result),
                deserves_second_try: has_failed
                    && (response.deserves_second_try() || result.detail().checker_failed),
                value: (response, judged),
            }
        });
        if !interrupt::happened() && trust::is_the_drivers_own(&response, loaded, &judged) {
            self.sessions.remember(driver, request, &response);
        }
        let Judged { mut result, replies } = judged;
        if result.passed() {
            let replies = match response {
                Response::Replied { replies, .. } => Some(replies),
                _ => replies,
            };
            return Tested { replies, ..result.into() };
        }
        self.signs.failed = true;
        if let Response::Objected(objections) = response {
            let objections = objections.into_iter().map(|found| loaded.case.own(found)).collect();
            return Tested { objections, ..result.into() };
        }
        if loaded.case.input_file().is_none() {
            result.detail_mut().input = text::excerpt(loaded.input.bytes(), EXCERPT);
        }
        result.detail_mut().given = loaded.case.extras().map(Extras::given).unwrap_or_default();
        result.detail_mut().unconfirmed = result.timed_out() && !self.is_second_try;
        result.detail_mut().rerun = self.engine.rerun.line(driver, settings, loaded, &result);
        let replay = match response {
            Response::Refereed(refereed) => refereed.dialogue.replay,
            _ => None,
        };
        Tested { replies, replay, ..result.into() }
    }
}

fn unjudged(case: &Case, bug: String) -> Fixture {
    let finding =
        Finding::new(FindingKind::OracleFailed, bug, "this says nothing about the fixture");
    Fixture { findings: vec![case.own(finding)], ..Fixture::default() }
}
