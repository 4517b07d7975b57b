//! Looks at who holds a dialogue up, and ends it when that side's time is over.

use std::time::{Duration, Instant};

use super::{Conversation, EXIT_PATIENCE, LOOK_INTERVAL, SETTLING_INTERVAL};
use crate::activity::Activity;
use crate::dialogue::clock::{Look, Spender};
use crate::{Ending, Speaker, native};

impl Conversation<'_> {
    pub(super) fn time_until_look(&self) -> Duration {
        let mut interval = LOOK_INTERVAL;
        if self.limits_apply() {
            let left = self.rules.limits.timeout.saturating_sub(self.clock.driver_time);
            interval = left.clamp(SETTLING_INTERVAL, LOOK_INTERVAL);
        }
        interval.saturating_sub(self.last_look.elapsed())
    }

    pub(super) fn driver_time(&self) -> Duration {
        match self.final_driver_time {
            Some(time) => time,
            None => self.clock.driver_time + self.last_look.elapsed(),
        }
    }

    /// Charges the time since the last look, and says whether a side has run out.
    pub(super) fn stop_at_time_limits(&mut self) -> bool {
        let now = Instant::now();
        let time = now - std::mem::replace(&mut self.last_look, now);
        if !self.limits_apply() {
            return false;
        }
        let spender = match (self.driver.exited_at, self.referee.exited_at) {
            (Some(_), Some(_)) => return false,
            (None, Some(_)) => Spender::Driver,
            (_, None) => self.look().spender(),
        };
        self.clock.charge(spender, time);
        if self.clock.referee_is_out_of_time() {
            if !self.referee_polls_in_vain() {
                self.referee.ending = Some(Ending::TimedOut);
            } else if self.driver.exited_at.is_none() {
                self.driver.ending = Some(Ending::TimedOut);
            }
            return true;
        }
        if self.clock.driver_time < self.rules.limits.timeout {
            return self.has_crashed_unconnected();
        }
        if self.driver.exited_at.is_none() {
            self.driver.ending = Some(Ending::TimedOut);
            return true;
        }
        // The driver exited in time, and the referee may have been waiting for it ever since.
        spender != Spender::StalledReferee && self.driver.ending.is_some()
    }

    /// A referee that looks at its port between short sleeps has not stalled by its own fault, if the
    /// driver never came or has crashed.
    fn referee_polls_in_vain(&self) -> bool {
        let is_drivers_turn = !self.traffic.has_had_connection() || self.driver_has_crashed();
        self.naps.are_repeated() && self.traffic.referee_listens() && is_drivers_turn
    }

    fn driver_has_crashed(&self) -> bool {
        self.driver.ending.as_ref().is_some_and(|ending| *ending != Ending::Exited(0))
    }

    /// The referee would wait for it until the limit. One that is about to give up gets a moment.
    fn has_crashed_unconnected(&self) -> bool {
        self.driver_has_crashed()
            && self.driver.exited_at.is_some_and(|time| time.elapsed() > EXIT_PATIENCE)
            && self.traffic.referee_awaits_connection()
            && (self.from_driver.received == 0 || self.referee.is_at_rest(EXIT_PATIENCE))
    }

    fn look(&mut self) -> Look {
        let referee = self.referee.activity().unwrap_or(Activity::UNKNOWN);
        let driver = match self.driver.exited_at {
            Some(_) => None,
            None => Some(self.driver.activity().unwrap_or(Activity::UNKNOWN)),
        };
        let mut progress = self.from_driver.consumed() + self.from_referee.received;
        if self.rules.loopback {
            progress += self.referee.pid().and_then(native::segment_count).unwrap_or(0);
        }
        self.naps.note(referee, self.clock.is_stalled());
        let referee_spoke = self.from_referee.received > 0;
        Look {
            driver,
            referee,
            referee_spoke_last: self.recorder.last_speaker() == Some(Speaker::Referee),
            referee_has_unread_input: self.from_driver.unread() > 0,
            made_progress: std::mem::replace(&mut self.progress, progress) != progress,
            referee_polls_port: self.traffic.referee_polls_port(driver, referee, referee_spoke),
            referee_awaits_connection: self.traffic.referee_awaits_connection(),
            loopback: self.rules.loopback,
        }
    }
}
