//! An execution and the expected replies in, a verdict out.

mod explanation;

use std::sync::Arc;

pub use explanation::Explanation;

use crate::driver::{Driver, Feed, Kind};
use crate::games::{self, GAMES};
use crate::json::{self, Rules, Value};
use crate::outcome::{CaseResult, Verdict};
use crate::process::{self, Ending, Execution, Limits, Program};
use crate::settings::Settings;
use crate::suite::fixture::Document;
use crate::text;

/// How much of a failed driver's stdout, and of its stderr, a report keeps.
pub const EXCERPT: usize = 2048;

pub struct Judge {
    pub rules: Rules,
    pub checker: Option<Program>,
    pub limits: Limits,
    pub feed: Feed,
    pub strict_stderr: bool,
    pub ignore_exit_code: bool,
}

/// One case, ready to be put to a driver.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub case: &'a Arc<str>,
    pub input: &'a Document,
    pub expected: &'a Document,
}

pub enum Ruling {
    Right,
    /// With what the checker said, if there is one.
    Wrong(String),
    /// The checker broke down.
    Undecided(String),
}

impl Judge {
    pub fn new(settings: &Settings) -> anyhow::Result<Self> {
        let Settings { execution, comparison, .. } = settings;
        let checker = match Driver::named("checker", comparison.checker.as_ref(), None)?
            .map(|checker| checker.kind)
        {
            Some(Kind::BuiltIn(_)) => {
                anyhow::bail!("a built-in driver is no checker; use it with --oracle")
            }
            Some(Kind::External(program)) => Some(program),
            None => None,
        };
        Ok(Self {
            rules: comparison.rules.clone(),
            checker,
            limits: execution.limits(),
            feed: execution.feed,
            strict_stderr: comparison.strict_stderr,
            ignore_exit_code: comparison.ignore_exit_code,
        })
    }

    /// Runs a program on a case. `None` if testfest was interrupted.
    pub fn examine(
        &self,
        program: &Program,
        driver: &Arc<str>,
        question: Question,
    ) -> Option<CaseResult> {
        self.execution(
            driver,
            question,
            &self.feed.execute(program, &question.input.text, &self.limits),
        )
    }

    pub fn execution(
        &self,
        driver: &Arc<str>,
        question: Question,
        execution: &Execution,
    ) -> Option<CaseResult> {
        let mut result = CaseResult::new(question.case, driver, Verdict::Pass);
        let ending = || format!("the driver {}", execution.ending.describe(&self.limits));
        match execution.ending {
            Ending::Interrupted => return None,
            Ending::NotStarted(_) => result.fail(Verdict::SpawnError, ending()),
            Ending::TimedOut => result.fail(Verdict::Timeout, ending()),
            Ending::Flooded => result.fail(Verdict::OutputLimit, ending()),
            Ending::Signalled(_) => result.fail(Verdict::Crash, ending()),
            Ending::Exited(code) if code != 0 && !self.ignore_exit_code => {
                result.fail(Verdict::Crash, ending())
            }
            Ending::Exited(_) => self.stdout(&mut result, question, &execution.stdout),
        }
        if result.passed() && self.strict_stderr && !execution.stderr.is_empty() {
            result.fail(Verdict::BadOutput, "the replies are right, but the driver wrote to stderr, which --strict-stderr forbids");
        }
        result.seconds = to_microseconds(execution.seconds);
        if !result.passed() {
            result.stdout = text::excerpt(&execution.stdout, EXCERPT).into();
            result.stderr = text::excerpt(&execution.stderr, EXCERPT).into();
            self.add_advice(&mut result, question, execution);
        }
        (!crate::interrupt::happened()).then_some(result)
    }

    fn add_advice(&self, result: &mut CaseResult, question: Question, execution: &Execution) {
        let replied = || {
            execution.stdout.len() < 1 << 20
                && !question.expected.values.is_empty()
                && json::parse_bytes(&execution.stdout)
                    .is_ok_and(|replies| self.rules.equal(&question.expected.values, &replies))
        };
        let help = match (result.verdict, &execution.ending) {
            (Verdict::Crash, Ending::Exited(_)) if replied() => {
                "the replies are right; exit with 0, or pass --ignore-exit-code"
            }
            (Verdict::Timeout, _) if replied() => {
                "the replies are right, but the driver must also exit once its input ends"
            }
            (Verdict::OutputLimit, _) => {
                "look for a loop that goes on at the end of input; --max-output sets the limit"
            }
            _ => "",
        };
        let detail = result.detail_mut();
        detail.help.push_str(help);
        match execution.ending {
            Ending::Exited(code) => detail.exit_code = Some(code),
            Ending::Signalled(signal) => detail.signal = Some(signal),
            _ => {}
        }
    }

