//! Works out from TCP's segments which side of a dialogue hung up.
//!
//! The order of exits cannot tell: an interpreter closes its sockets while it unwinds, and its peer
//! often exits before it does.

use std::collections::{HashMap, HashSet};

use super::Speaker;

pub const FIN: u8 = 0x01;
pub const SYN: u8 = 0x02;
pub const RST: u8 = 0x04;
const ACK: u8 = 0x10;

/// The ports and the flags of a TCP header.
#[derive(Clone, Copy)]
pub struct Segment {
    pub from: u16,
    pub to: u16,
    pub flags: u8,
}

/// The client's port, and the server's.
type Connection = (u16, u16);

/// How a connection to a port ended.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Refused,
    ClosedByServer,
    ClosedByClient,
}

#[derive(Default)]
pub struct Connections {
    /// Who has been seen to listen on each port. The other side is taken to be its client.
    pub listeners: HashMap<u16, Speaker>,
    requested: HashSet<Connection>,
    open: HashSet<Connection>,
    /// `None` while the latest connection is open.
    latest: Option<(End, u16)>,
    pub refusals: u64,
    pub has_had_one: bool,
}

impl Connections {
    pub fn record(&mut self, Segment { from, to, flags }: Segment) {
        let (from_client, from_server) = ((from, to), (to, from));
        if flags & (SYN | ACK) == SYN {
            self.requested.insert(from_client);
        } else if self.requested.remove(&from_server) {
            if flags & SYN != 0 {
                self.open.insert(from_server);
                self.has_had_one = true;
                self.latest = None;
            } else {
                self.refusals += 1;
                self.latest = Some((End::Refused, from));
            }
        } else if flags & (FIN | RST) != 0 {
            // Only the first end to close counts, since the second merely follows.
            if self.open.remove(&from_server) {
                self.latest = Some((End::ClosedByServer, from));
            } else if self.open.remove(&from_client) {
                self.latest = Some((End::ClosedByClient, to));
            }
        }
    }

    /// Who ended or refused the latest connection. Where it is not known who listened, the driver
    /// is taken to have, so that its crash is reported.
    pub fn hung_up(&self) -> Option<Speaker> {
        let (end, port) = self.latest?;
        let referee_left = match self.listeners.get(&port) {
            Some(Speaker::Referee) => end != End::ClosedByClient,
            Some(Speaker::Driver) => end == End::ClosedByClient,
            None => false,
        };
        Some(if referee_left { Speaker::Referee } else { Speaker::Driver })
    }

    pub fn referee_listens(&self) -> bool {
        self.listeners.values().any(|side| *side == Speaker::Referee)
    }

    /// Whether the latest event is a refusal by a port that is not the referee's.
    pub fn driver_is_unreachable(&self) -> bool {
        matches!(self.latest, Some((End::Refused, _))) && self.hung_up() == Some(Speaker::Driver)
    }
}

#[test]
fn the_first_to_close_the_latest_connection_hung_up() {
    use Speaker::{Driver, Referee};
    let client = |flags| Segment { from: 40000, to: 80, flags };
    let server = |flags| Segment { from: 80, to: 40000, flags };
    let opened = |rest: &[Segment]| [&[client(SYN), server(SYN | ACK)], rest].concat();
    let table = [
        (Some(Referee), opened(&[]), None),
        (Some(Referee), opened(&[server(FIN | ACK), client(FIN | ACK)]), Some(Referee)),
        (Some(Referee), opened(&[client(FIN | ACK), server(RST)]), Some(Driver)),
        (Some(Driver), opened(&[client(RST | ACK)]), Some(Referee)),
        (Some(Driver), opened(&[server(RST | ACK)]), Some(Driver)),
        (Some(Referee), vec![client(SYN), server(RST | ACK)], Some(Referee)),
        (None, vec![client(SYN), server(RST | ACK)], Some(Driver)),
    ];
    for (row, (listener, segments, hung_up)) in table.into_iter().enumerate() {
        let mut connections = Connections::default();
        connections.listeners.extend(listener.map(|side| (80, side)));
        for segment in segments {
            connections.record(segment);
        }
        assert_eq!(connections.hung_up(), hung_up, "row {row}");
    }
}
