//! The steps of one case on one thread: load it, examine it, test a driver on it.

use super::examine::{self, Examined};
use super::oracle::OracleRuling;
use super::scheduler::{Attempt, Signs};
use super::{Engine, second_try, trust};
use crate::check::{EXCERPT, Judged};
use crate::driver::{Driver, Request, Response, Session};
use crate::outcome::{CaseResult, Finding, FindingKind, Verdict};
use crate::suite::fixture::{self, Fixture, LoadedCase};
use crate::suite::{Case, Document};
use crate::{interrupt, panics, text};

pub struct Worker<'a> {
    engine: &'a Engine<'a>,
    /// One for each driver or oracle that this worker has run.
    sessions: Vec<(&'a dyn Driver, Box<dyn Session + 'a>)>,
    is_second_try: bool,
    /// Of the attempt under way.
    signs: Signs,
}

/// What came of one driver on one case.
pub struct Tested {
    pub result: CaseResult,
    /// Why a built-in driver would not take the input.
    pub objections: Vec<Finding>,
    /// A program's replies, if they were a mismatch. The result holds only an excerpt.
    pub wrong_replies: Option<Document>,
}

impl From<CaseResult> for Tested {
    fn from(result: CaseResult) -> Self {
        Self { result, objections: Vec::new(), wrong_replies: None }
    }
}

impl<'a> Worker<'a> {
    pub(super) fn new(engine: &'a Engine) -> Self {
        Self { engine, sessions: Vec::new(), is_second_try: false, signs: Signs::default() }
    }

    pub(super) fn for_second_tries(engine: &'a Engine) -> Self {
        Self { is_second_try: true, ..Self::new(engine) }
    }

    pub(super) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Attempt<T> {
        let value = work(self);
        Attempt { value, signs: std::mem::take(&mut self.signs) }
    }

    /// No further cell is started, unless a second try of this one goes otherwise.
    pub fn stop_run(&mut self) {
        self.signs.stops_run = true;
    }

    fn session(&mut self, driver: &'a dyn Driver) -> &mut dyn Session {
        let known = self.sessions.iter().position(|(other, _)| std::ptr::addr_eq(*other, driver));
        let index = known.unwrap_or_else(|| {
            self.sessions.push((driver, driver.open()));
            self.sessions.len() - 1
        });
        &mut *self.sessions[index].1
    }

    pub fn load(&self, case: &Case) -> Fixture {
        let read = panics::catch(|| Fixture::read(case, self.engine.settings.suite.max_fixture));
        read.unwrap_or_else(|bug| unjudged(case, bug))
    }

    pub fn ask(&mut self, oracle: &'a dyn Driver, request: Request) -> OracleRuling {
        let response = self.session(oracle).run(request);
        self.engine.oracle_watch.note(&response);
        if second_try::may_be_load(&response) {
            self.signs.deserves_second_try = true;
        }
        OracleRuling::of(response, request, &self.engine.settings.execution.limits())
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
        self.guarded(|worker| worker.test_unguarded(driver, loaded)).unwrap_or_else(|bug| {
            let mut result = CaseResult::new(&loaded.case.id, driver.name(), Verdict::BadFixture);
            result.message = bug.into();
            result.into()
        })
    }

    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, String> {
        let outcome = panics::catch(|| work(self));
        if outcome.is_err() {
            self.signs.failed = true;
            // A session may have been left halfway through a case.
            self.sessions.clear();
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
        if let Some(oracle) = oracle {
            let ruling = self.ask(oracle, Request { case, input });
            examined.take_ruling(case, ruling);
        }

        let Examined { fixture, answer } = &examined;
        let judge = self.engine.judge(case);
        let right = match (answer, &fixture.output) {
            (Some(replies), _) => replies,
            // With no oracle, a checker can still tell whether the output is a right answer.
            (None, Some(output)) if judge.can_fail_alone() && fixture.findings.is_empty() => output,
            _ => return examined,
        };
        let flaw = examine::check_output(judge, case, fixture, right);
        if flaw.as_ref().is_some_and(Finding::blames_oracle) {
            self.signs.deserves_second_try = true;
        }
        examined.fixture.findings.extend(flaw);
        examined
    }

    fn test_unguarded(&mut self, driver: &'a dyn Driver, loaded: &LoadedCase) -> Tested {
        let response =
            self.session(driver).run(Request { case: &loaded.case, input: &loaded.input });
        let judged = self.engine.judge(&loaded.case).verdict(driver.name(), loaded, &response);
        if !interrupt::happened() && trust::is_the_drivers_own(&response, loaded, &judged) {
            self.session(driver).remember(&loaded.input, &response);
        }
        let Judged { mut result, wrong_replies } = judged;
        if result.passed() {
            return result.into();
        }
        self.signs.failed = true;
        if let Response::Objected(objections) = response {
            let objections = objections.into_iter().map(|found| loaded.case.own(found)).collect();
            return Tested { objections, ..result.into() };
        }
        if second_try::may_be_load(&response) || result.detail().checker_failed {
            self.signs.deserves_second_try = true;
        }
        if loaded.case.row().is_some() {
            result.detail_mut().input = text::excerpt(loaded.input.bytes(), EXCERPT);
        }
        result.detail_mut().unconfirmed = result.timed_out() && !self.is_second_try;
        result.detail_mut().rerun = self.engine.rerun.line(driver, loaded, result.verdict);
        Tested { wrong_replies, ..result.into() }
    }
}

fn unjudged(case: &Case, bug: String) -> Fixture {
    let finding =
        Finding::new(FindingKind::OracleFailed, bug, "this says nothing about the fixture");
    Fixture { findings: vec![case.own(finding)], ..Fixture::default() }
}
