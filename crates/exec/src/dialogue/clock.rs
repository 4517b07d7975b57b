//! Divides a dialogue's time between the driver and the referee.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spender {
    Driver,
    Referee,
    /// The referee, while nothing that the driver could do would move the dialogue on.
    StalledReferee,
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

#[test]
fn credit_is_bounded_and_only_an_unbroken_stall_fails_the_referee() {
    let seconds = Duration::from_secs;
    let mut clock = Clock::new(seconds(10));
    for _ in 0..3 {
        clock.charge(Spender::StalledReferee, seconds(3));
        clock.charge(Spender::Referee, seconds(1));
        assert!(!clock.referee_is_out_of_time());
    }
    assert_eq!(clock.driver_time, seconds(2));
    clock.charge(Spender::StalledReferee, seconds(11));
    assert!(clock.referee_is_out_of_time());
    assert_eq!(clock.driver_time, seconds(2));
}
