//! The loop of one dialogue: it relays, decides when each side sees end of file, and stops.

mod time_limits;

use std::io;
use std::time::{Duration, Instant};

use time_limits::Seen;

use super::clock::Clock;
use super::pace::Pace;
use super::relay::Relay;
use super::ruling::{self, ACCEPT, Facts, REJECT};
use super::side::{Side, Started};
use super::traffic::Traffic;
use super::{Dialogue, DialogueOutcome, DialogueRules};
use crate::interrupt;
use crate::system::pipe::{self, Events};
use crate::transcript::Recorder;
use crate::{Ending, Speaker};

/// How often we look at who is spending time.
const LOOK_INTERVAL: Duration = Duration::from_millis(20);
/// How often we look while a decision waits for a side to come to rest.
const SETTLING_INTERVAL: Duration = Duration::from_millis(2);
/// How long a side that may be on its way out can keep running before it counts as staying.
const EXIT_PATIENCE: Duration = Duration::from_millis(500);
/// The longest that a referee can work on a crashed driver's last words before it gets end of file.
const READING_PATIENCE: Duration = Duration::from_secs(5);

pub struct Conversation<'a> {
    rules: &'a DialogueRules,
    driver: Side,
    referee: Side,
    from_driver: Relay,
    from_referee: Relay,
    traffic: Traffic,
    recorder: Recorder,
    pace: Pace,
    clock: Clock,
    last_look: Instant,
    seen: Seen,
    /// The driver's own time, once it has exited.
    final_driver_time: Option<Duration>,
}

impl<'a> Conversation<'a> {
    pub fn new(
        driver: Started,
        referee: Started,
        traffic: Traffic,
        rules: &'a DialogueRules,
    ) -> io::Result<Self> {
        Ok(Self {
            rules,
            from_driver: Relay::new(driver.stdout, referee.stdin)?,
            from_referee: Relay::new(referee.stdout, driver.stdin)?,
            driver: driver.side,
            referee: referee.side,
            traffic,
            recorder: Recorder::default(),
            pace: Pace::new(),
            clock: Clock::new(rules.referee_time),
            last_look: Instant::now(),
            seen: Seen::default(),
            final_driver_time: None,
        })
    }

    pub fn run(mut self) -> Dialogue {
        let conversed = self.converse();
        let seconds = self.driver_time().as_secs_f64();
        // Otherwise it would see the stopped driver's sockets close, and write that the driver left.
        self.referee.freeze();
        // What a side said just before the end may not have been relayed.
        self.recorder.record(Speaker::Referee, self.from_referee.receive(true));
        self.recorder.record(Speaker::Driver, self.from_driver.receive(true));
        // Only its end shows whether it has kept to its quota.
        let driver_stderr = self.driver.finish();
        let outcome = match conversed {
            Ok(()) => ruling::rule(&self.facts()),
            Err(error) => DialogueOutcome::RefereeFailed(Ending::NotStarted(error.to_string())),
        };
        Dialogue {
            outcome,
            was_accepted: self.referee.ending == Some(ACCEPT),
            seconds,
            driver_stderr,
            usage: self.driver.usage,
            referee_stderr: self.referee.finish(),
            replay: self.recorder.take_replay(),
            transcript: self.recorder.finish(),
        }
    }

    fn converse(&mut self) -> io::Result<()> {
        while !interrupt::happened() {
            // Taken before the wait, so that a timeout rests on one last poll past the deadline.
            let until_look = self.time_until_look();
            self.exchange(until_look.min(self.longest_wait()))?;
            self.record_endings()?;
            if self.has_flooded() {
                self.driver.ending = Some(Ending::Flooded);
                break;
            }
            if self.is_decided() || (until_look.is_zero() && self.stop_at_time_limits()) {
                break;
            }
            self.pass_on_silence();
        }
        Ok(())
    }

    fn longest_wait(&self) -> Duration {
        if self.pace.expects_message() {
            Duration::ZERO
        } else if self.is_settling() {
            SETTLING_INTERVAL
        } else {
            LOOK_INTERVAL
        }
    }

    /// A message costs three system calls: this poll, a read and a write.
    fn exchange(&mut self, longest: Duration) -> io::Result<()> {
        let [driver_exit, driver_stderr] = self.driver.watched();
        let [referee_exit, referee_stderr] = self.referee.watched();
        let [ipv4, ipv6] = self.traffic.watched();
        let watched = [
            self.from_driver.watched(),
            self.from_referee.watched(),
            driver_exit,
            driver_stderr,
            referee_exit,
            referee_stderr,
            ipv4,
            ipv6,
            (interrupt::waker(), Events::IN),
        ];
        let events = pipe::wait(watched, longest)?;
        self.relay(Speaker::Driver, events[0]);
        self.relay(Speaker::Referee, events[1]);
        self.driver.attend([events[2], events[3]]);
        self.referee.attend([events[4], events[5]]);
        // A poll looks at its descriptors one by one, so it can show an exit without the segments
        // that came before.
        let has_segments = !(events[6] | events[7]).is_empty();
        if (has_segments || self.referee.exited_at.is_some()) && self.traffic.read() {
            self.traffic.find_listeners(Speaker::Referee, self.referee.pid());
            self.traffic.find_listeners(Speaker::Driver, self.driver.pid());
        }
        Ok(())
    }

