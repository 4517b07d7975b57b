//! Shows how the TCP connections of a dialogue's own network begin and end.
//!
//! A raw socket gets a copy of each segment in its network, in the order of delivery: see raw(7).

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::net::{AddressFamily, SocketFlags, SocketType, ipproto};

use super::{Network, check};
use crate::connections::{FIN, RST, SYN, Segment};

/// Where a TCP header has its flags.
const FLAGS_AT: usize = 13;
/// Keeps a storm of connections from holding up the relay.
const MOST_AT_ONCE: usize = 1024;

pub struct TcpWatch {
    /// Either is `None` where the kernel lacks or refuses it.
    ipv4: Option<OwnedFd>,
    ipv6: Option<OwnedFd>,
}

pub fn watched_network() -> io::Result<(Network, TcpWatch)> {
    let mut watch = TcpWatch { ipv4: None, ipv6: None };
    let network = Network::new(|| {
        watch.ipv4 = raw_socket(AddressFamily::INET).ok();
        watch.ipv6 = raw_socket(AddressFamily::INET6).ok();
        Ok(())
    })?;
    Ok((network, watch))
}

/// Its filter lets no segment of mere data through, so a game's moves cost us nothing.
fn raw_socket(family: AddressFamily) -> io::Result<OwnedFd> {
    use libc::{BPF_B, BPF_IMM, BPF_IND, BPF_JMP, BPF_JSET, BPF_LD, BPF_LDX, BPF_MSH, BPF_RET};
    let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
    let socket = rustix::net::socket_with(family, SocketType::RAW, flags, Some(ipproto::TCP))?;
    let step = |code: u32, k: u32, jf: u8| libc::sock_filter { code: code as u16, jt: 0, jf, k };
    // Only IPv4 puts its own header before TCP's.
    let header_length = if family == AddressFamily::INET { BPF_B | BPF_MSH } else { BPF_IMM };
    let mut filter = [
        step(BPF_LDX | header_length, 0, 0),
        step(BPF_LD | BPF_B | BPF_IND, FLAGS_AT as u32, 0),
        step(BPF_JMP | BPF_JSET, (FIN | SYN | RST).into(), 1),
        step(BPF_RET, u32::MAX, 0),
        step(BPF_RET, 0, 0),
    ];
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // SAFETY: the kernel only copies the program, which lives until the call returns.
    check(unsafe {
        libc::setsockopt(
            socket.as_raw_fd(),
            libc::SOL_SOCKET,
            libc::SO_ATTACH_FILTER,
            (&raw const program).cast(),
            size_of_val(&program) as libc::socklen_t,
        )
    })?;
    Ok(socket)
}

impl TcpWatch {
    pub fn descriptors(&self) -> [Option<BorrowedFd<'_>>; 2] {
        [self.ipv4.as_ref().map(AsFd::as_fd), self.ipv6.as_ref().map(AsFd::as_fd)]
    }

    /// Those since the last call.
    pub fn segments(&self) -> Vec<Segment> {
        let mut segments = Vec::new();
        let mut packet = [0; 128];
        for (socket, has_ip_header) in [(&self.ipv6, false), (&self.ipv4, true)] {
            let Some(socket) = socket else { continue };
            while segments.len() < MOST_AT_ONCE && rustix::io::read(socket, &mut packet).is_ok() {
                let start = if has_ip_header { 4 * usize::from(packet[0] & 0xf) } else { 0 };
                let header = &packet[start..];
                segments.push(Segment {
                    from: u16::from_be_bytes([header[0], header[1]]),
                    to: u16::from_be_bytes([header[2], header[3]]),
                    flags: header[FLAGS_AT],
                });
            }
        }
        segments
    }
}
