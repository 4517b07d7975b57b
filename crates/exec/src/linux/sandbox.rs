//! The runner's side of the sandbox: what its keepers are to set up.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

use rustix::process::DumpableBehavior;

use super::IS_NATIVE;
use super::keeper::{Confinement, Keepers};
use super::owner::owner;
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

/// Whether a sandbox has a `/tmp` of its own, and can put one folder in the place of another.
pub fn has_private_mounts() -> bool {
    // A system may allow the namespace and refuse the mounts, so all of it is tried.
    static PROBE: LazyLock<bool> =
        LazyLock::new(|| owner().is_ok() && keepers(&Grants::default(), true).can_start());
    *PROBE
}

impl Sandbox {
    /// `None` where there is neither Landlock nor a namespace.
    pub fn new(grants: &Grants) -> io::Result<Option<Self>> {
        if landlock_abi() == 0 && !has_private_mounts() {
            return Ok(None);
        }
        // Hides our environment and memory under /proc from programs without capabilities.
        rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        Ok(Some(Self { keepers: keepers(grants, has_private_mounts()) }))
    }

    /// Without private mounts, the first program to use `/dev/shm` is killed, and turns this on. It
    /// must then be run again.
    pub fn shares_memory(&self) -> bool {
        self.keepers.shares_memory.load(Relaxed)
    }

    /// For a program that is run only once.
    pub fn share_memory(&self) {
        self.keepers.shares_memory.store(true, Relaxed);
    }
}

fn keepers(grants: &Grants, has_mounts: bool) -> Arc<Keepers> {
    let names = |paths: &[PathBuf]| paths.iter().map(Into::into).collect();
    Keepers::new(Some(Confinement {
        read: names(&grants.read),
        write: names(&grants.write),
        list: names(&grants.list),
        stand_in: grants.stand_in.as_ref().map(|(source, path)| (source.into(), path.into())),
        network: grants.network,
        has_mounts,
        shares_memory: false,
        landlock_abi: Some(landlock_abi()).filter(|&abi| abi >= OLDEST_USABLE_ABI),
    }))
}
