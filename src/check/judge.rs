//! Gives the verdicts for one way of comparing.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use compare::json::{self, SyntaxError};
use exec::{Ending, Execution, Limits};
use games::GAMES;

use super::checker::Checker;
use super::dialogue::DialogueJudge;
use super::{Comparison, Decision, Explanation, effects};
use crate::driver::Response;
use crate::driver::serving::protocol;
use crate::outcome::{CaseResult, Verdict};
use crate::settings::{Compare, ComparisonSettings, ExecutionSettings};
use crate::suite::fixture::LoadedCase;
use crate::suite::{Document, Expect, Form};

/// How much of a failed driver's stdout, and of its stderr, a report keeps: enough for a
/// trace of about a hundred frames.
pub const EXCERPT: usize = 8192;

/// Of several right answers, how many a wrong one is held against for its diff.
const MOST_EXPLAINED: usize = 20;

const ACCEPTED: &str = "the driver accepted an input that it must reject";

pub struct Judge {
    comparison: Box<dyn Comparison>,
    /// It decides in place of the comparison, which then only explains.
    checker: Option<Checker>,
    form: Form,
    is_subset: bool,
    pub settings: ComparisonSettings,
    referee_time: Duration,
    lacks_network: bool,
    stops_driver: bool,
}

pub struct Judged {
    pub result: CaseResult,
    /// A program's replies, if they were well formed. The result holds at most an excerpt.
    pub replies: Option<Document>,
}

impl Judge {
    pub fn new(
        compare: Compare,
        settings: &ComparisonSettings,
        execution: &ExecutionSettings,
    ) -> Result<Self> {
        let checker = settings.checker.as_ref().map(|command| Checker::new(command, execution));
        Ok(Self {
            comparison: super::comparison(compare, settings)?,
            checker: checker.transpose()?,
            form: compare.into(),
            is_subset: compare == Compare::Subset,
            settings: settings.clone(),
            lacks_network: execution.sandbox.is_some() && !execution.has_loopback(),
            stops_driver: execution.referee.as_ref().is_some_and(|referee| referee.stop_driver),
            referee_time: execution
                .referee
                .as_ref()
                .map_or(Duration::ZERO, |referee| referee.timeout),
        })
    }

    pub fn has_checker(&self) -> bool {
        self.checker.is_some()
    }

    /// Whether an output can be at fault with no other to hold it against.
    pub fn can_fail_alone(&self) -> bool {
        self.has_checker() || self.settings.normalize.is_some()
    }

    /// Whether replies with different digests may be equal.
    pub fn is_loose(&self) -> bool {
        self.settings.rules.is_loose() || self.is_subset
    }

    /// Whether a case's output says which parts of the oracle's replies count.
    pub fn takes_partial_answers(&self) -> bool {
        self.is_subset && !self.has_checker()
    }

    /// For two replies, of which neither is the expected one.
    pub fn are_alike(&self, one: &Document, other: &Document) -> bool {
        self.are_equal(one, other) && (!self.is_subset || self.are_equal(other, one))
    }

    /// By the comparison alone.
    pub fn are_equal(&self, expected: &Document, actual: &Document) -> bool {
        expected.form == self.form
            && actual.form == self.form
            && matches!(self.comparison.decide(expected, actual), Decision::Right)
    }

    pub fn decide(&self, input: &Document, expected: &Document, actual: &Document) -> Decision {
        match &self.checker {
            Some(checker) => checker.decide(input, expected, actual),
            None => self.comparison.decide(expected, actual),
        }
    }

    pub fn explain(&self, input: &Document, expected: &Document, actual: &Document) -> Explanation {
        let game = games::shape_of(&input.values).map(|index| GAMES[index]);
        self.comparison.explain(game, expected, actual)
    }

    /// `limits` are those that the driver had.
    pub fn verdict(
        &self,
        driver: &Arc<str>,
        limits: &Limits,
        loaded: &LoadedCase,
        response: &Response,
    ) -> Judged {
        let mut result = CaseResult::new(&loaded.case.id, driver, Verdict::Pass);
        result.warm = response.is_warm();
        let mut read = None;
        let must_reject = loaded.case.expect == Expect::Rejection;
        match response {
            Response::Refereed(refereed) => {
                let referee_limits = Limits { timeout: self.referee_time, ..*limits };
                DialogueJudge {
                    settings: &self.settings,
                    limits: *limits,
                    referee_limits,
                    lacks_network: self.lacks_network,
                    stops_driver: self.stops_driver,
                }
                .judge(&mut result, refereed);
            }
            Response::Ran(execution) if must_reject => {
                result.note_cost(execution.seconds, execution.usage);
                self.judge_rejection(&mut result, &execution.ending, limits);
                if let Some(wanted) = loaded.case.effects().filter(|_| result.passed()) {
                    effects::judge(&mut result, wanted, execution, None);
                }
                self.add_evidence(&mut result, loaded, execution);
            }
            Response::Replied { .. } if must_reject => result.fail(Verdict::Mismatch, ACCEPTED),
            Response::Objected(_) if must_reject => {}
            Response::Ran(execution) => {
                result.note_cost(execution.seconds, execution.usage);
                let replies = self.judge_execution(&mut result, loaded, execution, limits);
                if matches!(result.verdict, Verdict::Pass | Verdict::Mismatch) {
                    read = replies;
                }
                if self.is_rejection(&execution.ending) {
                    result.detail_mut().ended_as_rejection = true;
                }
                self.add_evidence(&mut result, loaded, execution);
            }
            Response::Replied { replies, seconds } => {
                result.note_cost(*seconds, None);
                self.judge_replies(&mut result, loaded, replies);
                if !result.passed() {
                    result.stdout = match replies.form {
                        Form::Json => {
                            text::excerpt(json::lines(&replies.values).as_bytes(), EXCERPT)
                        }
                        Form::Text | Form::Bytes => text::excerpt(replies.bytes(), EXCERPT),
                    }
                    .into();
                }
            }
            Response::Objected(objections) => {
                result.fail(Verdict::BadFixture, loaded.case.own(objections[0].clone()).summary());
            }
        }
        Judged { result, replies: read }
    }

