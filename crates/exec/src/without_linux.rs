//! Stands in for `linux/` on other systems. There is no sandbox, and only a child's process group
//! is ended with it.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::activity::Activity;
use super::connections::Segment;
use super::{Grants, Program, SandboxGap, Usage};
use crate::child::Spawned;
use crate::system::pipe::{Pipe, PipeRef};
use crate::system::{self, pipe::ChildEnds, process::Pid};
#[cfg(windows)]
pub use crate::windows::spawn::Lease;

pub(super) fn spawn(program: &Program, stdio: ChildEnds, _: bool) -> io::Result<Spawned> {
    system::spawn::spawn(program, stdio)
}

pub enum Keepers {}

pub(super) fn own_keepers(_: &Program) -> Option<Arc<Keepers>> {
    None
}

pub enum Sandbox {}

impl Sandbox {
    pub fn new(_: &Grants) -> io::Result<Option<Self>> {
        Ok(None)
    }

    pub fn shares_memory(&self) -> bool {
        match *self {}
    }

    pub fn share_memory(&self) {}
}

pub fn enforces_quotas() -> bool {
    false
}

pub fn has_private_mounts() -> bool {
    false
}

pub fn sandbox_gaps() -> Vec<SandboxGap> {
    vec![SandboxGap::EVERYTHING]
}

pub fn activity(_: Pid, _: [u64; 2]) -> Option<Activity> {
    None
}

pub enum Network {}

pub fn loopback_gap() -> Option<String> {
    Some("that takes Linux".into())
}

pub enum TcpWatch {}

impl TcpWatch {
    pub fn descriptors(&self) -> [Option<PipeRef<'_>>; 2] {
        match *self {}
    }

    pub fn segments(&self) -> Vec<Segment> {
        match *self {}
    }
}

pub fn watched_network() -> io::Result<(Network, TcpWatch)> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn listening_ports(_: Pid) -> Vec<u16> {
    Vec::new()
}

pub fn segment_count(_: Pid) -> Option<u64> {
    None
}

pub enum ChangeWatch {}

impl ChangeWatch {
    pub fn new() -> Option<Self> {
        None
    }

    pub(crate) fn descriptor(&self) -> Arc<Pipe> {
        match *self {}
    }

    pub fn add(&mut self, _: &Path) -> io::Result<()> {
        match *self {}
    }

    pub fn has_news(&self) -> bool {
        match *self {}
    }

    pub fn take(&mut self) -> Option<HashSet<PathBuf>> {
        match *self {}
    }
}

pub struct Gauge;

impl Gauge {
    pub fn new(_: Pid) -> Self {
        Self
    }

    pub fn read(&mut self) -> Option<Usage> {
        None
    }
}

#[cfg(unix)]
pub enum Lease {}

#[cfg(unix)]
impl Lease {
    pub fn end(self) -> io::Result<(crate::Ending, Usage)> {
        match self {}
    }
}
