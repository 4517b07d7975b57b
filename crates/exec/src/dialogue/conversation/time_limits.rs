//! Looks at who holds a dialogue up, and ends it when that side's time is over.

use std::time::{Duration, Instant};

use super::{Conversation, EXIT_PATIENCE, LOOK_INTERVAL, SETTLING_INTERVAL};
use crate::activity::Activity;
use crate::dialogue::clock::Spender;
use crate::dialogue::situation::{Look, Situation};
use crate::{Ending, Speaker, native};

/// A referee that wakes this often in one stall is polling, and not in one long sleep.
const POLLING_NAPS: u32 = 5;

/// What one look leaves for the next.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    driver: Activity,
    referee: Activity,
    /// A count of what the referee had read and written.
    progress: u64,
    refusals: u64,
    referee_was_refused: bool,
    naps: u32,
}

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
        self.final_driver_time.unwrap_or_else(|| self.clock.driver_time + self.last_look.elapsed())
    }

    /// Charges the time since the last look, and says whether a side has run out.
    pub(super) fn stop_at_time_limits(&mut self) -> bool {
        let now = Instant::now();
        let time = now - std::mem::replace(&mut self.last_look, now);
        if !self.limits_apply() {
            return false;
        }
        let situation = match (self.driver.exited_at, self.referee.exited_at) {
            (Some(_), Some(_)) => return false,
            // It has accepted a driver that must still exit.
            (None, Some(_)) => Situation::RefereeWaits,
            (_, None) => self.look().situation(),
        };
        self.clock.charge(situation.spender(), time);
        let stall_is_over = self.clock.referee_is_out_of_time();
        let driver_is_late = self.clock.driver_time >= self.rules.limits.timeout;
        if stall_is_over && situation != Situation::RefereePollsForConnection {
            self.referee.ending = Some(Ending::TimedOut);
            return true;
        }
        let Some(exited_at) = self.driver.exited_at else {
            self.driver.ending = (stall_is_over || driver_is_late).then_some(Ending::TimedOut);
            return self.driver.ending.is_some();
        };
        // The driver exited in time, and the referee may have been waiting for it ever since.
        let referee_waited = driver_is_late && situation.spender() != Spender::StalledReferee;
        // A referee that is about to give up gets a moment.
        let is_hopeless =
            situation == Situation::DriverCrashedUnconnected && exited_at.elapsed() > EXIT_PATIENCE;
        stall_is_over || is_hopeless || (referee_waited && self.driver.ending.is_some())
    }

    fn look(&mut self) -> Look {
        let before = self.seen;
        let connections = &self.traffic.connections;
        let referee = self.referee.activity().unwrap_or(Activity::UNKNOWN);
        let driver_lives = self.driver.exited_at.is_none();
        let driver = driver_lives.then(|| self.driver.activity().unwrap_or(Activity::UNKNOWN));
        let mut progress = self.from_driver.consumed() + self.from_referee.received;
        if self.rules.loopback {
            progress += self.referee.pid().and_then(native::segment_count).unwrap_or(0);
        }
        let refusals = connections.refusals;
        self.seen =
            Seen { driver: driver.unwrap_or_default(), referee, progress, refusals, ..before };
        let driver_ran = self.seen.driver.has_run_since(before.driver);
        let referee_ran = referee.has_run_since(before.referee);
        // A refusal does not name its caller, but only a side that has run can have called. If both
        // have, a referee that has yet to speak is taken to be starting.
        if refusals != before.refusals && (driver_ran || referee_ran) {
            let referee_spoke = self.from_referee.received > 0;
            self.seen.referee_was_refused = referee_ran && (referee_spoke || !driver_ran);
        }
        if !self.clock.is_stalled() {
            self.seen.naps = 0;
        } else if referee_ran && !referee.is_running {
            self.seen.naps += 1;
        }
        Look {
            driver,
            driver_crashed: !matches!(self.driver.ending, None | Some(Ending::Exited(0))),
            driver_spoke: self.from_driver.received > 0,
            referee,
            referee_spoke_last: self.recorder.last_speaker() == Some(Speaker::Referee),
            referee_has_unread_input: self.from_driver.unread() > 0,
            referee_naps: self.seen.naps >= POLLING_NAPS,
            referee_polls_port: self.seen.referee_was_refused
                && connections.driver_is_unreachable(),
            referee_listens: connections.referee_listens(),
            made_progress: progress != before.progress,
            loopback: self.rules.loopback,
            had_connection: connections.has_had_one,
        }
    }
}
