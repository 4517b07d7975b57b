//! Filters for the system calls that Landlock does not cover.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch,
};

use super::check;

/// A system call, and the rules of which it must match one. With no rules it always matches.
type Call = (libc::c_long, Vec<SeccompRule>);

/// Compiled in the runner, because a child may not allocate.
pub(super) struct CallFilters {
    /// Refers some calls to the `CallListener`.
    referring: BpfProgram,
    /// Stands in for `referring` where no listener can be had.
    refusing: BpfProgram,
}

/// `None` on a processor that seccompiler does not know.
pub(super) fn architecture() -> Option<TargetArch> {
    TargetArch::try_from(std::env::consts::ARCH).ok()
}

impl CallFilters {
    pub fn new(architecture: TargetArch) -> Result<Self, BackendError> {
        let prlimit = setting_limits_by_id()?;
        let referred =
            [prlimit.clone(), (libc::SYS_setsid, Vec::new()), (libc::SYS_setpgid, Vec::new())];
        let mut referring = compile(referred, libc::SECCOMP_RET_USER_NOTIF, architecture)?;
        let refuse = libc::SECCOMP_RET_ERRNO | libc::EPERM as u32;
        let mut refusing = compile([prlimit], refuse, architecture)?;
        // As root, tar and its like restore owners, and fail if they cannot. The capability for
        // that would reach every file of the system, so the calls succeed and change nothing.
        if rustix::process::geteuid().is_root() {
            let calls = CHOWN_CALLS.iter().map(|&call| (call, Vec::new()));
            let succeed = libc::SECCOMP_RET_ERRNO;
            let skipping_chown = compile(calls, succeed, architecture)?;
            append(&mut referring, &skipping_chown);
            append(&mut refusing, &skipping_chown);
        }
        Ok(Self { referring, refusing })
    }

    /// Runs in the child, so it makes system calls and nothing else. Gives the listener.
    pub fn install(&self) -> io::Result<Option<OwnedFd>> {
        match install(&self.referring, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER) {
            // SAFETY: with this flag the call returns a new descriptor.
            Ok(listener) => Ok(Some(unsafe { OwnedFd::from_raw_fd(listener as RawFd) })),
            // A process can have one listener, and some containers have taken it.
            Err(error) if error.raw_os_error() == Some(libc::EBUSY) => {
                install(&self.refusing, 0)?;
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}

const CHOWN_CALLS: &[libc::c_long] = &[
    libc::SYS_fchown,
    libc::SYS_fchownat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
];

/// `prlimit` with new limits, on any process but 0, which stands for the caller.
fn setting_limits_by_id() -> Result<Call, BackendError> {
    let names_a_process = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, 0)?;
    let has_new_limits = SeccompCondition::new(2, SeccompCmpArgLen::Qword, SeccompCmpOp::Ne, 0)?;
    Ok((libc::SYS_prlimit64, vec![SeccompRule::new(vec![names_a_process, has_new_limits])?]))
}

/// A filter that gives these calls the kernel's `action`, and allows all others.
fn compile(
    calls: impl IntoIterator<Item = Call>,
    action: u32,
    architecture: TargetArch,
) -> Result<BpfProgram, BackendError> {
    #[allow(clippy::useless_conversion, reason = "a long has 32 bits on some processors")]
    let calls: BTreeMap<i64, _> =
        calls.into_iter().map(|(call, rules)| (call.into(), rules)).collect();
    let filter =
        SeccompFilter::new(calls, SeccompAction::Allow, SeccompAction::Trap, architecture)?;
    let mut program = BpfProgram::try_from(filter)?;
    for instruction in &mut program {
        if u32::from(instruction.code) == libc::BPF_RET {
            instruction.k = match instruction.k {
                // seccompiler has no action for a listener, so `Trap` held the place.
                libc::SECCOMP_RET_TRAP => action,
                // It would kill a program built for another architecture, but a 32-bit driver must run.
                _ => libc::SECCOMP_RET_ALLOW,
            };
        }
    }
    Ok(program)
}

/// Hands the calls that `filter` allows on to `next`. The kernel compiles each filter that a child
/// installs, so one long filter is cheaper than two.
fn append(filter: &mut BpfProgram, next: &BpfProgram) {
    let length = filter.len();
    for (index, instruction) in filter.iter_mut().enumerate() {
        if u32::from(instruction.code) == libc::BPF_RET && instruction.k == libc::SECCOMP_RET_ALLOW
        {
            instruction.code = (libc::BPF_JMP | libc::BPF_JA) as u16;
            instruction.k = (length - index - 1) as u32;
        }
    }
    filter.extend_from_slice(next);
}

fn install(filter: &BpfProgram, flags: libc::c_ulong) -> io::Result<libc::c_long> {
    let program =
        libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut().cast() };
    // `seccompiler::apply_filter` cannot pass this flag, and without it some kernels slow the child
    // down with a defence against speculation.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: both crates lay out an instruction as the kernel does. The kernel only copies the
    // program, which lives until the call returns.
    let result = unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    };
    check(result)?;
    Ok(result)
}

#[test]
fn no_filter_kills_a_program_of_another_architecture() {
    let CallFilters { referring, refusing } = CallFilters::new(TargetArch::x86_64).unwrap();
    let harmless = [libc::SECCOMP_RET_ALLOW, libc::SECCOMP_RET_ERRNO, libc::SECCOMP_RET_USER_NOTIF];
    for instruction in [referring, refusing].concat() {
        if u32::from(instruction.code) == libc::BPF_RET {
            assert!(harmless.contains(&(instruction.k & libc::SECCOMP_RET_ACTION_FULL)));
        }
    }
}
