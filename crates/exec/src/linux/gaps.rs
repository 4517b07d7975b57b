//! Which of the sandbox's guards this system cannot enforce.

use super::keeper::seccomp;
use super::{sandbox, threads};
use crate::SandboxGap;

/// The Landlock ABI that each guard needs where there are no private mounts.
const FILE_GUARDS: [(u8, SandboxGap); 2] = [
    (
        sandbox::OLDEST_USABLE_ABI,
        SandboxGap::of_files(
            "the limits on reading and writing files and other processes' memory (Linux 5.19, or a namespace)",
        ),
    ),
    (3, SandboxGap::essential("the ban on truncating files (Linux 6.2, or a namespace)")),
];
/// The Landlock ABI that each other guard needs.
const LANDLOCK_GUARDS: [(u8, SandboxGap); 2] = [
    (6, SandboxGap::essential("the ban on signals and abstract sockets to others (Linux 6.12)")),
    (9, SandboxGap::minor("the ban on Unix sockets outside the scratch space (Linux 7.1)")),
];
const NO_FILTER: SandboxGap = SandboxGap::minor(
    "the bans on UDP and on changing other processes' limits (x86-64, AArch64 or RISC-V)",
);
const NO_TCP_BAN: SandboxGap = SandboxGap::essential("the ban on TCP (Linux 6.7)");
const NO_ADOPTION: SandboxGap = SandboxGap::minor(
    "the end of processes that leave their group (/proc with CONFIG_PROC_CHILDREN)",
);

pub fn sandbox_gaps() -> Vec<SandboxGap> {
    let can_end_orphans = threads::own_thread().join("children").exists();
    gaps(
        sandbox::landlock_abi(),
        sandbox::has_private_mounts(),
        seccomp::architecture().is_some(),
        can_end_orphans,
    )
}

fn gaps(abi: u8, has_mounts: bool, has_filters: bool, can_end_orphans: bool) -> Vec<SandboxGap> {
    if abi == 0 && !has_mounts {
        return vec![SandboxGap::EVERYTHING];
    }
    let of_files = FILE_GUARDS.into_iter().filter(|_| !has_mounts);
    let missing = of_files.chain(LANDLOCK_GUARDS).filter(|&(needed, _)| abi < needed);
    let mut gaps: Vec<SandboxGap> = missing.map(|(_, gap)| gap).collect();
    if !has_filters {
        gaps.extend((abi < 4).then_some(NO_TCP_BAN));
        gaps.push(NO_FILTER);
    }
    if !can_end_orphans {
        gaps.push(NO_ADOPTION);
    }
    gaps
}

#[test]
fn an_unknown_processor_and_a_bare_proc_are_named_but_not_required() {
    assert_eq!(gaps(9, false, true, true), []);
    assert_eq!(gaps(9, false, false, true), [NO_FILTER]);
    assert_eq!(gaps(9, false, true, false), [NO_ADOPTION]);
    assert!(gaps(6, false, false, false).iter().all(|gap| !gap.is_essential));
}
