//! Filters for the system calls that Landlock does not cover.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch,
};

use super::Confinement;
use super::shared_memory::{LINKING, OPENING, UNLINKING};
use crate::linux::check;

/// As an argument that `setsid` ignores, this marks the keeper's own call, which needs no answer.
pub const OWN_CALL: libc::c_long = 0x7e57_fe57;

/// A system call, and the rules of which it must match one. With no rules it always matches.
type Call = (libc::c_long, Vec<SeccompRule>);

/// `None` on a processor that seccompiler does not know.
pub fn architecture() -> Option<TargetArch> {
    TargetArch::try_from(std::env::consts::ARCH).ok()
}

/// Filters the calls of this thread and its descendants. Gives the listener, if one can be had.
pub(super) fn install(confinement: &Confinement) -> io::Result<Option<OwnedFd>> {
    let Some(architecture) = architecture() else { return Ok(None) };
    let filter = |calls: Result<Vec<Call>, BackendError>, action, flags| {
        let program = calls.and_then(|calls| compile(calls, action, architecture));
        load(&program.map_err(io::Error::other)?, flags)
    };
    let fail_with = |errno: i32| libc::SECCOMP_RET_ERRNO | errno as u32;
    // As root, tar and its like restore owners, and fail if they cannot. The capability for that
    // would reach every file of the system, so the calls succeed and change nothing.
    if rustix::process::geteuid().is_root() {
        filter(Ok(always(CHOWN_CALLS)), fail_with(0), 0)?;
    }
    if !confinement.network {
        filter(opening_sockets(), fail_with(libc::EACCES), 0)?;
        // It can open a socket with no further call. Programs do without it where a kernel lacks it.
        filter(Ok(always(&[libc::SYS_io_uring_setup])), fail_with(libc::ENOSYS), 0)?;
    }
    let refer = |flags| {
        let flags = flags | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        filter(
            referred(confinement.has_mounts, confinement.shares_memory),
            libc::SECCOMP_RET_USER_NOTIF,
            flags,
        )
    };
    // Since Linux 5.19 a call can be spared signals from when the listener has it.
    match refer(libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| refer(0)) {
        // SAFETY: with this flag the call returns a new descriptor.
        Ok(listener) => Ok(Some(unsafe { OwnedFd::from_raw_fd(listener as RawFd) })),
        // A process can have one listener, and some containers have taken it.
        Err(error) if error.raw_os_error() == Some(libc::EBUSY) => {
            filter(setting_limits_by_id().map(|call| vec![call]), fail_with(libc::EPERM), 0)?;
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// Of any kind that can leave the machine. The C library asks for its addresses by netlink.
fn opening_sockets() -> Result<Vec<Call>, BackendError> {
    let is_not = |family| argument(0, SeccompCmpOp::Ne, family as u64);
    let is_remote = SeccompRule::new(vec![is_not(libc::AF_UNIX)?, is_not(libc::AF_NETLINK)?])?;
    Ok(vec![(libc::SYS_socket, vec![is_remote])])
}

/// The calls that the listener answers.
fn referred(has_mounts: bool, shares_memory: bool) -> Result<Vec<Call>, BackendError> {
    let not_ours = argument(0, SeccompCmpOp::Ne, OWN_CALL as u64)?;
    let sets_aside = argument(1, SeccompCmpOp::Le, libc::FALLOC_FL_KEEP_SIZE as u64)?;
    let much = SeccompCondition::new(3, SeccompCmpArgLen::Qword, SeccompCmpOp::Gt, 1 << 20)?;
    let mut calls = vec![
        (libc::SYS_fallocate, vec![SeccompRule::new(vec![sets_aside, much])?]),
        setting_limits_by_id()?,
        (libc::SYS_setsid, vec![SeccompRule::new(vec![not_ours])?]),
        (libc::SYS_setpgid, Vec::new()),
    ];
    calls.extend(always(IPC_CALLS));
    if !has_mounts {
        calls.extend(opening_shared_memory()?);
    }
    // A signal can make a call fail that is referred, and these two are common.
    if !has_mounts && shares_memory {
        calls.extend(always(&[LINKING.0, UNLINKING.0]));
    }
    Ok(calls)
}

/// A filter cannot see a path, but few other calls have the flags of `sem_open` and `shm_open`.
fn opening_shared_memory() -> Result<Vec<Call>, BackendError> {
    let mut calls = Vec::new();
    for &(call, path) in OPENING {
        let has_flags = |among: i32, set: i32| {
            let flags = argument(path as u8 + 1, SeccompCmpOp::MaskedEq(among as u64), set as u64)?;
            SeccompRule::new(vec![flags])
        };
        let makes_new = has_flags(libc::O_EXCL | libc::O_ACCMODE, libc::O_EXCL | libc::O_RDWR)?;
        let follows_no_link =
            has_flags(libc::O_NOFOLLOW | libc::O_DIRECTORY | libc::O_PATH, libc::O_NOFOLLOW)?;
        calls.push((call, vec![makes_new, follows_no_link]));
    }
    Ok(calls)
}

fn always(calls: &[libc::c_long]) -> Vec<Call> {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// A condition on an argument of 32 bits.
fn argument(index: u8, test: SeccompCmpOp, value: u64) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value)
}

/// These make objects that have no path, and outlast their process.
pub const IPC_CALLS: &[libc::c_long] =
    &[libc::SYS_shmget, libc::SYS_semget, libc::SYS_msgget, libc::SYS_mq_open];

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
    let names_a_process = argument(0, SeccompCmpOp::Ne, 0)?;
    let has_new_limits = SeccompCondition::new(2, SeccompCmpArgLen::Qword, SeccompCmpOp::Ne, 0)?;
    Ok((libc::SYS_prlimit64, vec![SeccompRule::new(vec![names_a_process, has_new_limits])?]))
}

/// A filter that gives these calls the kernel's `action`, and allows all others.
fn compile(
    calls: Vec<Call>,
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

fn load(filter: &BpfProgram, flags: libc::c_ulong) -> io::Result<libc::c_long> {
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
    let filter =
        compile(referred(false, true).unwrap(), libc::SECCOMP_RET_USER_NOTIF, TargetArch::x86_64);
    let harmless = [libc::SECCOMP_RET_ALLOW, libc::SECCOMP_RET_USER_NOTIF];
    for instruction in filter.unwrap() {
        if u32::from(instruction.code) == libc::BPF_RET {
            assert!(harmless.contains(&(instruction.k & libc::SECCOMP_RET_ACTION_FULL)));
        }
    }
}
