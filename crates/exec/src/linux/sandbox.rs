//! The runner's side of the sandbox: what its keepers are to set up.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use rustix::process::DumpableBehavior;

use super::IS_NATIVE;
use super::keeper::{Confinement, Keepers};
use crate::Grants;

/// ABI 1 refuses every rename or link between folders, which compilers need, whatever is granted.
pub(super) const OLDEST_USABLE_ABI: u8 = 2;
/// The newest ABI whose rights we ask for.
const NEWEST_ABI: u8 = 9;

pub struct Sandbox {
    pub(super) keepers: Arc<Keepers>,
}

/// The ABI to ask for, or 0 without Landlock. The variable lets tests stand in for older kernels.
pub(super) fn landlock_abi() -> u8 {
    const ASK_VERSION: usize = 1;
    if !*IS_NATIVE {
        return 0;
    }
    // SAFETY: with no attributes and this flag, the call only returns a number.
    let offered =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) };
    let abi = offered.clamp(0, NEWEST_ABI.into()) as u8;
    match std::env::var("TESTFEST_LANDLOCK_ABI").map(|cap| cap.parse()) {
        Ok(Ok(cap)) => abi.min(cap),
        _ => abi,
    }
}

impl Sandbox {
    /// `None` where the kernel has no Landlock.
    pub fn new(grants: &Grants) -> io::Result<Option<Self>> {
        let abi = landlock_abi();
        if abi == 0 {
            return Ok(None);
        }
        // Hides our environment and memory under /proc from programs without capabilities.
        rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        let names = |paths: &[PathBuf]| paths.iter().map(Into::into).collect();
        let confinement = Confinement {
            read: names(&grants.read),
            write: names(&grants.write),
            network: grants.network,
            landlock_abi: (abi >= OLDEST_USABLE_ABI).then_some(abi),
        };
        Ok(Some(Self { keepers: Keepers::new(Some(confinement)) }))
    }
}