    fn is_rejection(&self, ending: &Ending) -> bool {
        *ending == Ending::Exited(self.settings.reject_code.unwrap_or(1).into())
            || *ending == Ending::Rejected
    }

    fn judge_rejection(&self, result: &mut CaseResult, ending: &Ending, limits: &Limits) {
        let code = self.settings.reject_code.unwrap_or(1);
        if self.is_rejection(ending) {
            return;
        }
        if *ending == Ending::Exited(0) {
            result.fail(Verdict::Mismatch, ACCEPTED);
        } else {
            let verdict = self.failure_by_ending(ending).unwrap_or(Verdict::Crash);
            result.fail(verdict, format!("the driver {}", ending.describe(limits)));
        }
        if matches!(ending, Ending::Exited(_)) {
            result.detail_mut().help = format!(
                "reject it by exiting with {code}, or under serve: by answering with \"rejected\"; --reject-code names another code"
            );
        }
    }

    /// Gives the replies, if it came to reading them.
    fn judge_execution(
        &self,
        result: &mut CaseResult,
        loaded: &LoadedCase,
        execution: &Execution,
        limits: &Limits,
    ) -> Option<Document> {
        let code = match execution.ending {
            Ending::Exited(code) => Some(code),
            Ending::Rejected => Some(self.settings.reject_code.unwrap_or(1).into()),
            _ => None,
        };
        if let Some((wanted, code)) = loaded.case.effects().zip(code) {
            let replies = self.judge_output(result, loaded, execution);
            let usual = (!self.settings.ignore_exit_code).then_some(0);
            let codes = wanted.exit.or(usual).map(|wanted| [wanted.into(), code]);
            effects::judge(result, wanted, execution, codes);
            return replies;
        }
        if let Some(verdict) = self.failure_by_ending(&execution.ending) {
            result.fail(verdict, format!("the driver {}", execution.ending.describe(limits)));
            return None;
        }
        self.judge_output(result, loaded, execution)
    }

    fn judge_output(
        &self,
        result: &mut CaseResult,
        loaded: &LoadedCase,
        execution: &Execution,
    ) -> Option<Document> {
        if loaded.case.expect == Expect::Effects {
            return None;
        }
        let replies = match Document::parse(&execution.stdout, self.form) {
            Ok(replies) => replies,
            Err(error) => {
                fail_as_not_json(result, *error);
                return None;
            }
        };
        self.judge_replies(result, loaded, &replies);
        if result.passed()
            && self.settings.strict_stderr
            && !loaded.case.expects_stderr()
            && !execution.stderr.is_empty()
        {
            let message = "the replies are right, but the driver wrote to stderr, which --strict-stderr forbids";
            result.fail(Verdict::BadOutput, message);
        }
        Some(replies)
    }

    fn add_evidence(&self, result: &mut CaseResult, loaded: &LoadedCase, execution: &Execution) {
        if result.passed() {
            return;
        }
        result.stdout = text::excerpt(&execution.stdout, EXCERPT).into();
        result.stderr = text::stderr_excerpt(&execution.stderr, EXCERPT).into();
        let advice = self.advice(result.verdict, loaded, execution);
        result.detail_mut().help.push_str(advice);
        result.note_ending(&execution.ending);
    }

    /// `None` if the program ended well enough for its replies to decide.
    fn failure_by_ending(&self, ending: &Ending) -> Option<Verdict> {
        match ending {
            Ending::Exited(code) if *code == 0 || self.settings.ignore_exit_code => None,
            Ending::Exited(_) | Ending::Signalled(_) | Ending::Interrupted => Some(Verdict::Crash),
            Ending::Rejected if self.settings.ignore_exit_code => None,
            Ending::Rejected | Ending::Erred | Ending::Unanswered(_) | Ending::Exceeded(_) => {
                Some(Verdict::Crash)
            }
            Ending::StrayLine(_) => Some(Verdict::BadOutput),
            Ending::NotStarted(_) => Some(Verdict::SpawnError),
            Ending::TimedOut => Some(Verdict::Timeout),
            Ending::Flooded => Some(Verdict::OutputLimit),
        }
    }

