//! A driver and a referee that talk to each other, through us.

mod clock;
mod conversation;
#[cfg(test)]
mod loopback_tests;
mod pace;
mod relay;
mod ruling;
mod side;
mod situation;
#[cfg(test)]
mod tests;
mod traffic;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use conversation::Conversation;
use side::Side;
use traffic::Traffic;

use super::pump::start_failure;
use super::{Ending, Limits, Program, Transcript, Usage, loopback_gap, native};
use crate::interrupt;

/// Held by a dialogue that uses the machine's own ports, for lack of a network of its own.
static MACHINES_NETWORK: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy, Debug)]
pub struct DialogueRules {
    /// The driver's.
    pub limits: Limits,
    /// How much of the referee's time the driver is spared, and the longest that it may stall.
    pub referee_time: Duration,
    /// A driver that still runs when it is accepted is stopped, and passes.
    pub stop_driver: bool,
    /// The two get a network of their own.
    pub loopback: bool,
}

#[derive(Clone, Debug)]
pub struct Dialogue {
    pub outcome: DialogueOutcome,
    /// Also if the driver failed afterwards.
    pub was_accepted: bool,
    /// The driver's own time.
    pub seconds: f64,
    /// The driver's.
    pub usage: Option<Usage>,
    pub driver_stderr: Vec<u8>,
    pub referee_stderr: Vec<u8>,
    pub transcript: Transcript,
    /// All that the referee said, unless that was too much to keep.
    pub replay: Option<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DialogueOutcome {
    Accepted,
    Rejected,
    DriverFailed(Ending),
    /// Also when the dialogue could not be set up, which is no fault of the driver either.
    RefereeFailed(Ending),
}

impl Dialogue {
    /// For one that could not be set up.
    pub fn not_held(outcome: DialogueOutcome) -> Self {
        Self {
            outcome,
            was_accepted: false,
            seconds: 0.0,
            usage: None,
            driver_stderr: Vec::new(),
            referee_stderr: Vec::new(),
            transcript: Transcript::default(),
            replay: None,
        }
    }
}

/// Waits for a turn at the machine's ports, if they are `wanted` and there is no other network.
pub fn share_network(wanted: bool) -> Option<impl Sized> {
    (wanted && loopback_gap().is_some()).then(|| MACHINES_NETWORK.lock())
}

/// Runs the two programs, each with its stdout relayed to the other's stdin.
pub fn converse(driver: &Program, referee: &Program, rules: &DialogueRules) -> Dialogue {
    let _alone = share_network(rules.loopback);
    let mut dialogue = match start(driver, referee, rules) {
        Ok(conversation) => conversation.run(),
        Err(outcome) => Dialogue::not_held(outcome),
    };
    if interrupt::happened() {
        dialogue.outcome = DialogueOutcome::DriverFailed(Ending::Interrupted);
    }
    dialogue.driver_stderr = driver.environment.without_our_noise(dialogue.driver_stderr);
    dialogue.referee_stderr = referee.environment.without_our_noise(dialogue.referee_stderr);
    dialogue
}

fn start<'a>(
    driver: &Program,
    referee: &Program,
    rules: &'a DialogueRules,
) -> Result<Conversation<'a>, DialogueOutcome> {
    let referee_failed = |error| DialogueOutcome::RefereeFailed(start_failure(error));
    let driver_failed = |error| DialogueOutcome::DriverFailed(start_failure(error));
    if interrupt::happened() {
        return Err(DialogueOutcome::DriverFailed(Ending::Interrupted));
    }
    let mut driver = driver.clone();
    let mut referee = referee.clone();
    let mut traffic = Traffic::default();
    if rules.loopback && loopback_gap().is_none() {
        let (network, watch) = native::watched_network().map_err(referee_failed)?;
        driver.network = Some(Arc::new(network));
        referee.network = driver.network.clone();
        traffic = Traffic::new(watch);
    }
    let referee = Side::start(&referee).map_err(referee_failed)?;
    let driver = Side::start(&driver).map_err(driver_failed)?;
    Conversation::new(driver, referee, traffic, rules).map_err(referee_failed)
}
