//! Holds one fixture against an oracle.

use crate::check::{EXCERPT, Judge, Ruling};
use crate::driver::{Driver, Feed, Kind};
use crate::games::{self, Game};
use crate::json::{self, Value};
use crate::outcome::{Finding, FindingKind::*};
use crate::process::{Ending, Program};
use crate::suite::Case;
use crate::suite::fixture::{Document, Fixture, finding};
use crate::text;

/// How many distinct flaws of one input are reported.
const SHOWN_FLAWS: usize = 8;

pub struct Examined {
    pub fixture: Fixture,
    /// The oracle's replies.
    pub answer: Option<Vec<Value>>,
    pub oracle_timed_out: bool,
}

impl Examined {
    pub fn of(case: &Case, fixture: Fixture, oracle: Option<&Driver>, judge: &Judge) -> Self {
        let mut examined = Self { fixture, answer: None, oracle_timed_out: false };
        let Fixture { input: Some(input), output, findings } = &mut examined.fixture else {
            return examined;
        };
        examined.answer = match oracle.map(|oracle| &oracle.kind) {
            Some(Kind::BuiltIn(game)) => {
                ask_game(case, *game, input).map_err(|flaws| findings.extend(flaws)).ok()
            }
            _ if input.values.is_empty() => {
                findings.push(no_request(case));
                None
            }
            Some(Kind::External(program)) => {
                let answer =
                    ask_program(case, program, input, judge, &mut examined.oracle_timed_out);
                answer.map_err(|refusal| findings.push(*refusal)).ok()
            }
            None => None,
        };
        // With no oracle, a checker can still tell whether the output file is a right answer.
        let own = output
            .as_ref()
            .filter(|_| oracle.is_none() && judge.checker.is_some() && findings.is_empty());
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

fn no_request(case: &Case) -> Finding {
    finding(
        case,
        InvalidInput,
        "this input holds no request",
        "write a request in it, or delete the pair",
    )
}

/// A built-in driver's replies, or each flaw that it finds in the input.
pub fn ask_game(
    case: &Case,
    game: &dyn Game,
    input: &Document,
) -> Result<Vec<Value>, Vec<Finding>> {
    if input.values.is_empty() {
        return Err(vec![no_request(case)]);
    }
    games::answer_all(game, &input.values).map_err(|flaws| {
        let mut distinct: Vec<(usize, &games::Flaw, usize)> = Vec::new();
        for (request, flaw) in &flaws {
            let same = distinct
                .iter_mut()
                .find(|(_, first, _)| !flaw.unspecified && first.message == flaw.message);
            match same {
                Some((_, _, repeats)) => *repeats += 1,
                None => distinct.push((*request, flaw, 0)),
            }
        }
        let report = |&(request, flaw, repeats): &(usize, &games::Flaw, usize)| {
            let number = if input.values.len() > 1 && game.takes_streams() {
                format!("request {}: ", request + 1)
            } else {
                String::new()
            };
            let more = if repeats > 0 {
                format!("; the same goes for {} in this file", text::count(repeats, "more place"))
            } else {
                String::new()
            };
            let path = input.values[request].path_to(flaw.culprit).unwrap_or_default();
            let kind = if flaw.unspecified { Unspecified } else { InvalidInput };
            finding(case, kind, number + &flaw.message, format!("{}{more}", flaw.help))
                .at(json::locate(&input.text, request, &path, flaw.at_key))
        };
        distinct.iter().take(SHOWN_FLAWS).map(report).collect()
    })
}

fn ask_program(
    case: &Case,
    oracle: &Program,
    input: &Document,
    judge: &Judge,
    timed_out: &mut bool,
) -> Result<Vec<Value>, Box<Finding>> {
    let execution = Feed::Verbatim.execute(oracle, &input.text, &judge.limits);
    *timed_out = execution.ending == Ending::TimedOut;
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
        ref ending => blame(ending.describe(&judge.limits)),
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
    let said = match judge.rule(input, right, &output.values) {
        Ruling::Right => return None,
        Ruling::Undecided(reason) => {
            return Some(finding(
                case,
                OracleFailed,
                reason,
                "this says nothing about the fixture; mend the checker",
            ));
        }
        Ruling::Wrong(said) => said,
    };
    let explanation = judge.explain(input, right, &output.values);
    let message = match judge.checker {
        Some(_) => format!("the checker rejects this output{said}"),
        None => format!("this output is not the oracle's: {}", explanation.summary),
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
