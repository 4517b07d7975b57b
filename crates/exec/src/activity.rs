//! What a program and its descendants are doing at one moment.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Activity {
    /// A thread is on a processor, or waits for one or for a disk.
    pub is_running: bool,
    /// A thread is blocked on a pipe to the other side, on a socket, or on a set of descriptors.
    pub awaits_other: bool,
    /// How often its threads have left a processor. A change shows that one has run.
    pub switches: u64,
}

impl Activity {
    /// Stands in where the system does not tell. It earns a referee no time, and no blame.
    pub const UNKNOWN: Self = Self { is_running: false, awaits_other: true, switches: 0 };

    pub fn has_run_since(self, before: Self) -> bool {
        self.is_running || self.switches != before.switches
    }
}
