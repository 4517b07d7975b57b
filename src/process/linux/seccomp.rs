//! Filters for the system calls that Landlock does not cover.

use std::collections::BTreeMap;
use std::io;

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch,
};

use super::check;

/// Compiled in the runner, because a child may not allocate.
pub(super) struct CallFilters(Vec<BpfProgram>);

impl CallFilters {
    /// There are none on a processor that seccompiler does not know.
    pub fn new() -> Result<Self, BackendError> {
        let Ok(architecture) = TargetArch::try_from(std::env::consts::ARCH) else {
            return Ok(Self(Vec::new()));
        };
        Ok(Self(vec![stay_in_group(architecture)?, limit_only_self(architecture)?]))
    }

    /// Runs in the child, so it makes system calls and nothing else.
    pub fn install(&self) -> io::Result<()> {
        for filter in &self.0 {
            let program = libc::sock_fprog {
                len: filter.len() as u16,
                filter: filter.as_ptr().cast_mut().cast(),
            };
            // `seccompiler::apply_filter` cannot pass this flag, and without it some kernels slow
            // the child down with a defence against speculation.
            let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
            // SAFETY: both crates lay out an instruction as the kernel does. The kernel only copies
            // the program, which lives until the call returns.
            check(unsafe {
                libc::syscall(
                    libc::SYS_seccomp,
                    libc::SECCOMP_SET_MODE_FILTER,
                    flags,
                    &raw const program,
                )
            })?;
        }
        Ok(())
    }
}

/// Makes `setsid` and `setpgid` do nothing, so that ending the group ends every descendant.
fn stay_in_group(architecture: TargetArch) -> Result<BpfProgram, BackendError> {
    let calls = [(libc::SYS_setsid, Vec::new()), (libc::SYS_setpgid, Vec::new())];
    skip_calls(calls, 0, architecture)
}

/// Refuses `prlimit` on any process but 0, which stands for the caller.
fn limit_only_self(architecture: TargetArch) -> Result<BpfProgram, BackendError> {
    let names_a_process = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, 0)?;
    let calls = [(libc::SYS_prlimit64, vec![SeccompRule::new(vec![names_a_process])?])];
    skip_calls(calls, libc::EPERM as u32, architecture)
}

/// A filter under which these calls only return `errno`. A call with no rules is always skipped.
fn skip_calls(
    calls: impl IntoIterator<Item = (libc::c_long, Vec<SeccompRule>)>,
    errno: u32,
    architecture: TargetArch,
) -> Result<BpfProgram, BackendError> {
    #[allow(clippy::useless_conversion, reason = "a long has 32 bits on some processors")]
    let calls: BTreeMap<i64, _> =
        calls.into_iter().map(|(call, rules)| (call.into(), rules)).collect();
    let filter =
        SeccompFilter::new(calls, SeccompAction::Allow, SeccompAction::Errno(errno), architecture)?;
    let mut program = BpfProgram::try_from(filter)?;
    // seccompiler kills a program built for another architecture, but a 32-bit driver must run.
    for instruction in &mut program {
        if u32::from(instruction.code) == libc::BPF_RET
            && instruction.k == libc::SECCOMP_RET_KILL_PROCESS
        {
            instruction.k = libc::SECCOMP_RET_ALLOW;
        }
    }
    Ok(program)
}

#[test]
fn no_filter_kills_a_program_of_another_architecture() {
    let filters = CallFilters::new().unwrap();
    for instruction in filters.0.iter().flatten() {
        if u32::from(instruction.code) == libc::BPF_RET {
            let action = instruction.k & libc::SECCOMP_RET_ACTION_FULL;
            assert!([libc::SECCOMP_RET_ALLOW, libc::SECCOMP_RET_ERRNO].contains(&action));
        }
    }
}
