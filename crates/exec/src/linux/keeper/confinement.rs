//! The sandbox, as a keeper sets it up once for all the programs that it starts.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};
use rustix::process::DumpableBehavior;
use rustix::thread::{CapabilitySet, CapabilitySets};
use serde::{Deserialize, Serialize};

use super::listener::{Heard, Listener};
use crate::Quota;
use crate::linux::check;

#[derive(Serialize, Deserialize)]
pub struct Confinement {
    pub read: Vec<OsString>,
    pub write: Vec<OsString>,
    pub network: bool,
    /// `None` where Landlock is too old to use.
    pub landlock_abi: Option<u8>,
}

pub struct Confined {
    ruleset: Option<OwnedFd>,
    listener: Listener,
}

impl Confinement {
    pub(super) fn apply(self) -> io::Result<Confined> {
        // Hides our environment and memory under /proc from programs without capabilities.
        rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        // This also keeps root from regaining its capabilities in execve.
        rustix::thread::set_no_new_privs(true)?;
        let ruleset = match self.landlock_abi {
            Some(abi) => self.ruleset(ABI::from(i32::from(abi))).map_err(io::Error::other)?,
            None => None,
        };
        Ok(Confined { ruleset, listener: Listener::start()? })
    }

    fn ruleset(&self, abi: ABI) -> Result<Option<OwnedFd>, RulesetError> {
        let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
        let scopes = Scope::from_all(abi);
        if !scopes.is_empty() {
            ruleset = ruleset.scope(scopes)?;
        }
        let tcp = AccessNet::from_all(abi) & (AccessNet::BindTcp | AccessNet::ConnectTcp);
        if !self.network && !tcp.is_empty() {
            ruleset = ruleset.handle_access(tcp)?;
        }
        let readable = path_beneath_rules(&self.read, AccessFs::from_read(abi));
        let writable = path_beneath_rules(&self.write, AccessFs::from_all(abi));
        Ok(ruleset.create()?.add_rules(readable)?.add_rules(writable)?.into())
    }
}

impl Confined {
    /// Called before each execution.
    pub(super) fn begin(&self, quota: Quota) {
        *self.listener.heard() = Heard { max_disk: quota.max_disk, ..Heard::default() };
    }

    /// Outside its room.
    pub(super) fn bytes_written(&self) -> u64 {
        self.listener.heard().refused_bytes
    }

    /// Runs in the child, so it makes system calls and nothing else.
    pub(super) fn enter(&self) -> io::Result<()> {
        let none = CapabilitySet::empty();
        rustix::thread::set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?;
        let Some(ruleset) = &self.ruleset else { return Ok(()) };
        // SAFETY: the call takes plain numbers.
        check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
    }
}
