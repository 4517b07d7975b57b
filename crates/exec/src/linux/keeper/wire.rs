//! What the runner and a keeper say to each other.

use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::PollFlags;
use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Ending, Usage, unix::pipe};

/// In one message.
pub const MOST_DESCRIPTORS: usize = 64;
const ANCILLARY_SPACE: usize = rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS));

#[derive(Serialize, Deserialize)]
pub enum Order<P> {
    /// With three pipes, any namespaces to join, and any watch on its room.
    Start { program: P, has_watch: bool, is_held: bool },
    /// An idle keeper ignores it, since it may have crossed the report.
    End,
}

#[derive(Serialize, Deserialize)]
pub enum News {
    /// Only of a program that is held, with its id.
    Started(i32),
    /// With the errno.
    NotStarted(i32),
    /// Only of a program that is not held, and that has left other processes.
    Exited,
    Ended(Report),
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub ending: Ending,
    pub usage: Usage,
    /// Nothing of the execution is left, so the keeper can take another.
    pub is_clean: bool,
    /// It was killed at its first use of `/dev/shm`.
    pub wants_shared_memory: bool,
}

/// A message is its length and its bytes, and may carry descriptors.
pub struct Line(pub UnixStream);

impl Line {
    /// Waits this long for a message, or for the other side to hang up.
    pub fn has_news(&self, longest: Duration) -> bool {
        let events = pipe::wait([(Some(self.0.as_fd()), PollFlags::IN)], longest);
        events.is_ok_and(|[events]| !events.is_empty())
    }

    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
        let body = postcard::to_stdvec(message).map_err(io::Error::other)?;
        let frame = [&(body.len() as u32).to_ne_bytes()[..], &body].concat();
        let mut space = [MaybeUninit::uninit(); ANCILLARY_SPACE];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            ancillary.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        let mut rest = &frame[..];
        while !rest.is_empty() {
            let sent = retry_on_intr(|| {
                let bytes = [IoSlice::new(rest)];
                rustix::net::sendmsg(&self.0, &bytes, &mut ancillary, SendFlags::NOSIGNAL)
            })?;
            rest = &rest[sent..];
            ancillary.clear();
        }
        Ok(())
    }

    pub fn receive<M: DeserializeOwned>(&self) -> io::Result<(M, Vec<OwnedFd>)> {
        let mut start = [0; 4];
        let mut space = [MaybeUninit::uninit(); ANCILLARY_SPACE];
        let mut ancillary = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            let bytes = &mut [IoSliceMut::new(&mut start)];
            rustix::net::recvmsg(&self.0, bytes, &mut ancillary, RecvFlags::CMSG_CLOEXEC)
        })?;
        let mut descriptors = Vec::new();
        for message in ancillary.drain() {
            if let RecvAncillaryMessage::ScmRights(passed) = message {
                descriptors.extend(passed);
            }
        }

        let mut frame = start[..received.bytes].chain(&self.0);
        let mut length = [0; 4];
        frame.read_exact(&mut length)?;
        let mut body = vec![0; u32::from_ne_bytes(length) as usize];
        frame.read_exact(&mut body)?;
        Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, descriptors))
    }
}
