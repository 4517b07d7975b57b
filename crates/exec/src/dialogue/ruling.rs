//! Whose fault the end of a dialogue is.
//!
//! The order in which two exits become visible is a race, so the ruling rests on what each side had
//! been told: a crash comes first if the referee could have known of it.

use super::DialogueOutcome;
use crate::{Ending, Speaker};

pub const ACCEPT: Ending = Ending::Exited(42);
pub const REJECT: Ending = Ending::Exited(43);

#[derive(Clone, Debug)]
pub struct Facts {
    /// `None` if it was still running, and within its limits, when the dialogue ended.
    pub driver: Option<Ending>,
    /// `None` if it was still running, and within its limit.
    pub referee: Option<Ending>,
    pub driver_spoke: bool,
    pub referee_got_end_of_file: bool,
    /// Who broke off the conversation while the other side could still have gone on.
    pub hung_up: Option<Speaker>,
    pub stop_driver: bool,
    pub used_tcp: bool,
}

impl Facts {
    /// Whether a crash of the driver would explain a rejection.
    pub fn referee_met_silence(&self) -> bool {
        match self.hung_up {
            _ if self.referee_got_end_of_file => true,
            Some(side) => side == Speaker::Driver,
            None => !self.driver_spoke,
        }
    }

    /// Whether the driver may have outlasted the referee's part in the conversation. Both sides close
    /// their sockets when a game is over, in no fixed order, so over TCP it always may have.
    fn referee_may_have_left_first(&self) -> bool {
        self.used_tcp || (self.hung_up == Some(Speaker::Referee) && !self.referee_got_end_of_file)
    }
}

pub fn rule(facts: &Facts) -> DialogueOutcome {
    use DialogueOutcome::{Accepted, DriverFailed, RefereeFailed, Rejected};
    match (facts.driver.clone(), facts.referee.clone()) {
        (Some(limit @ (Ending::TimedOut | Ending::Flooded | Ending::Exceeded(_))), _) => {
            DriverFailed(limit)
        }
        (None | Some(Ending::Exited(0)), Some(ACCEPT)) => Accepted,
        (Some(_), Some(ACCEPT)) if facts.stop_driver && facts.referee_may_have_left_first() => {
            Accepted
        }
        (Some(crash), Some(ACCEPT)) => DriverFailed(crash),
        (None | Some(Ending::Exited(0)), Some(REJECT)) => Rejected,
        (Some(crash), Some(REJECT)) if facts.referee_met_silence() => DriverFailed(crash),
        (Some(_), Some(REJECT)) => Rejected,
        (_, Some(failure)) => RefereeFailed(failure),
        // The referee was still waiting for a connection from a driver that had gone.
        (Some(done @ Ending::Exited(0)), None) => DriverFailed(Ending::Unanswered(done.into())),
        (Some(crash), None) => DriverFailed(crash),
        (None, None) => DriverFailed(Ending::Interrupted),
    }
}

#[cfg(test)]
mod tests {
    use super::DialogueOutcome::{Accepted, DriverFailed, RefereeFailed, Rejected};
    use super::Ending::{Exited, Flooded, Signalled, TimedOut, Unanswered};
    use super::*;

    fn facts(driver: Option<Ending>, referee: Option<Ending>) -> Facts {
        Facts {
            driver,
            referee,
            driver_spoke: true,
            referee_got_end_of_file: false,
            hung_up: None,
            stop_driver: false,
            used_tcp: false,
        }
    }

    #[test]
    fn each_pair_of_endings_has_its_outcome() {
        let table = [
            (Some(Exited(0)), Some(ACCEPT), Accepted),
            (None, Some(ACCEPT), Accepted),
            (Some(Exited(1)), Some(ACCEPT), DriverFailed(Exited(1))),
            (Some(TimedOut), Some(ACCEPT), DriverFailed(TimedOut)),
            (None, Some(REJECT), Rejected),
            (Some(Exited(0)), Some(REJECT), Rejected),
            (Some(TimedOut), None, DriverFailed(TimedOut)),
            (Some(Flooded), Some(Exited(1)), DriverFailed(Flooded)),
            (Some(Signalled(11)), Some(Exited(0)), RefereeFailed(Exited(0))),
            (None, Some(Signalled(9)), RefereeFailed(Signalled(9))),
            (None, Some(TimedOut), RefereeFailed(TimedOut)),
            (Some(Exited(1)), None, DriverFailed(Exited(1))),
            (Some(Exited(0)), None, DriverFailed(Unanswered(Exited(0).into()))),
        ];
        for (driver, referee, outcome) in table {
            let facts = facts(driver, referee);
            assert_eq!(rule(&facts), outcome, "{facts:?}");
        }
    }

    #[test]
    fn a_crash_counts_if_the_referee_could_have_known_of_it() {
        let crash = || DriverFailed(Exited(1));
        // The driver spoke, the referee got end of file, who hung up; a rejection; an acceptance.
        let table = [
            (true, false, None, Rejected, crash()),
            (true, true, None, crash(), crash()),
            (false, false, None, crash(), crash()),
            (true, false, Some(Speaker::Driver), crash(), crash()),
            (false, false, Some(Speaker::Referee), Rejected, Accepted),
            (true, true, Some(Speaker::Referee), crash(), crash()),
        ];
        for (driver_spoke, referee_got_end_of_file, hung_up, on_reject, on_accept) in table {
            let base = facts(Some(Exited(1)), Some(REJECT));
            let mut facts = Facts { driver_spoke, referee_got_end_of_file, hung_up, ..base };
            assert_eq!(rule(&facts), on_reject, "{facts:?}");
            facts.referee = Some(ACCEPT);
            assert_eq!(rule(&facts), crash(), "{facts:?}");
            facts.stop_driver = true;
            assert_eq!(rule(&facts), on_accept, "{facts:?}");
        }
    }
}
