//! The verdict on a dialogue with a referee.

use exec::{Dialogue, DialogueOutcome, Ending, Limits, Speaker};

use super::EXCERPT;
use crate::driver::Refereed;
use crate::outcome::{Aside, CaseResult, Verdict};
use crate::settings::ComparisonSettings;

pub struct DialogueJudge<'a> {
    pub settings: &'a ComparisonSettings,
    pub limits: Limits,
    pub referee_limits: Limits,
    /// The driver is in the sandbox, without `--loopback`.
    pub lacks_network: bool,
    pub stops_driver: bool,
}

impl DialogueJudge<'_> {
    pub fn judge(
        &self,
        result: &mut CaseResult,
        Refereed { dialogue, pass, for_team, for_staff }: &Refereed,
    ) {
        result.note_cost(dialogue.seconds, dialogue.usage);
        let said = if for_team.is_empty() {
            String::new()
        } else {
            format!(": {}", text::clip(for_team, EXCERPT))
        };
        match &dialogue.outcome {
            DialogueOutcome::Accepted
                if self.settings.strict_stderr && !dialogue.driver_stderr.is_empty() =>
            {
                result.fail(Verdict::BadOutput, "the referee accepts, but the driver wrote to stderr, which --strict-stderr forbids");
            }
            DialogueOutcome::Accepted => return,
            DialogueOutcome::Rejected => {
                result.fail(Verdict::Mismatch, format!("the referee rejects the driver{said}"))
            }
            DialogueOutcome::DriverFailed(ending) => {
                let mut message = format!("the driver {}", ending.describe(&self.limits));
                if dialogue.was_accepted && ending.excess().is_none() {
                    message = format!("the referee accepted, but {message}");
                }
                if !said.is_empty() {
                    message += &format!(" (the referee says{said})");
                }
                result.fail(verdict_for(ending), message);
                result.note_ending(ending);
                let could_be_stopped =
                    dialogue.was_accepted && !self.stops_driver && ending.excess().is_none();
                result.detail_mut().was_accepted = could_be_stopped;
                if *ending == Ending::TimedOut {
                    result.detail_mut().help = waiting_advice(dialogue).into();
                } else if could_be_stopped {
                    let help = "once the game is over the driver must exit with 0, also at the end of its input; if it need not, give --stop-driver";
                    result.detail_mut().help = help.into();
                }
            }
            DialogueOutcome::RefereeFailed(ending) => {
                result.fail(
                    Verdict::BadFixture,
                    format!("the referee {}", ending.describe(&self.referee_limits)),
                );
                result.detail_mut().help = match ending {
                    Ending::TimedOut => "this says nothing about the driver; --referee-timeout gives the referee more time",
                    _ => "this says nothing about the driver; a referee exits with 42 to accept, and with 43 to reject",
                }
                .into();
            }
        }
        if *pass > 1 {
            result.message = format!("in pass {pass}, {}", result.message).into();
        }
        result.stderr = text::excerpt(&dialogue.driver_stderr, EXCERPT).into();
        if self.lacks_network && was_denied_a_socket(&result.stderr) {
            result.detail_mut().help =
                "the sandbox has no network; for a dialogue over TCP, give --loopback".into();
        }
        let detail = result.detail_mut();
        detail.dialogue = Some(dialogue.transcript.clone());
        detail.staff_message = text::excerpt(for_staff.shown().as_bytes(), EXCERPT).into();
    }
}

/// This only chooses advice.
fn was_denied_a_socket(stderr: &str) -> bool {
    let stderr = stderr.to_lowercase();
    let mentions = |words: &[&str]| words.iter().any(|word| stderr.contains(word));
    mentions(&["permission denied", "not permitted", "eacces", "eperm"])
        && mentions(&["socket", "connect", "bind", "listen"])
}

fn verdict_for(ending: &Ending) -> Verdict {
    match ending {
        Ending::NotStarted(_) => Verdict::SpawnError,
        Ending::TimedOut => Verdict::Timeout,
        Ending::Flooded => Verdict::OutputLimit,
        _ => Verdict::Crash,
    }
}

fn waiting_advice(dialogue: &Dialogue) -> &'static str {
    match dialogue.transcript.turns.last() {
        _ if dialogue.was_accepted => {
            "the referee has accepted, so the driver must exit; for a server that need not, give --stop-driver"
        }
        None => "neither side said anything on stdout; if the driver did print, it must flush",
        Some(turn) if turn.speaker == Speaker::Referee => {
            "the referee spoke last; the driver must flush what it prints, and exit when the game is over"
        }
        Some(turn) if !turn.text.ends_with('\n') => {
            "the driver spoke last, and has not ended its line; print a line break, and flush"
        }
        Some(_) => {
            "the driver spoke last; if it printed more it must flush, and it must exit when the game is over"
        }
    }
}
