//! What all processes of one execution may use together. Only Linux enforces it.

use serde::{Deserialize, Serialize};

pub const UNLIMITED: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Quota {
    pub memory: u64,
    /// Threads count too.
    pub processes: u64,
}

/// The limit that an execution went past.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Excess {
    Memory(u64),
    Processes(u64),
}

impl Quota {
    pub const NONE: Self = Self { memory: UNLIMITED, processes: UNLIMITED };

    pub fn times(self, factor: u64) -> Self {
        Self {
            memory: self.memory.saturating_mul(factor),
            processes: self.processes.saturating_mul(factor),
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
        }
    }

    /// Completes "the program …".
    pub(super) fn describe(self) -> String {
        let deed = match self {
            Self::Memory(bytes) => format!("used more than {} of memory", text::size(bytes)),
            Self::Processes(count) => format!("had more than {count} processes and threads"),
        };
        format!("{deed} (--{})", self.key())
    }
}
