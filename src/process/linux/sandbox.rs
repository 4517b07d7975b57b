//! Landlock rules are made once in the runner, and each child restricts itself with them.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};
use rustix::process::DumpableBehavior;
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::{IS_NATIVE, check};
use crate::process::{Grants, portable::NO_SANDBOX};

/// The newest rights that we ask for. An older kernel enforces those that it knows.
const RIGHTS: ABI = ABI::V9;

pub struct Sandbox {
    ruleset: OwnedFd,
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
        Ok(ruleset(grants).map_err(io::Error::other)?.map(|ruleset| Self { ruleset }))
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
        filter_calls()?;
        // SAFETY: the call takes plain numbers.
        check(unsafe {
            libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0)
        })
    }
}

/// Makes `setsid` and `setpgid` do nothing, so that ending the group ends every descendant,
/// and refuses `prlimit` on other processes, which Landlock does not cover.
fn filter_calls() -> io::Result<()> {
    const ARCHITECTURE: u32 = if cfg!(target_arch = "aarch64") { 0xc000_00b7 } else { 0xc000_003e };
    // Offsets into `seccomp_data`.
    const NUMBER: u32 = 0;
    const CALLERS_ARCHITECTURE: u32 = 4;
    const FIRST_ARGUMENT: u32 = 16;
    let op = |code: u32, k: u32, jt, jf| libc::sock_filter { code: code as u16, jt, jf, k };
    let (load, equals) =
        (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, libc::BPF_JMP | libc::BPF_JEQ);
    let mut filter = [
        op(load, CALLERS_ARCHITECTURE, 0, 0),
        op(equals, ARCHITECTURE, 0, 7),
        op(load, NUMBER, 0, 0),
        op(equals, libc::SYS_setsid as u32, 6, 0),
        op(equals, libc::SYS_setpgid as u32, 5, 0),
        op(equals, libc::SYS_prlimit64 as u32, 0, 3),
        op(load, FIRST_ARGUMENT, 0, 0),
        op(equals, 0, 1, 0),
        op(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EPERM as u32, 0, 0),
        op(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0),
        op(libc::BPF_RET, libc::SECCOMP_RET_ERRNO, 0, 0),
    ];
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // SAFETY: the kernel copies the program, which lives until the call returns.
    check(unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW,
            &raw const program,
        )
    })
}
