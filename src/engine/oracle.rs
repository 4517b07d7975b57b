//! The one reading of an oracle's answer.

use compare::json;
use exec::{Ending, Execution, Limits};

use crate::check::EXCERPT;
use crate::driver::Response;
use crate::driver::serving::protocol;
use crate::outcome::{Finding, FindingKind, StaffText};
use crate::suite::{Document, Form, Request};

/// A shell gives these codes for a program that could not start or died of a signal.
const SHELL_CODES: std::ops::Range<i32> = 126..160;

pub enum OracleRuling {
    /// One or more.
    Replies(Document),
    /// The input is invalid, for these reasons.
    Refused(Vec<Finding>),
    /// It exited well and printed nothing, but for this on stderr.
    Silent(StaffText),
    /// It broke down, which says nothing about the input.
    Failed(Box<Finding>),
}

impl OracleRuling {
    pub fn of(response: Response, request: Request, limits: &Limits) -> Self {
        let execution = match response {
            Response::Replied { replies, .. } => return Self::Replies(replies),
            Response::Objected(objections) => return Self::Refused(objections),
            Response::Ran(execution) => execution,
            Response::Refereed(_) => unreachable!("an oracle has no referee"),
        };
        let what_happened = match &execution.ending {
            Ending::Exited(0) => {
                match Document::parse(&execution.stdout, request.case.compare.into()) {
                    Ok(replies) if replies.is_empty() => {
                        return Self::Silent(stderr_of(&execution));
                    }
                    Ok(replies) => return Self::Replies(replies),
                    Err(error) => format!("printed something that is not JSON: {}", error.message),
                }
            }
            Ending::Exited(code) if !SHELL_CODES.contains(code) => {
                return Self::Refused(vec![refusal(*code, &execution, request.input)]);
            }
            Ending::Rejected => return Self::Refused(vec![refusal(1, &execution, request.input)]),
            ending => ending.describe(limits),
        };
        let help = match execution.ending {
            Ending::StrayLine(_) => protocol::EXAMPLE,
            _ => {
                "this says nothing about the fixture; mend the oracle, or give it more time with --timeout"
            }
        };
        let mut failure =
            Finding::new(FindingKind::OracleFailed, format!("the oracle {what_happened}"), help);
        failure.stderr = stderr_of(&execution);
        Self::Failed(failure.into())
    }
}

fn stderr_of(execution: &Execution) -> StaffText {
    text::stderr_excerpt(&execution.stderr, EXCERPT).into()
}

fn refusal(code: i32, execution: &Execution, input: &Document) -> Finding {
    let said = String::from_utf8_lossy(&execution.stderr);
    let reason = text::cause(&said, 200).unwrap_or(format!("it exited with code {code}"));
    let mut refusal = Finding::refusal(reason.into());
    if input.form == Form::Json {
        refusal = refusal.at(json::locate(&input.text(), 0, &[], false));
    }
    // The message holds a lone line already.
    if said.trim().contains('\n') {
        refusal.stderr = stderr_of(execution);
    }
    refusal
}
