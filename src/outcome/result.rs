//! What became of one driver on one case.

use std::sync::Arc;

use compare::json::Excerpt;
use compare::plain::TextDiff;
use exec::{Ending, Speaker, Transcript, Usage};
use serde::{Deserialize, Serialize};

use super::{
    Aside, Difference, Drawing, Handout, Quotation, StaffText, is_default, to_microseconds,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Mismatch,
    BadOutput,
    Crash,
    Timeout,
    OutputLimit,
    SpawnError,
    BadFixture,
}

serde_plain::derive_display_from_serialize!(Verdict);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult<S: Aside = StaffText> {
    pub case: Arc<str>,
    pub driver: Arc<str>,
    pub verdict: Verdict,
    pub seconds: f64,
    pub cpu_seconds: Option<f64>,
    pub peak_bytes: Option<u64>,
    /// It came from a fork.
    #[serde(default, skip_serializing_if = "is_default")]
    pub warm: bool,
    pub message: Box<str>,
    pub stdout: Box<str>,
    pub stderr: Box<str>,
    pub differences: Box<[Difference]>,
    /// Boxed, since most results are passes and have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail<S>>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail<S: Aside = StaffText> {
    #[serde(skip_serializing_if = "is_default")]
    pub help: String,
    #[serde(skip_serializing_if = "is_default")]
    pub more_differences: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub drawing: Option<Drawing>,
    #[serde(skip_serializing_if = "is_default")]
    pub text_diff: Option<TextDiff>,
    /// By the names of the files that differ.
    #[serde(skip_serializing_if = "is_default")]
    pub file_diffs: Vec<(String, TextDiff)>,
    /// The case's arguments and files, each with a label.
    #[serde(skip_serializing_if = "is_default")]
    pub given: Vec<(String, String)>,
    /// The message is why the replies are wrong, and the differences are not.
    #[serde(skip_serializing_if = "is_default")]
    pub rejected: bool,
    /// The input of a case that has no file of its own to open.
    #[serde(skip_serializing_if = "is_default")]
    pub input: String,
    #[serde(skip_serializing_if = "is_default")]
    pub dialogue: Option<Transcript>,
    /// A referee's words that the driver's author must not see.
    #[serde(skip_serializing_if = "is_default")]
    pub staff_message: S,
    /// The message as the team gets it, where the one for staff quotes a checker.
    #[serde(skip_serializing_if = "is_default")]
    pub team_message: Option<String>,
    /// Where stdout stopped being JSON.
    #[serde(skip_serializing_if = "is_default")]
    pub source: Option<Excerpt>,
    #[serde(skip_serializing_if = "is_default")]
    pub rerun: String,
    /// The same for the top of the team's own checkout, where it has saved the handouts.
    #[serde(skip_serializing_if = "is_default")]
    pub team_rerun: String,
    /// What a referee said, for that command.
    #[serde(skip_serializing_if = "is_default")]
    pub replay: Option<Box<Handout>>,
    /// The line of the output file that holds the first difference.
    #[serde(skip_serializing_if = "is_default")]
    pub line: Option<usize>,
    /// The same for wrong replies that are equal as JSON. Empty if there was no reply.
    #[serde(skip_serializing_if = "is_default")]
    pub reply_digest: String,
    #[serde(skip_serializing_if = "is_default")]
    pub exit_code: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub signal: Option<i32>,
    /// The referee had accepted the driver, so `--stop-driver` would have let it pass.
    #[serde(skip_serializing_if = "is_default")]
    pub was_accepted: bool,
    /// On a case to accept, the driver ended as it would to reject one.
    #[serde(skip_serializing_if = "is_default")]
    pub ended_as_rejection: bool,
    /// The key of the limit that the driver went past.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub excuse: Option<Excuse>,
    /// A timeout that was not tried again alone.
    #[serde(skip_serializing_if = "is_default")]
    pub unconfirmed: bool,
    /// The checker broke down, so nothing is known of the replies.
    #[serde(skip_serializing_if = "is_default")]
    pub checker_failed: bool,
}

/// Why a failure does not fail the run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Excuse {
    KnownFailure,
    Baseline,
}

impl Excuse {
    pub fn describe(self) -> &'static str {
        match self {
            Self::KnownFailure => "known failure",
            Self::Baseline => "failed in the baseline too",
        }
    }
}

impl CaseResult {
    pub fn new(case: &Arc<str>, driver: &Arc<str>, verdict: Verdict) -> Self {
        Self {
            case: case.clone(),
            driver: driver.clone(),
            verdict,
            seconds: 0.0,
            cpu_seconds: None,
            peak_bytes: None,
            warm: false,
            message: Box::default(),
            stdout: Box::default(),
            stderr: Box::default(),
            differences: Box::default(),
            detail: None,
        }
    }

    pub fn timed_out(&self) -> bool {
        self.verdict == Verdict::Timeout
    }

    pub fn detail_mut(&mut self) -> &mut Detail {
        self.detail.get_or_insert_default()
    }

    pub fn fail(&mut self, verdict: Verdict, message: impl Into<Box<str>>) {
        self.verdict = verdict;
        self.message = message.into();
    }

    pub fn fail_quoting(&mut self, verdict: Verdict, quotation: &Quotation) {
        let (for_staff, for_team) = quotation.messages();
        self.fail(verdict, for_staff);
        self.detail_mut().team_message = Some(for_team);
    }

    pub fn note_cost(&mut self, seconds: f64, usage: Option<Usage>) {
        self.seconds = to_microseconds(seconds);
        self.cpu_seconds = usage.map(|usage| to_microseconds(usage.cpu_seconds));
        self.peak_bytes = usage.map(|usage| usage.peak_bytes);
    }

    pub fn note_ending(&mut self, ending: &Ending) {
        match *ending.of_process() {
            Ending::Exited(code) => self.detail_mut().exit_code = Some(code),
            Ending::Signalled(signal) => self.detail_mut().signal = Some(signal),
            Ending::Exceeded(excess) => self.detail_mut().limit = Some(excess.key().into()),
            _ => {}
        }
    }
}

impl<S: Aside> CaseResult<S> {
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Pass
    }

    pub fn detail(&self) -> &Detail<S> {
        self.detail.as_deref().unwrap_or(S::no_detail())
    }

    /// The same for failures that read the same, whatever their case. A mismatch has none.
    pub fn generic_failure(&self) -> Option<(Verdict, &str, &str)> {
        let is_about_case =
            matches!(self.verdict, Verdict::Pass | Verdict::Mismatch | Verdict::BadFixture)
                || self.detail().dialogue.as_ref().is_some_and(|dialogue| {
                    dialogue.turns.iter().any(|turn| turn.speaker == Speaker::Driver)
                });
        if is_about_case { None } else { Some((self.verdict, &self.message, &self.stderr)) }
    }
}

/// If one driver's results show that it never started, the first of them that says why.
pub fn start_failure(row: &[CaseResult]) -> Option<&CaseResult> {
    let mut tried = row.iter().filter(|result| result.verdict != Verdict::BadFixture).peekable();
    let first = *tried.peek()?;
    tried.all(|result| result.verdict == Verdict::SpawnError).then_some(first)
}