    fn advice(&self, verdict: Verdict, loaded: &LoadedCase, execution: &Execution) -> &'static str {
        let expected = &loaded.expected;
        let replies_are_right = || {
            execution.stdout.len() < 1 << 20
                && loaded.case.effects().is_none()
                && !expected.is_empty()
                && Document::parse(&execution.stdout, self.form)
                    .is_ok_and(|replies| self.are_equal(expected, &replies))
        };
        match (verdict, &execution.ending) {
            (Verdict::Crash, Ending::Exited(_)) if replies_are_right() => {
                "the replies are right; exit with 0, or pass --ignore-exit-code"
            }
            (Verdict::Timeout, _) if replies_are_right() => {
                "the replies are right, but the driver must also exit once its input ends"
            }
            (_, Ending::StrayLine(_)) => protocol::EXAMPLE,
            (_, Ending::Unanswered(ending)) if **ending == Ending::Exited(0) => protocol::EXAMPLE,
            (Verdict::Crash, _)
                if String::from_utf8_lossy(&execution.stderr).contains("Java heap space") =>
            {
                "under --memory, the JVM's heap may take 70% of that limit"
            }
            (Verdict::Crash, _)
                if loaded.case.has_own_folder()
                    && String::from_utf8_lossy(&execution.stderr).contains("No such file") =>
            {
                "this case starts in a fresh folder, so a script must name its own files from \"$(dirname \"$0\")\""
            }
            (Verdict::OutputLimit, _) => {
                "look for a loop that goes on at the end of input; --max-output sets the limit"
            }
            _ => "",
        }
    }

    fn judge_replies(&self, result: &mut CaseResult, loaded: &LoadedCase, replies: &Document) {
        match self.decide_among_answers(loaded, replies) {
            Decision::Right => {}
            Decision::Differs => self.fail_as_mismatch(result, loaded, replies),
            Decision::Rejected(rejection)
                if loaded.has_output() && loaded.expected.has_same_content(replies) =>
            {
                result
                    .fail_quoting(Verdict::BadFixture, &rejection.of("the expected output itself"));
            }
            Decision::Rejected(rejection) if !loaded.has_output() => {
                result.fail_quoting(Verdict::Mismatch, &rejection.of("the replies"))
            }
            Decision::Rejected(rejection) => {
                self.fail_as_mismatch(result, loaded, replies);
                result.fail_quoting(Verdict::Mismatch, &rejection.of("the replies"));
                result.detail_mut().rejected = true;
            }
            Decision::Undecided { reason } => {
                result.fail(Verdict::BadFixture, reason);
                result.detail_mut().checker_failed = self.has_checker();
            }
        }
    }

    fn decide_among_answers(&self, loaded: &LoadedCase, replies: &Document) -> Decision {
        let mut decision = self.decide(&loaded.input, &loaded.expected, replies);
        for answer in &loaded.alternatives {
            if matches!(decision, Decision::Right) {
                break;
            }
            let other = self.decide(&loaded.input, answer, replies);
            if matches!(other, Decision::Right | Decision::Undecided { .. }) {
                decision = other;
            }
        }
        decision
    }

    /// Against the answer that the replies come closest to.
    fn explain_mismatch(&self, loaded: &LoadedCase, replies: &Document) -> Explanation {
        let explanations = loaded
            .answers()
            .take(MOST_EXPLAINED)
            .map(|answer| self.explain(&loaded.input, answer, replies));
        let mut closest = explanations.min_by_key(Explanation::distance).unwrap_or_default();
        if !loaded.alternatives.is_empty() && closest.help.is_empty() {
            closest.help =
                format!("this is the closest of {} right answers", loaded.alternatives.len() + 1);
        }
        closest
    }

    fn fail_as_mismatch(&self, result: &mut CaseResult, loaded: &LoadedCase, replies: &Document) {
        let explanation = self.explain_mismatch(loaded, replies);
        result.fail(Verdict::Mismatch, explanation.summary);
        result.differences = explanation.differences;
        let detail = result.detail_mut();
        detail.more_differences = explanation.more;
        detail.drawing = explanation.drawing;
        detail.text_diff = explanation.text_diff;
        detail.help = explanation.help;
        if !loaded.expects_oracles_replies && loaded.case.output.is_some() {
            detail.line = explanation.place.map(|place| place.line);
        }
        if !replies.is_empty() {
            let digest = blake3::Hash::from(self.comparison.digest(replies));
            detail.reply_digest = digest.to_hex()[..16].into();
        }
    }
}

fn fail_as_not_json(result: &mut CaseResult, mut error: SyntaxError) {
    if error.is_prose {
        error.message = "a banner or a debug print stands among the replies".into();
        error.help = "print only JSON on stdout, and all else on stderr".into();
    }
    let SyntaxError { message, help, place, .. } = error;
    result.fail(
        Verdict::BadOutput,
        format!("stdout is not JSON at line {}, column {}: {message}", place.line, place.column),
    );
    let detail = result.detail_mut();
    detail.help = help;
    detail.source = Some(place.excerpt);
}