    fn relay(&mut self, speaker: Speaker, events: Events) {
        let (relay, side) = match speaker {
            Speaker::Driver => (&mut self.from_driver, &self.driver),
            Speaker::Referee => (&mut self.from_referee, &self.referee),
        };
        let has_ended = side.ending.is_some();
        if events.is_empty() && !has_ended {
            return;
        }
        let bytes = relay.receive(has_ended);
        self.recorder.record(speaker, bytes);
        if !bytes.is_empty() {
            self.pace.note_message();
            self.traffic.find_listeners(speaker, side.pid());
        }
        relay.deliver();
    }

    fn record_endings(&mut self) -> io::Result<()> {
        if self.driver.exited_at.is_some() {
            self.final_driver_time = Some(self.driver_time());
            self.from_referee.discard();
        }
        if self.referee.exited_at.is_some() {
            self.from_driver.discard();
        }
        // A helper of the driver may still hold output for which the referee has had no room.
        if !self.from_driver.has_backlog() || self.clock.driver_time >= self.rules.limits.timeout {
            self.driver.record_ending(self.from_driver.silent_since.is_some())?;
        }
        self.referee.record_ending(self.from_referee.silent_since.is_some())
    }

    fn has_flooded(&self) -> bool {
        self.from_driver.received > self.rules.limits.max_output && self.limits_apply()
    }

    /// Once the referee has gone, only a driver that must still exit by itself can break a limit.
    fn limits_apply(&self) -> bool {
        self.referee.exited_at.is_none() || self.driver_must_exit()
    }

    fn driver_must_exit(&self) -> bool {
        self.referee.ending == Some(ACCEPT) && !self.rules.stop_driver
    }

    fn is_decided(&self) -> bool {
        let (Some(ending), Some(exited_at)) = (&self.referee.ending, self.referee.exited_at) else {
            return false;
        };
        if self.driver.exited_at.is_some() {
            // Its last output counts towards a flood.
            let is_drained = self.from_driver.silent_since.is_some();
            return self.driver.ending.is_some() && (is_drained || !self.driver_must_exit());
        }
        match *ending {
            ACCEPT if self.rules.stop_driver => is_staying(&self.driver, exited_at),
            ACCEPT => false,
            REJECT if self.facts().referee_met_silence() => is_staying(&self.driver, exited_at),
            _ => true,
        }
    }

    fn is_settling(&self) -> bool {
        self.from_driver.withholds_end_of_file()
            || self.from_referee.withholds_end_of_file()
            || !self.limits_apply()
    }

    fn pass_on_silence(&mut self) {
        if self.from_driver.withholds_end_of_file() && self.referee_may_see_end_of_file() {
            self.from_driver.give_end_of_file();
        }
        if self.from_referee.withholds_end_of_file() && self.driver_may_see_end_of_file() {
            self.from_referee.give_end_of_file();
        }
    }

    fn referee_may_see_end_of_file(&self) -> bool {
        let Some(since) = self.from_driver.silent_since else { return false };
        match self.driver.ending {
            None => is_staying(&self.driver, since),
            Some(Ending::Exited(0)) => true,
            // The referee first gets to reject what was said. Then a wrong answer just before a
            // crash has one outcome, whichever side is faster.
            Some(_) => {
                let waited = since.elapsed();
                let asks_for_more = self.referee.activity().is_none_or(|seen| seen.awaits_other);
                (asks_for_more && self.referee.is_at_rest(waited))
                    || waited > READING_PATIENCE.min(self.rules.referee_time / 2)
            }
        }
    }

    /// A driver that is about to be stopped never does, so it cannot crash on it.
    fn driver_may_see_end_of_file(&self) -> bool {
        let Some(since) = self.from_referee.silent_since else { return false };
        self.driver_must_exit() || is_staying(&self.referee, since)
    }

    fn facts(&self) -> Facts {
        let mut hung_up = self.traffic.connections.hung_up();
        if hung_up.is_none() && self.from_referee.gave_end_of_file {
            hung_up = Some(Speaker::Referee);
        }
        Facts {
            driver: self.driver.ending.clone(),
            referee: self.referee.ending.clone(),
            driver_spoke: self.from_driver.received > 0,
            referee_got_end_of_file: self.from_driver.gave_end_of_file,
            hung_up,
            stop_driver: self.rules.stop_driver,
            used_tcp: self.rules.loopback && self.traffic.may_have_had_connection(),
        }
    }
}

/// Whether a side has shown that it is not in the middle of exiting. A program closes its
/// descriptors some time before its exit can be seen.
fn is_staying(side: &Side, since: Instant) -> bool {
    let waited = since.elapsed();
    side.exited_at.is_none() && (waited > EXIT_PATIENCE || side.is_at_rest(waited))
}
