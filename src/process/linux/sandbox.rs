//! Landlock rules are made once in the runner, and each child restricts itself with them.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};
use rustix::process::DumpableBehavior;
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::seccomp::CallFilters;
use super::{IS_NATIVE, check};
use crate::process::{Grants, portable::NO_SANDBOX};

/// The newest rights that we ask for. An older kernel enforces those that it knows.
const RIGHTS: ABI = ABI::V9;

pub struct Sandbox {
    ruleset: OwnedFd,
    filters: CallFilters,
}

fn kernel_abi() -> libc::c_long {
    const ASK_VERSION: usize = 1;
    // SAFETY: with no attributes and this flag, the call only returns a number.
    let abi =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) };
    if *IS_NATIVE { abi } else { 0 }
}

/// What this kernel cannot enforce of the sandbox.
pub fn sandbox_gaps() -> Vec<&'static str> {
    let needs = [
        (3, "the ban on truncating files (Linux 6.2)"),
        (4, "the ban on TCP (Linux 6.7)"),
        (6, "the ban on signals to other processes (Linux 6.12)"),
    ];
    match kernel_abi() {
        ..=0 => vec![NO_SANDBOX],
        abi => needs.into_iter().filter(|&(needed, _)| abi < needed).map(|(_, gap)| gap).collect(),
    }
}

fn ruleset(grants: &Grants) -> Result<Option<OwnedFd>, RulesetError> {
    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(RIGHTS))?
        .scope(Scope::from_all(RIGHTS))?;
    if !grants.network {
        ruleset = ruleset.handle_access(AccessNet::BindTcp | AccessNet::ConnectTcp)?;
    }
    let readable = path_beneath_rules(&grants.read, AccessFs::from_read(RIGHTS));
    let writable = path_beneath_rules(&grants.write, AccessFs::from_all(RIGHTS));
    Ok(ruleset.create()?.add_rules(readable)?.add_rules(writable)?.into())
}

impl Sandbox {
    /// `None` where the kernel has no Landlock.
    pub fn new(grants: &Grants) -> io::Result<Option<Self>> {
        if kernel_abi() <= 0 {
            return Ok(None);
        }
        // Hides our environment and memory under /proc from children without capabilities.
        rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        let Some(ruleset) = ruleset(grants).map_err(io::Error::other)? else {
            return Ok(None);
        };
        let filters = CallFilters::new().map_err(io::Error::other)?;
        Ok(Some(Self { ruleset, filters }))
    }

    /// Runs in the child, so it makes system calls and nothing else.
    pub(super) fn enter(&self) -> io::Result<()> {
        // This also keeps root from regaining its capabilities in execve.
        rustix::thread::set_no_new_privs(true)?;
        let none = CapabilitySet::empty();
        rustix::thread::set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?;
        self.filters.install()?;
        // SAFETY: the call takes plain numbers.
        check(unsafe {
            libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0)
        })
    }
}
