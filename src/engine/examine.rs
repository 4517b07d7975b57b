//! Holds a fixture against what the oracle ruled: is this a valid case?

use super::oracle::OracleRuling;
use crate::check::{Decision, Judge};
use crate::outcome::{Finding, FindingKind};
use crate::settings::Compare;
use crate::suite::fixture::{Fixture, LoadedCase};
use crate::suite::{Case, Document, Expect};

pub struct Examined {
    /// Its findings include the oracle's.
    pub fixture: Fixture,
    /// The oracle's replies, of which there is at least one.
    pub answer: Option<Document>,
}

impl Examined {
    /// A fixture whose files alone were checked.
    pub fn unasked(fixture: Fixture) -> Self {
        Self { fixture, answer: None }
    }

    /// With an oracle, an input is a whole case.
    pub fn excuse_missing_output(&mut self) {
        self.fixture.findings.retain(|finding| finding.kind != FindingKind::MissingOutput);
    }

    /// The case as a driver gets it, or the errors that keep it from any driver.
    pub fn into_valid(self, case: &Case) -> Result<LoadedCase, Vec<Finding>> {
        let Fixture { input, output, alternatives, findings } = self.fixture;
        // An output that is only close enough would move the tolerance off the right value.
        let (expected, expects_oracles_replies) = match (output, self.answer) {
            (Some(output), Some(replies))
                if output.has_same_content(&replies)
                    || !alternatives.is_empty()
                    || case.compare == Compare::Subset =>
            {
                (Some(output), false)
            }
            (_, Some(replies)) => (Some(replies), true),
            (None, None) if case.expect != Expect::Output => {
                (Some(Document::printed(Vec::new(), case.compare.into())), false)
            }
            (output, None) => (output, false),
        };
        match (input, expected) {
            (Some(input), Some(expected)) if findings.is_empty() => Ok(LoadedCase {
                case: case.clone(),
                input,
                expected,
                alternatives,
                expects_oracles_replies,
            }),
            _ => Err(findings),
        }
    }
}

/// What the oracle and the checker make of a fixture.
#[derive(Default)]
pub(super) struct Opinion {
    pub answer: Option<Document>,
    pub findings: Vec<Finding>,
    pub checker_failed: bool,
}

impl Opinion {
    pub fn of(ruling: Option<OracleRuling>, case: &Case, fixture: &Fixture, judge: &Judge) -> Self {
        let mut opinion = Self::default();
        if let Some(ruling) = ruling {
            opinion.take_ruling(case, fixture.output.as_ref(), ruling);
        }
        let is_sound = fixture.findings.is_empty() && opinion.findings.is_empty();
        let right = match (&opinion.answer, &fixture.output) {
            (Some(replies), _) => replies,
            // With no oracle, a checker can still tell whether the output is a right answer.
            (None, Some(output)) if judge.can_fail_alone() && is_sound => output,
            _ => return opinion,
        };
        let flaw = check_output(judge, case, fixture, right);
        opinion.checker_failed = flaw.as_ref().is_some_and(Finding::blames_oracle);
        opinion.findings.extend(flaw);
        opinion
    }

    fn take_ruling(&mut self, case: &Case, output: Option<&Document>, ruling: OracleRuling) {
        let findings = &mut self.findings;
        match ruling {
            OracleRuling::Refused(_) if case.expect == Expect::Rejection => {}
            OracleRuling::Replies(_) | OracleRuling::Silent(_)
                if case.expect == Expect::Rejection =>
            {
                findings.push(case.own(wrongly_rejected()));
            }
            OracleRuling::Replies(replies) => self.answer = Some(replies),
            // Silence is how an oracle meets an undefined request, and how a broken one meets any.
            // So it supplies no output, and can only confirm an author's empty one.
            OracleRuling::Silent(_) if output.is_some_and(Document::is_empty) => {}
            OracleRuling::Silent(stderr) => {
                findings.push(case.own(Finding { stderr, ..no_reply() }))
            }
            OracleRuling::Refused(reasons) => {
                findings.extend(reasons.into_iter().map(|reason| case.own(reason)));
            }
            OracleRuling::Failed(failure) => findings.push(case.own(*failure)),
        }
    }
}

fn wrongly_rejected() -> Finding {
    let message = "the oracle accepts this input, which the suite says must be rejected";
    Finding::new(
        FindingKind::WrongOutput,
        message,
        "correct the input, or give it an expected output",
    )
}

fn no_reply() -> Finding {
    let help = "if no reply is the right one, write the empty output file yourself";
    Finding::new(FindingKind::Unspecified, "the oracle gave no reply to this input", help)
}

/// What is wrong with a case's output file, given the right replies.
fn check_output(
    judge: &Judge,
    case: &Case,
    fixture: &Fixture,
    right: &Document,
) -> Option<Finding> {
    let (input, output) = (fixture.input.as_ref()?, fixture.output.as_ref()?);
    let sides =
        |answer| if judge.takes_partial_answers() { (answer, right) } else { (right, answer) };
    let decide = |(expected, actual)| judge.decide(input, expected, actual);
    let is_right = |answer| matches!(decide(sides(answer)), Decision::Right);
    if fixture.alternatives.iter().any(is_right) {
        return None;
    }
    let rejection = match decide(sides(output)) {
        Decision::Right => return None,
        Decision::Differs => None,
        Decision::Rejected(rejection) => Some(rejection.of("this output")),
        Decision::Undecided { reason } => {
            let help = "this says nothing about the fixture; mend the checker or the filter";
            return Some(case.own(Finding::new(FindingKind::OracleFailed, reason, help)));
        }
    };
    let (expected, actual) = sides(output);
    let explanation = judge.explain(input, expected, actual);
    let place = explanation.place_in(output);
    let mut help = explanation.help;
    if help.is_empty() && case.input_file().is_some() {
        help = "correct it; if the input is what you meant, `testfest bless` writes the oracle's replies".into();
    }
    let mut wrong = match rejection {
        Some(quotation) => Finding::quoting(FindingKind::WrongOutput, &quotation, help),
        None => {
            let fault = if judge.takes_partial_answers() {
                "the oracle does not pass this case"
            } else {
                "this output is not the oracle's"
            };
            let message = format!("{fault}: {}", explanation.summary);
            Finding::new(FindingKind::WrongOutput, message, help)
        }
    };
    if let Some(place) = place {
        wrong = wrong.at(place);
    }
    wrong.text_diff = explanation.text_diff;
    wrong.differences = explanation.differences;
    wrong.more_differences = explanation.more;
    wrong.drawing = explanation.drawing;
    Some(case.own(wrong).in_file(case.output.as_deref().unwrap_or(case.file())))
}
