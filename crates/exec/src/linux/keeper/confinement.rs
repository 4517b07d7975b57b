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
use super::private_folder::PrivateFolder;
use super::view::{self, Mount, Mounts};
use crate::Quota;
use crate::linux::check;
use crate::linux::owner::{join_owner, make_user_namespace};

#[derive(Clone, Serialize, Deserialize)]
pub struct Confinement {
    pub read: Vec<OsString>,
    pub write: Vec<OsString>,
    pub list: Vec<OsString>,
    pub stand_in: Option<(OsString, OsString)>,
    pub network: bool,
    pub has_mounts: bool,
    /// Without private mounts: whether the stand-in for `/dev/shm` is on.
    pub shares_memory: bool,
    /// `None` where Landlock is too old to use.
    pub landlock_abi: Option<u8>,
}

pub struct Confined {
    ruleset: Option<OwnedFd>,
    /// Without Landlock, a user namespace keeps programs from other teams' files under `/proc`.
    own_users: Option<OwnedFd>,
    private_folders: Vec<PrivateFolder>,
    listener: Listener,
}

impl Confinement {
    /// `owner` is the user namespace that private mounts need, if they need one.
    pub(super) fn apply(mut self, owner: Option<&OwnedFd>) -> io::Result<Confined> {
        let (mut own_users, mut private_folders) = (None, Vec::new());
        if self.has_mounts {
            join_owner(owner)?;
            let lacks_landlock = self.landlock_abi.is_none();
            own_users = lacks_landlock.then(make_user_namespace).transpose()?;
            private_folders = view::enter(self.granted(), &self.list, lacks_landlock)?;
            self.write.extend(private_folders.iter().map(|folder| folder.path.clone().into()));
            self.write.extend(view::TERMINALS.map(OsString::from));
        }
        // Hides our environment and memory under /proc from programs without capabilities.
        rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        // This also keeps root from regaining its capabilities in execve.
        rustix::thread::set_no_new_privs(true)?;
        let ruleset = match self.landlock_abi {
            Some(abi) => self.ruleset(ABI::from(i32::from(abi))).map_err(io::Error::other)?,
            None => None,
        };
        Ok(Confined { ruleset, own_users, private_folders, listener: Listener::start(&self)? })
    }

    fn granted(&self) -> Mounts {
        let readable = self.read.iter().map(|path| (path.into(), Mount::Readable(path.into())));
        let in_place = self.write.iter().map(|path| (path, path));
        let moved = self.stand_in.iter().map(|(source, path)| (source, path));
        let writable = in_place
            .chain(moved)
            .map(|(source, path)| (path.into(), Mount::Writable(source.into())));
        readable.chain(writable).collect()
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
        let listable = path_beneath_rules(&self.list, AccessFs::ReadDir);
        let writable = path_beneath_rules(&self.write, AccessFs::from_all(abi));
        Ok(ruleset.create()?.add_rules(listable)?.add_rules(readable)?.add_rules(writable)?.into())
    }
}

impl Confined {
    /// Called before each execution.
    pub(super) fn begin(&self, quota: Quota) {
        self.listener.heard().max_disk = quota.max_disk;
    }

    /// It waits in a call that only a keeper that `shares_memory` can answer.
    pub(super) fn wants_shared_memory(&self) -> bool {
        self.listener.heard().wants_shared_memory
    }

    /// Outside its room.
    pub(super) fn bytes_written(&self) -> u64 {
        let private = self.private_folders.iter().map(PrivateFolder::bytes_written);
        private.fold(self.listener.heard().refused_bytes, u64::saturating_add)
    }

    /// Whether [`Self::bytes_written`] has counted all files on this device.
    pub(super) fn counts(&self, device: u64) -> bool {
        self.private_folders.iter().any(|folder| folder.device == device)
    }

    /// Called after each execution. Says whether nothing of it is left.
    pub(super) fn clean(&mut self) -> bool {
        // Such objects go only with their namespace.
        let Heard { used_ipc, .. } = std::mem::take(&mut *self.listener.heard());
        !used_ipc && self.private_folders.iter_mut().all(|folder| folder.empty().is_ok())
    }

    /// Runs in the child, so it makes system calls and nothing else.
    pub(super) fn enter(&self) -> io::Result<()> {
        join_owner(self.own_users.as_ref())?;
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
