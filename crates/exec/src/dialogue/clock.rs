//! Divides a dialogue's time between the driver and the referee.

use std::time::Duration;

use crate::activity::Activity;

/// What was seen of a dialogue whose referee still runs.
#[derive(Clone, Copy)]
pub struct Look {
    /// `None` once it has exited.
    pub driver: Option<Activity>,
    pub referee: Activity,
    pub referee_spoke_last: bool,
    pub referee_has_unread_input: bool,
    /// The referee has read or written something since the look before.
    pub made_progress: bool,
    /// The referee keeps trying a port on which nobody listens.
    pub referee_polls_port: bool,
    /// The referee has announced a port, and the driver has yet to try it.
    pub referee_awaits_connection: bool,
    pub loopback: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spender {
    Driver,
    Referee,
    /// The referee, while nothing that the driver could do would move the dialogue on.
    StalledReferee,
}

impl Look {
    /// Who has the time since the look before.
    pub fn spender(&self) -> Spender {
        // With a network, the referee may rightly leave its stdin unread while it waits on a socket.
        let is_behind = self.referee_has_unread_input && !self.loopback;
        let is_busy = self.referee.is_running || !self.referee.awaits_other || is_behind;
        match self.driver {
            None if !self.loopback => Spender::StalledReferee,
            _ if !is_busy || self.referee_polls_port => Spender::Driver,
            Some(driver)
                if self.referee_awaits_connection
                    && driver.is_running
                    && !self.referee.is_running =>
            {
                Spender::Driver
            }
            Some(driver) if !driver.awaits_other && self.referee_spoke_last => Spender::Driver,
            Some(driver) if !driver.awaits_other => Spender::Referee,
            _ if self.made_progress => Spender::Referee,
            _ if self.referee.awaits_other && !self.referee.is_running => Spender::Referee,
            _ => Spender::StalledReferee,
        }
    }
}

/// Only one unbroken stall makes a referee fail. If the sum of its turns did, a driver that asks
/// questions for ever could pass its own hang off as the staff's fault.
pub struct Clock {
    referee_time: Duration,
    /// How much more of the referee's time the driver is spared.
    credit: Duration,
    stall: Duration,
    pub driver_time: Duration,
}

impl Clock {
    pub fn new(referee_time: Duration) -> Self {
        let zero = Duration::ZERO;
        Self { referee_time, credit: referee_time, stall: zero, driver_time: zero }
    }

    pub fn charge(&mut self, spender: Spender, time: Duration) {
        match spender {
            Spender::StalledReferee => self.stall += time,
            Spender::Referee => self.end_stall(time),
            Spender::Driver => {
                self.end_stall(Duration::ZERO);
                self.driver_time += time;
            }
        }
    }

    fn end_stall(&mut self, further_time: Duration) {
        let spent = std::mem::take(&mut self.stall) + further_time;
        self.driver_time += spent.saturating_sub(self.credit);
        self.credit = self.credit.saturating_sub(spent);
    }

    pub fn is_stalled(&self) -> bool {
        !self.stall.is_zero()
    }

    pub fn referee_is_out_of_time(&self) -> bool {
        self.stall > self.referee_time
    }
}

/// Counts how often the referee has woken and gone back to sleep during its present stall.
#[derive(Default)]
pub struct Naps {
    count: u32,
    switches: u64,
}

impl Naps {
    pub fn note(&mut self, referee: Activity, is_stalled: bool) {
        if !is_stalled {
            self.count = 0;
        } else if !referee.is_running && referee.switches != self.switches {
            self.count += 1;
        }
        self.switches = referee.switches;
    }

    pub fn are_repeated(&self) -> bool {
        self.count >= 5
    }
}

#[cfg(test)]
mod tests {
    use super::Spender::{Driver, Referee, StalledReferee};
    use super::*;

    const SLEEPS: Activity = Activity { is_running: false, awaits_other: false, switches: 0 };
    const RUNS: Activity = Activity { is_running: true, ..SLEEPS };
    const WAITS: Activity = Activity { awaits_other: true, ..SLEEPS };

    #[test]
    fn time_goes_to_the_side_that_holds_the_dialogue_up() {
        let look = |driver, referee| Look {
            driver,
            referee,
            referee_spoke_last: false,
            referee_has_unread_input: false,
            made_progress: false,
            referee_polls_port: false,
            referee_awaits_connection: false,
            loopback: false,
        };
        let both_wait = look(Some(WAITS), WAITS);
        let table = [
            (both_wait, Driver),
            (look(Some(RUNS), WAITS), Driver),
            (look(Some(WAITS), SLEEPS), StalledReferee),
            (look(Some(WAITS), RUNS), StalledReferee),
            (look(Some(SLEEPS), RUNS), Referee),
            (look(None, WAITS), StalledReferee),
            (Look { loopback: true, ..look(None, WAITS) }, Driver),
            (Look { made_progress: true, ..look(Some(WAITS), RUNS) }, Referee),
            (Look { referee_spoke_last: true, ..look(Some(SLEEPS), SLEEPS) }, Driver),
            (Look { referee_polls_port: true, ..look(Some(WAITS), SLEEPS) }, Driver),
            (Look { referee_has_unread_input: true, ..both_wait }, Referee),
            (Look { referee_has_unread_input: true, loopback: true, ..both_wait }, Driver),
        ];
        for (row, (look, spender)) in table.into_iter().enumerate() {
            assert_eq!(look.spender(), spender, "row {row}");
        }
    }

    #[test]
    fn credit_is_bounded_and_only_an_unbroken_stall_fails_the_referee() {
        let seconds = Duration::from_secs;
        let mut clock = Clock::new(seconds(10));
        for _ in 0..3 {
            clock.charge(StalledReferee, seconds(3));
            clock.charge(Referee, seconds(1));
            assert!(!clock.referee_is_out_of_time());
        }
        assert_eq!(clock.driver_time, seconds(2));
        clock.charge(StalledReferee, seconds(11));
        assert!(clock.referee_is_out_of_time());
        assert_eq!(clock.driver_time, seconds(2));
    }
}
