//! What a dialogue's own network tells about its two sides.

use std::os::fd::BorrowedFd;

use rustix::event::PollFlags;

use super::side::Side;
use crate::Speaker;
use crate::activity::Activity;
use crate::connections::Connections;
use crate::native::{self, TcpWatch};

/// A port is announced early, and a long dialogue must not pay for a search with each message.
const MOST_SEARCHES: usize = 32;

/// Without a watch it tells nothing, and costs nothing.
#[derive(Default)]
pub struct Traffic {
    watch: Option<TcpWatch>,
    connections: Connections,
    searches: usize,
    /// The refusals, and the switches of the driver and the referee, by the last look.
    refusals: u64,
    switches: [u64; 2],
    referee_was_refused: bool,
}

impl Traffic {
    pub fn new(watch: TcpWatch) -> Self {
        Self { watch: Some(watch), ..Self::default() }
    }

    pub fn watched(&self) -> [(Option<BorrowedFd<'_>>, PollFlags); 2] {
        let descriptors = self.watch.as_ref().map(TcpWatch::descriptors).unwrap_or_default();
        descriptors.map(|descriptor| (descriptor, PollFlags::IN))
    }

    /// Says whether a connection was opened or closed.
    pub fn read(&mut self) -> bool {
        let Some(watch) = &self.watch else { return false };
        let segments = watch.segments();
        for &segment in &segments {
            self.connections.record(segment);
        }
        !segments.is_empty() && !self.connections.driver_is_unreachable()
    }

    /// Called before a message is delivered, this finds an announced port before it is used.
    pub fn find_listeners(&mut self, name: Speaker, side: &Side) {
        if self.watch.is_none() || self.connections.knows_a_listener() {
            return;
        }
        if self.searches < MOST_SEARCHES
            && let Some(pid) = side.pid()
        {
            self.searches += 1;
            for port in native::listening_ports(pid) {
                self.connections.add_listener(port, name);
            }
        }
    }

    pub fn hung_up(&self) -> Option<Speaker> {
        self.connections.hung_up()
    }

    pub fn referee_listens(&self) -> bool {
        self.connections.referee_listens()
    }

    pub fn has_had_connection(&self) -> bool {
        self.connections.has_had_one
    }

    pub fn may_have_had_connection(&self) -> bool {
        self.watch.is_none() || self.has_had_connection()
    }

    pub fn referee_awaits_connection(&self) -> bool {
        self.connections.referee_awaits_first()
    }

    /// Called once for each look. A refusal does not name its caller, but only a side that has run
    /// can have called. If both have, a referee that has yet to speak is taken to be starting.
    pub fn referee_polls_port(
        &mut self,
        driver: Option<Activity>,
        referee: Activity,
        referee_spoke: bool,
    ) -> bool {
        let driver = driver.unwrap_or_default();
        let driver_ran = driver.is_running || driver.switches != self.switches[0];
        let referee_ran = referee.is_running || referee.switches != self.switches[1];
        if self.connections.refusals != self.refusals && (driver_ran || referee_ran) {
            self.referee_was_refused = referee_ran && (referee_spoke || !driver_ran);
        }
        self.refusals = self.connections.refusals;
        self.switches = [driver.switches, referee.switches];
        self.referee_was_refused && self.connections.driver_is_unreachable()
    }
}
