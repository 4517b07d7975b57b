//! Holds one fixture against an oracle.

use crate::check::{Decision, EXCERPT, Judge};
use crate::driver::{Driver, Response};
use crate::json::{self, Value};
use crate::outcome::{Finding, FindingKind::*};
use crate::process::{Ending, Execution, Limits};
use crate::settings::Settings;
use crate::suite::Case;
use crate::suite::fixture::{self, Document, Fixture, finding};
use crate::text;

pub struct Examined {
    pub fixture: Fixture,
    /// The oracle's replies.
    pub answer: Option<Vec<Value>>,
    pub oracle_timed_out: bool,
}

impl Examined {
    pub fn of(
        case: &Case,
        fixture: Fixture,
        oracle: Option<&dyn Driver>,
        judge: &Judge,
        settings: &Settings,
    ) -> Self {
        let mut examined = Self { fixture, answer: None, oracle_timed_out: false };
        let Fixture { input: Some(input), output, findings } = &mut examined.fixture else {
            return examined;
        };
        examined.answer = match oracle {
            _ if input.values.is_empty() => {
                findings.push(case.own(fixture::no_request()));
                None
            }
            Some(oracle) => match oracle.open().run(input) {
                Response::Replied { replies, .. } => Some(replies),
                Response::Objected(objections) => {
                    findings.extend(objections.into_iter().map(|found| case.own(found)));
                    None
                }
                Response::Ran(execution) => {
                    examined.oracle_timed_out = execution.ending == Ending::TimedOut;
                    read_answer(case, input, &execution, &settings.execution.limits())
                        .map_err(|refusal| findings.push(*refusal))
                        .ok()
                }
            },
            None => None,
        };
        // With no oracle, a checker can still tell whether the output file is a right answer.
        let own = output.as_ref().filter(|_| {
            oracle.is_none() && settings.comparison.checker.is_some() && findings.is_empty()
        });
        if let (Some(output), Some(right)) =
            (&output, examined.answer.as_ref().or(own.map(|output| &output.values)))
        {
            findings.extend(check_output(case, input, right, output, judge));
        }
        examined
    }

    /// With an oracle, an input is a whole case.
    pub fn excuse_missing_output(&mut self) {
        self.fixture.findings.retain(|finding| finding.kind != MissingOutput);
    }

    /// The input and the replies to expect, if the case is valid.
    pub fn into_valid(self) -> (Option<(Document, Document)>, Vec<Finding>) {
        let Fixture { input, output, findings } = self.fixture;
        let expected = output.or_else(|| self.answer.map(Document::of));
        (input.zip(expected).filter(|_| findings.is_empty()), findings)
    }
}

fn read_answer(
    case: &Case,
    input: &Document,
    execution: &Execution,
    limits: &Limits,
) -> Result<Vec<Value>, Box<Finding>> {
    let blame = |what: String| {
        finding(
            case,
            OracleFailed,
            format!("the oracle {what}"),
            "this says nothing about the fixture; mend the oracle, or give it more time with --timeout",
        )
    };
    let refusal = match execution.ending {
        Ending::Exited(0) => match json::parse_bytes(&execution.stdout) {
            Ok(replies) => return Ok(replies),
            Err(error) => blame(format!("printed something that is not JSON: {}", error.message)),
        },
        // A shell gives these codes for a program that could not start or died of a signal.
        Ending::Exited(code) if !(126..160).contains(&code) => {
            let said = String::from_utf8_lossy(&execution.stderr);
            let reason = text::last_line(&said, 200);
            let message = format!(
                "the oracle refuses this input: {}",
                reason.unwrap_or(format!("it exited with code {code}"))
            );
            let refusal =
                finding(case, InvalidInput, message, "make the input follow the protocol");
            let refusal = refusal.at(json::locate(&input.text, 0, &[], false));
            if said.trim().lines().count() <= 1 {
                return Err(refusal.into());
            }
            refusal
        }
        ref ending => blame(ending.describe(limits)),
    };
    Err(Finding { stderr: text::excerpt(&execution.stderr, EXCERPT), ..refusal }.into())
}

fn check_output(
    case: &Case,
    input: &Document,
    right: &[Value],
    output: &Document,
    judge: &Judge,
) -> Option<Finding> {
    let decision = judge.decide(input, right, &output.values);
    if let Decision::Right = decision {
        return None;
    }
    let explanation = judge.explain(input, right, &output.values);
    let message = match decision {
        Decision::Undecided { reason } => {
            return Some(finding(
                case,
                OracleFailed,
                reason,
                "this says nothing about the fixture; mend the checker",
            ));
        }
        Decision::Rejected { said } => format!("the checker rejects this output{said}"),
        _ => format!("this output is not the oracle's: {}", explanation.summary),
    };
    let help = match explanation.help {
        hint if hint.is_empty() => "correct it; if the input is what you meant, `testfest bless` writes the oracle's replies".into(),
        hint => hint,
    };
    let (reply, path) = explanation.first.unwrap_or_default();
    let wrong = finding(case, WrongOutput, message, help)
        .in_file(case.output.as_ref()?)
        .at(json::locate(&output.text, reply, &path, false));
    Some(Finding {
        differences: explanation.differences,
        more_differences: explanation.more,
        drawing: explanation.drawing,
        ..wrong
    })
}
