//! What all processes of one execution may use together. Only Linux enforces it.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::ChangeWatch;
use crate::system::pipe::Pipe;

pub const UNLIMITED: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Quota {
    pub memory: u64,
    /// Threads count too.
    pub processes: u64,
    /// What it may add to its [`Room`].
    pub max_disk: u64,
}

/// The limit that an execution went past.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Excess {
    Memory(u64),
    Processes(u64),
    Disk(u64),
}

/// The folder in which an execution writes its files.
#[derive(Clone, Serialize, Deserialize)]
pub struct Room {
    pub(super) folder: OsString,
    pub(super) bytes_before: u64,
    /// While this has nothing to read, the folder need not be walked.
    #[serde(skip)]
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only a keeper reads it"))]
    pub(super) changes: Option<Arc<Pipe>>,
}

impl Room {
    /// `folder` is as the program sees it.
    pub fn new(folder: &Path, bytes_before: u64, watch: Option<&ChangeWatch>) -> Self {
        Self { folder: folder.into(), bytes_before, changes: watch.map(ChangeWatch::descriptor) }
    }
}

impl Quota {
    pub const NONE: Self = Self { memory: UNLIMITED, processes: UNLIMITED, max_disk: UNLIMITED };

    pub fn times(self, factor: u64) -> Self {
        Self {
            memory: self.memory.saturating_mul(factor),
            processes: self.processes.saturating_mul(factor),
            max_disk: self.max_disk.saturating_mul(factor),
        }
    }

    pub(super) fn excess_of_memory(&self, bytes: u64) -> Option<Excess> {
        (bytes > self.memory).then_some(Excess::Memory(self.memory))
    }
}

impl Excess {
    /// The flag that sets the limit, without its dashes.
    pub fn key(self) -> &'static str {
        match self {
            Self::Memory(_) => "memory",
            Self::Processes(_) => "processes",
            Self::Disk(_) => "max-disk",
        }
    }

    /// Completes "the program …".
    pub(super) fn describe(self) -> String {
        let deed = match self {
            Self::Memory(bytes) => format!("used more than {} of memory", text::size(bytes)),
            Self::Processes(count) => format!("had more than {count} processes and threads"),
            Self::Disk(bytes) => format!("wrote more than {} of files", text::size(bytes)),
        };
        format!("{deed} (--{})", self.key())
    }
}
