//! What a dialogue's own network tells about its two sides.

use crate::Speaker;
use crate::connections::Connections;
use crate::native::{self, TcpWatch};
use crate::system::pipe::{Events, PipeRef};
use crate::system::process::Pid;

/// A port is announced early, and a long dialogue must not pay for a search with each message.
const MOST_SEARCHES: usize = 32;

/// Without a watch it tells nothing, and costs nothing.
#[derive(Default)]
pub struct Traffic {
    watch: Option<TcpWatch>,
    pub connections: Connections,
    searches: usize,
}

impl Traffic {
    pub fn new(watch: TcpWatch) -> Self {
        Self { watch: Some(watch), ..Self::default() }
    }

    pub fn watched(&self) -> [(Option<PipeRef<'_>>, Events); 2] {
        let descriptors = self.watch.as_ref().map(TcpWatch::descriptors).unwrap_or_default();
        descriptors.map(|descriptor| (descriptor, Events::IN))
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
    pub fn find_listeners(&mut self, side: Speaker, leader: Option<Pid>) {
        let listeners = &mut self.connections.listeners;
        if self.watch.is_some()
            && listeners.is_empty()
            && self.searches < MOST_SEARCHES
            && let Some(leader) = leader
        {
            self.searches += 1;
            listeners.extend(native::listening_ports(leader).into_iter().map(|port| (port, side)));
        }
    }

    pub fn may_have_had_connection(&self) -> bool {
        self.watch.is_none() || self.connections.has_had_one
    }
}