    fn stdout(&self, result: &mut CaseResult, question: Question, stdout: &[u8]) {
        match json::parse_bytes(stdout) {
            Ok(replies) => self.replies(result, question, &replies),
            Err(error) => {
                let (message, help) = match error.is_prose {
                    true => (
                        "a banner or a debug print stands among the replies".into(),
                        "print only JSON on stdout, and all else on stderr".into(),
                    ),
                    false => (error.message, error.help),
                };
                result.fail(
                    Verdict::BadOutput,
                    format!(
                        "stdout is not JSON at line {}, column {}: {message}",
                        error.place.line, error.place.column
                    ),
                );
                let detail = result.detail_mut();
                (detail.help, detail.source) = (help, Some(error.place.excerpt));
            }
        }
    }

    pub fn replies(&self, result: &mut CaseResult, question: Question, replies: &[Value]) {
        match self.rule(question.input, &question.expected.values, replies) {
            Ruling::Right => {}
            Ruling::Undecided(reason) => {
                result.fail(Verdict::BadFixture, reason);
                result.detail_mut().checker_failed = true;
            }
            Ruling::Wrong(said) if question.expected.values == replies => {
                result.fail(
                    Verdict::BadFixture,
                    format!("the checker rejects the expected output itself{said}"),
                );
            }
            Ruling::Wrong(said) => {
                let explanation = self.explain(question.input, &question.expected.values, replies);
                let place = |(reply, path): &(usize, Vec<_>)| {
                    json::locate(&question.expected.text, *reply, path, false)
                };
                result.detail_mut().line =
                    explanation.first.as_ref().map(|first| place(first).line);
                result.fail(Verdict::Mismatch, explanation.summary);
                result.differences = explanation.differences;
                let detail = result.detail_mut();
                detail.more_differences = explanation.more;
                detail.drawing = explanation.drawing;
                detail.help = explanation.help;
                if self.checker.is_some() {
                    result
                        .fail(Verdict::Mismatch, format!("the checker rejects the replies{said}"));
                }
                if !replies.is_empty() {
                    result.detail_mut().reply_digest =
                        blake3::Hash::from(json::digest(replies)).to_hex()[..16].into();
                }
            }
        }
    }

    pub fn explain(&self, input: &Document, expected: &[Value], actual: &[Value]) -> Explanation {
        Explanation::of(
            &self.rules,
            games::shape_of(&input.values).map(|index| GAMES[index]),
            expected,
            actual,
        )
    }

    pub fn rule(&self, input: &Document, expected: &[Value], actual: &[Value]) -> Ruling {
        let Some(checker) = &self.checker else {
            return if self.rules.equal(expected, actual) {
                Ruling::Right
            } else {
                Ruling::Wrong(String::new())
            };
        };
        let execution =
            self.check(checker, [&input.text, &json::lines(expected), &json::lines(actual)]);
        let execution = execution.unwrap_or_else(|error| Execution::not_started(error.to_string()));
        let said = match text::excerpt(&execution.stderr, 600).trim() {
            "" => String::new(),
            said => format!(": {said}"),
        };
        match execution.ending {
            Ending::Exited(0) => Ruling::Right,
            Ending::Exited(1) => Ruling::Wrong(said),
            ending => {
                Ruling::Undecided(format!("the checker {}{said}", ending.describe(&self.limits)))
            }
        }
    }

    fn check(&self, checker: &Program, texts: [&str; 3]) -> std::io::Result<Execution> {
        let folder = crate::files::scratch_folder()?;
        let paths =
            ["input.json", "expected.json", "actual.json"].map(|name| folder.path().join(name));
        paths.iter().zip(texts).try_for_each(|(path, text)| std::fs::write(path, text))?;
        let mut checker = checker.with_arguments(&paths);
        checker.one_output = true;
        Ok(process::execute(&checker, b"", false, &self.limits))
    }
}

/// Keeps reports short, and exact through a merge.
pub fn to_microseconds(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}
