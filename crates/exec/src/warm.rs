//! Warm starts: a program is held where it would first read its case, and forked there for each.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::native::{self, Keepers};
use super::{Ending, Limits, Program, UNLIMITED, execute};

/// So that a program which asks whether there is input goes on to read it.
const NO_CASE: &[u8] = b"\n";
/// Tracing slows a start-up, by less than this.
const SLOWDOWN: u32 = 4;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Mode {
    /// With the name of the folder from which it may read its case too.
    Hold {
        case_folder: Option<Vec<u8>>,
    },
    Fork,
}

/// A held process, which has seen no case. It takes one execution at a time, and ends when dropped.
pub struct Held {
    keepers: Arc<Keepers>,
    peak_bytes: u64,
}

impl Held {
    /// Starts the program with no case. The error says why it cannot be held, as in "it writes a file".
    pub fn start(
        mut program: Program,
        case_folder: Option<&Path>,
        limits: &Limits,
    ) -> Result<Self, String> {
        let keepers = native::own_keepers(&program).ok_or(NEEDS)?;
        let case_folder =
            case_folder.and_then(Path::file_name).map(|name| name.as_encoded_bytes().into());
        program.warm = Some(Mode::Hold { case_folder });
        program.keepers = Some(keepers.clone());
        let limits = Limits { timeout: limits.timeout * SLOWDOWN, ..*limits };
        let execution = execute(&program, NO_CASE, false, &limits);
        match execution.ending {
            // The keeper has ended all but the held process.
            Ending::Signalled(_) | Ending::Exited(_) => {
                Ok(Self { keepers, peak_bytes: execution.usage.unwrap_or_default().peak_bytes })
            }
            Ending::NotStarted(reason) => Err(reason),
            ending => Err(format!("with no case it {}", ending.describe(&limits))),
        }
    }

    /// The same program, for a start in which a fork saves the start-up. If that goes wrong, the
    /// execution ends as `NotStarted`, and this is of no more use.
    pub fn forking(&self, mut program: Program) -> Program {
        program.warm = Some(Mode::Fork);
        program.keepers = Some(self.keepers.clone());
        // A fork does not count all that it shares with the held process.
        if program.quota.memory != UNLIMITED {
            program.quota.memory = program.quota.memory.saturating_sub(self.peak_bytes);
        }
        program
    }

    /// The most that the start-up had in memory.
    pub fn peak_bytes(&self) -> u64 {
        self.peak_bytes
    }
}

const NEEDS: &str = "warm starts take Linux 5.3 on an x86-64 processor";

pub fn has_warm_starts() -> bool {
    cfg!(target_arch = "x86_64") && native::enforces_quotas()
}
