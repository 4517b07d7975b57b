//! Landlock rules are made once in the runner, and each child restricts itself with them.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};
use rustix::process::DumpableBehavior;
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::seccomp::{self, CallFilters};
use super::{IS_NATIVE, check};
use crate::Grants;

/// ABI 1 refuses every rename or link between folders, which compilers need, whatever is granted.
pub(super) const OLDEST_USABLE_ABI: u8 = 2;
/// The newest ABI whose rights we ask for.
const NEWEST_ABI: u8 = 9;

pub struct Sandbox {
    /// `None` where Landlock is too old to use.
    ruleset: Option<OwnedFd>,
    /// `None` on a processor that we have no filters for.
    filters: Option<CallFilters>,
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

fn ruleset(grants: &Grants, abi: ABI) -> Result<Option<OwnedFd>, RulesetError> {
    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
    let scopes = Scope::from_all(abi);
    if !scopes.is_empty() {
        ruleset = ruleset.scope(scopes)?;
    }
    let tcp = AccessNet::from_all(abi) & (AccessNet::BindTcp | AccessNet::ConnectTcp);
    if !grants.network && !tcp.is_empty() {
        ruleset = ruleset.handle_access(tcp)?;
    }
    let readable = path_beneath_rules(&grants.read, AccessFs::from_read(abi));
    let writable = path_beneath_rules(&grants.write, AccessFs::from_all(abi));
    Ok(ruleset.create()?.add_rules(readable)?.add_rules(writable)?.into())
}

impl Sandbox {
    /// `None` where the kernel has no Landlock.
    pub fn new(grants: &Grants) -> io::Result<Option<Self>> {
        let abi = landlock_abi();
        if abi == 0 {
            return Ok(None);
        }
        // Hides our environment and memory under /proc from children without capabilities.
        rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        let ruleset = if abi >= OLDEST_USABLE_ABI {
            ruleset(grants, ABI::from(i32::from(abi))).map_err(io::Error::other)?
        } else {
            None
        };
        let filters =
            seccomp::architecture().map(CallFilters::new).transpose().map_err(io::Error::other)?;
        Ok(Some(Self { ruleset, filters }))
    }

    /// Runs in the child, so it makes system calls and nothing else. Gives the filters' listener.
    pub(super) fn enter(&self) -> io::Result<Option<OwnedFd>> {
        // This also keeps root from regaining its capabilities in execve.
        rustix::thread::set_no_new_privs(true)?;
        let none = CapabilitySet::empty();
        rustix::thread::set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?;
        if let Some(ruleset) = &self.ruleset {
            // SAFETY: the call takes plain numbers.
            check(unsafe {
                libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0)
            })?;
        }
        match &self.filters {
            Some(filters) => filters.install(),
            None => Ok(None),
        }
    }
}
