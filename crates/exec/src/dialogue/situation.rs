//! The situations that a dialogue can be in, and whose time each one is.

use Situation::*;

use super::clock::Spender;
use crate::activity::Activity;

/// What was seen of a dialogue whose referee still runs.
#[derive(Clone, Copy, Default)]
pub struct Look {
    /// `None` once it has exited.
    pub driver: Option<Activity>,
    pub driver_crashed: bool,
    pub driver_spoke: bool,
    pub referee: Activity,
    pub referee_spoke_last: bool,
    pub referee_has_unread_input: bool,
    /// It keeps waking and going back to sleep, with nothing to show for it.
    pub referee_naps: bool,
    /// It keeps trying a port on which nobody listens.
    pub referee_polls_port: bool,
    pub referee_listens: bool,
    /// The referee has read or written something since the look before.
    pub made_progress: bool,
    pub loopback: bool,
    pub had_connection: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Situation {
    /// The referee would wait for the connection until the limit.
    DriverCrashedUnconnected,
    DriverIsLateToConnect,
    DriverDoesNotListen,
    /// With no network, the referee has nothing left to wait for.
    DriverHasLeft,
    RefereeWaits,
    DriverThinks,
    RefereeWorks,
    /// A stall, but the driver takes the blame if it lasts.
    RefereePollsForConnection,
    RefereeStalls,
}

impl Look {
    /// The first that holds.
    pub fn situation(&self) -> Situation {
        let referee_is_blocked = self.referee.awaits_other && !self.referee.is_running;
        // With a network, the referee may rightly leave its stdin unread while it waits on a socket.
        let referee_is_behind = self.referee_has_unread_input && !self.loopback;
        // It may be at work on what the driver said.
        let referee_is_judging = self.driver_spoke && self.referee.is_running;
        let only_driver_runs =
            self.driver.is_some_and(|driver| driver.is_running) && !self.referee.is_running;
        let driver_is_busy = self.driver.is_some_and(|driver| !driver.awaits_other);
        let awaits_first = self.referee_listens && !self.had_connection;
        let awaits_any = awaits_first || (self.referee_listens && self.driver_crashed);
        let table = [
            (DriverCrashedUnconnected, awaits_first && self.driver_crashed && !referee_is_judging),
            (DriverIsLateToConnect, awaits_first && only_driver_runs),
            (DriverDoesNotListen, self.referee_polls_port),
            (DriverHasLeft, self.driver.is_none() && !self.loopback),
            (RefereeWaits, referee_is_blocked && !referee_is_behind),
            (DriverThinks, driver_is_busy && self.referee_spoke_last),
            (RefereeWorks, driver_is_busy || self.made_progress || referee_is_blocked),
            (RefereePollsForConnection, awaits_any && self.referee_naps),
        ];
        table.into_iter().find(|row| row.1).map_or(RefereeStalls, |row| row.0)
    }
}

impl Situation {
    pub fn spender(self) -> Spender {
        match self {
            DriverCrashedUnconnected | DriverIsLateToConnect | DriverDoesNotListen => {
                Spender::Driver
            }
            RefereeWaits | DriverThinks => Spender::Driver,
            RefereeWorks => Spender::Referee,
            DriverHasLeft | RefereePollsForConnection | RefereeStalls => Spender::StalledReferee,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Spender::{Driver, Referee, StalledReferee};
    use super::*;

    const SLEEPS: Activity = Activity { is_running: false, awaits_other: false, switches: 0 };
    const RUNS: Activity = Activity { is_running: true, ..SLEEPS };
    const WAITS: Activity = Activity { awaits_other: true, ..SLEEPS };

    fn piped(driver: Option<Activity>, referee: Activity) -> Look {
        Look { driver, referee, ..Look::default() }
    }

    fn listening(driver: Option<Activity>, referee: Activity) -> Look {
        Look { loopback: true, referee_listens: true, ..piped(driver, referee) }
    }

    #[track_caller]
    fn check(look: Look, situation: Situation, spender: Spender) {
        assert_eq!((look.situation(), situation.spender()), (situation, spender));
    }

    #[test]
    fn a_crash_before_connecting_is_the_drivers_unless_it_is_being_judged() {
        let silent = Look { driver_crashed: true, ..listening(None, RUNS) };
        let spoke = Look { driver_spoke: true, ..silent };
        check(silent, DriverCrashedUnconnected, Driver);
        check(Look { referee: SLEEPS, ..spoke }, DriverCrashedUnconnected, Driver);
        check(spoke, RefereeStalls, StalledReferee);
    }

    #[test]
    fn a_driver_pays_for_running_before_it_connects() {
        check(listening(Some(RUNS), SLEEPS), DriverIsLateToConnect, Driver);
    }

    #[test]
    fn a_driver_pays_until_it_listens() {
        let refused = Look { referee_polls_port: true, ..piped(Some(WAITS), SLEEPS) };
        check(refused, DriverDoesNotListen, Driver);
    }

    #[test]
    fn only_a_network_is_worth_waiting_on_once_the_driver_has_left() {
        check(piped(None, WAITS), DriverHasLeft, StalledReferee);
        check(Look { loopback: true, ..piped(None, WAITS) }, RefereeWaits, Driver);
    }

    #[test]
    fn a_driver_pays_while_the_referee_waits() {
        let both_wait = piped(Some(WAITS), WAITS);
        let unread = Look { referee_has_unread_input: true, loopback: true, ..both_wait };
        for look in [both_wait, piped(Some(RUNS), WAITS), unread] {
            check(look, RefereeWaits, Driver);
        }
    }

    #[test]
    fn a_busy_driver_pays_in_its_turn() {
        let asked = Look { referee_spoke_last: true, ..piped(Some(SLEEPS), SLEEPS) };
        check(asked, DriverThinks, Driver);
    }

    #[test]
    fn a_referee_pays_for_its_work() {
        let moves = Look { made_progress: true, ..piped(Some(WAITS), RUNS) };
        let is_behind = Look { referee_has_unread_input: true, ..piped(Some(WAITS), WAITS) };
        for look in [piped(Some(SLEEPS), RUNS), moves, is_behind] {
            check(look, RefereeWorks, Referee);
        }
    }

    #[test]
    fn a_referee_that_naps_polls_for_a_driver_that_never_came_or_has_crashed() {
        let naps = Look { referee_naps: true, ..listening(Some(WAITS), SLEEPS) };
        let connected = Look { had_connection: true, ..naps };
        for look in [naps, Look { driver: None, driver_crashed: true, ..connected }] {
            check(look, RefereePollsForConnection, StalledReferee);
        }
        check(connected, RefereeStalls, StalledReferee);
    }

    #[test]
    fn a_referee_stalls_if_it_only_sleeps_or_spins_while_the_driver_waits() {
        for referee in [SLEEPS, RUNS] {
            check(piped(Some(WAITS), referee), RefereeStalls, StalledReferee);
            check(listening(Some(WAITS), referee), RefereeStalls, StalledReferee);
        }
    }
}
