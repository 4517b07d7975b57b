//! A case and a driver's response in, a verdict out. No driver is launched here.

mod checker;
mod comparison;
mod explanation;

use std::sync::Arc;

use anyhow::Result;
use checker::Checker;
use comparison::Comparison;
pub use comparison::Decision;
pub use explanation::Explanation;

use crate::driver::Response;
use crate::games::{self, GAMES};
use crate::json::{self, SyntaxError, Value};
use crate::outcome::{CaseResult, Verdict, to_microseconds};
use crate::process::{Ending, Execution, Limits};
use crate::settings::{ComparisonSettings, Settings};
use crate::suite::Document;
use crate::suite::fixture::LoadedCase;
use crate::text;

/// How much of a failed driver's stdout, and of its stderr, a report keeps.
pub const EXCERPT: usize = 2048;

pub struct Judge {
    comparison: Box<dyn Comparison>,
    settings: ComparisonSettings,
    limits: Limits,
}

impl Judge {
    pub fn new(settings: &Settings) -> Result<Self> {
        let comparison: Box<dyn Comparison> = match &settings.comparison.checker {
            Some(checker) => Box::new(Checker::new(checker, &settings.execution)?),
            None => Box::new(settings.comparison.rules.clone()),
        };
        let limits = settings.execution.limits();
        Ok(Self { comparison, settings: settings.comparison.clone(), limits })
    }

    pub fn decide(&self, input: &Document, expected: &[Value], actual: &[Value]) -> Decision {
        self.comparison.decide(input, expected, actual)
    }

    pub fn explain(&self, input: &Document, expected: &[Value], actual: &[Value]) -> Explanation {
        let game = games::shape_of(&input.values).map(|index| GAMES[index]);
        Explanation::of(&self.settings.rules, game, expected, actual)
    }

    pub fn verdict(
        &self,
        driver: &Arc<str>,
        loaded: &LoadedCase,
        response: &Response,
    ) -> CaseResult {
        let mut result = CaseResult::new(&loaded.case.id, driver, Verdict::Pass);
        match response {
            Response::Ran(execution) => self.judge_execution(&mut result, loaded, execution),
            Response::Replied { replies, seconds } => {
                result.seconds = to_microseconds(*seconds);
                self.judge_replies(&mut result, loaded, replies);
                if !result.passed() {
                    result.stdout = text::excerpt(json::lines(replies).as_bytes(), EXCERPT).into();
                }
            }
            Response::Objected(objections) => {
                result.fail(Verdict::BadFixture, loaded.case.own(objections[0].clone()).summary());
            }
        }
        result
    }

    fn judge_execution(&self, result: &mut CaseResult, loaded: &LoadedCase, execution: &Execution) {
        result.seconds = to_microseconds(execution.seconds);
        if let Some(verdict) = self.failure_by_ending(&execution.ending) {
            result.fail(verdict, format!("the driver {}", execution.ending.describe(&self.limits)));
        } else {
            match json::parse_bytes(&execution.stdout) {
                Ok(replies) => self.judge_replies(result, loaded, &replies),
                Err(error) => fail_as_not_json(result, *error),
            }
        }
        if result.passed() && self.settings.strict_stderr && !execution.stderr.is_empty() {
            let message = "the replies are right, but the driver wrote to stderr, which --strict-stderr forbids";
            result.fail(Verdict::BadOutput, message);
        }
        if result.passed() {
            return;
        }

        result.stdout = text::excerpt(&execution.stdout, EXCERPT).into();
        result.stderr = text::excerpt(&execution.stderr, EXCERPT).into();
        let advice = self.advice(result.verdict, loaded, execution);
        let detail = result.detail_mut();
        detail.help.push_str(advice);
        match execution.ending {
            Ending::Exited(code) => detail.exit_code = Some(code),
            Ending::Signalled(signal) => detail.signal = Some(signal),
            _ => {}
        }
    }

    /// `None` if the program ended well enough for its replies to decide.
    fn failure_by_ending(&self, ending: &Ending) -> Option<Verdict> {
        match ending {
            Ending::Exited(code) if *code == 0 || self.settings.ignore_exit_code => None,
            Ending::Exited(_) | Ending::Signalled(_) | Ending::Interrupted => Some(Verdict::Crash),
            Ending::NotStarted(_) => Some(Verdict::SpawnError),
            Ending::TimedOut => Some(Verdict::Timeout),
            Ending::Flooded => Some(Verdict::OutputLimit),
        }
    }

    fn advice(&self, verdict: Verdict, loaded: &LoadedCase, execution: &Execution) -> &'static str {
        let expected = &loaded.expected.values;
        let replies_are_right = || {
            execution.stdout.len() < 1 << 20
                && !expected.is_empty()
                && json::parse_bytes(&execution.stdout)
                    .is_ok_and(|replies| self.settings.rules.equal(expected, &replies))
        };
        match (verdict, &execution.ending) {
            (Verdict::Crash, Ending::Exited(_)) if replies_are_right() => {
                "the replies are right; exit with 0, or pass --ignore-exit-code"
            }
            (Verdict::Timeout, _) if replies_are_right() => {
                "the replies are right, but the driver must also exit once its input ends"
            }
            (Verdict::OutputLimit, _) => {
                "look for a loop that goes on at the end of input; --max-output sets the limit"
            }
            _ => "",
        }
    }

    fn judge_replies(&self, result: &mut CaseResult, loaded: &LoadedCase, replies: &[Value]) {
        match self.decide(&loaded.input, &loaded.expected.values, replies) {
            Decision::Right => {}
            Decision::Differs => self.fail_as_mismatch(result, loaded, replies),
            Decision::Rejected { said } if loaded.expected.values == replies => {
                let message = format!("the checker rejects the expected output itself{said}");
                result.fail(Verdict::BadFixture, message);
            }
            Decision::Rejected { said } => {
                self.fail_as_mismatch(result, loaded, replies);
                result.message = format!("the checker rejects the replies{said}").into();
            }
            Decision::Undecided { reason } => {
                result.fail(Verdict::BadFixture, reason);
                result.detail_mut().checker_failed = true;
            }
        }
    }

    fn fail_as_mismatch(&self, result: &mut CaseResult, loaded: &LoadedCase, replies: &[Value]) {
        let explanation = self.explain(&loaded.input, &loaded.expected.values, replies);
        result.fail(Verdict::Mismatch, explanation.summary);
        result.differences = explanation.differences;
        let detail = result.detail_mut();
        detail.more_differences = explanation.more;
        detail.drawing = explanation.drawing;
        detail.help = explanation.help;
        if let Some((reply, path)) = explanation.first
            && !loaded.expects_oracles_replies
        {
            detail.line = Some(json::locate(&loaded.expected.text, reply, &path, false).line);
        }
        if !replies.is_empty() {
            detail.reply_digest = blake3::Hash::from(json::digest(replies)).to_hex()[..16].into();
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
