//! The steps of one case on one thread: load it, examine it, test a driver on it.

use exec::interrupt;

use super::examine::{self, Examined};
use super::oracle::OracleRuling;
use super::scheduler::{Attempt, Signs};
use super::sessions::Sessions;
use super::{Cell, Engine, second_try, trust};
use crate::check::{EXCERPT, Judged};
use crate::driver::{Driver, Isolation, Request, Response, Sharing};
use crate::outcome::{CaseResult, Finding, FindingKind, Verdict};
use crate::panics;
use crate::suite::fixture::{self, Fixture, LoadedCase};
use crate::suite::{Case, Document, Expect};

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
        let sessions = Sessions::new(&engine.suspects);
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

    fn run(&mut self, driver: &'a dyn Driver, mut request: Request) -> (Response, Sharing) {
        if self.is_second_try {
            request.isolation = Isolation::Alone;
        }
        self.sessions.run(driver, request, self.cell)
    }

    pub fn load(&self, case: &Case) -> Fixture {
        let read = panics::catch(|| Fixture::read(case, self.engine.settings.suite.max_fixture));
        read.unwrap_or_else(|bug| unjudged(case, bug))
    }

    pub fn ask(&mut self, oracle: &'a dyn Driver, request: Request) -> OracleRuling {
        self.ask_once(oracle, request).0
    }

    /// Also says whether the ruling came from a process that had taken other cases.
    fn ask_once(&mut self, oracle: &'a dyn Driver, request: Request) -> (OracleRuling, bool) {
        let (mut response, mut sharing) = self.run(oracle, request);
        if sharing.was_shared && sharing.broke_off {
            (response, sharing) =
                self.run(oracle, Request { isolation: Isolation::Fresh, ..request });
        }
        self.engine.oracle_watch.note(&response);
        if second_try::may_be_load(&response) {
            self.signs.deserves_second_try = true;
        }
        (
            OracleRuling::of(response, request, &self.engine.settings.execution.limits()),
            sharing.was_shared,
        )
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
            && let Some(flaw) = validator.flaw(case, input, examined.fixture.output.as_ref())
        {
            self.signs.deserves_second_try |= flaw.blames_oracle();
            examined.fixture.findings.push(flaw);
            return examined;
        }
        let own_findings = examined.fixture.findings.len();
        let was_shared = self.hold_against(oracle, case, &mut examined, Isolation::Shared);
        if let Some(oracle) = oracle
            && was_shared
            && examined.fixture.findings.len() > own_findings
        {
            let first = examined.fixture.findings.split_off(own_findings).remove(0).kind;
            examined.answer = None;
            self.hold_against(Some(oracle), case, &mut examined, Isolation::Fresh);
            if examined.fixture.findings.len() == own_findings {
                self.engine.leaks.note(oracle.name(), &case.id, first, "valid");
            }
        }
        examined
    }

    /// Adds what the oracle and the checker find. Says whether the oracle's process was shared.
    fn hold_against(
        &mut self,
        oracle: Option<&'a dyn Driver>,
        case: &Case,
        examined: &mut Examined,
        isolation: Isolation,
    ) -> bool {
        let mut was_shared = false;
        if let (Some(oracle), Some(input)) = (oracle, &examined.fixture.input) {
            let ruling;
            (ruling, was_shared) =
                self.ask_once(oracle, Request { isolation, ..Request::new(case, input) });
            examined.take_ruling(case, ruling);
        }

        let Examined { fixture, answer } = &*examined;
        let judge = self.engine.judge(case);
        let right = match (answer, &fixture.output) {
            (Some(replies), _) => replies,
            // With no oracle, a checker can still tell whether the output is a right answer.
            (None, Some(output)) if judge.can_fail_alone() && fixture.findings.is_empty() => output,
            _ => return was_shared,
        };
        let flaw = examine::check_output(judge, case, fixture, right);
        if flaw.as_ref().is_some_and(Finding::blames_oracle) {
            self.signs.deserves_second_try = true;
        }
        examined.fixture.findings.extend(flaw);
        was_shared
    }

    fn test_unguarded(
        &mut self,
        driver: &'a dyn Driver,
        loaded: &LoadedCase,
        is_known: impl Fn(&CaseResult) -> bool,
    ) -> Tested {
        let judge = self.engine.judge(&loaded.case);
        let request = Request {
            expected: Some(&loaded.expected),
            ..Request::new(&loaded.case, &loaded.input)
        };
        let (mut response, sharing) = self.run(driver, request);
        let mut judged = judge.verdict(driver.name(), loaded, &response);
        let first = judged.result.verdict;
        let is_in_doubt = sharing.was_shared
            && first != Verdict::Pass
            && (sharing.broke_off || !is_known(&judged.result));
        if is_in_doubt && !interrupt::happened() {
            (response, _) = self.run(driver, Request { isolation: Isolation::Fresh, ..request });
            judged = judge.verdict(driver.name(), loaded, &response);
            if judged.result.verdict != first && !interrupt::happened() {
                self.engine.leaks.note(
                    driver.name(),
                    &loaded.case.id,
                    first,
                    judged.result.verdict,
                );
            }
        }
        if !interrupt::happened() && trust::is_the_drivers_own(&response, loaded, &judged) {
            self.sessions.remember(driver, request, &response);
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
