//! Reads from `/proc` what a program's threads are doing, and what sockets they hold.

use std::fs;
use std::path::{Path, PathBuf};

use libc::c_long;
use procfs::FromRead;
use procfs::net::TcpState;
use procfs::process::{FDTarget, Process, Status, Syscall};
use rustix::process::Pid;

use crate::activity::Activity;

/// Keeps a look short, however many threads a program makes.
const MOST_THREADS: usize = 512;

/// Calls whose first argument is the descriptor that they wait for.
const WAITS_FOR_ONE: &[c_long] = &[
    libc::SYS_read,
    libc::SYS_readv,
    libc::SYS_write,
    libc::SYS_writev,
    libc::SYS_splice,
    libc::SYS_accept,
    libc::SYS_accept4,
    libc::SYS_connect,
    libc::SYS_recvfrom,
    libc::SYS_recvmsg,
    libc::SYS_sendto,
    libc::SYS_sendmsg,
];
/// Calls that wait for a set of descriptors, each with the argument that is 0 in a mere sleep.
const WAITS_FOR_MANY: &[(c_long, usize)] = &[
    (libc::SYS_pselect6, 0),
    (libc::SYS_ppoll, 1),
    (libc::SYS_epoll_pwait, 2),
    (libc::SYS_epoll_pwait2, 2),
    (libc::SYS_io_uring_enter, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_select, 0),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_poll, 1),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_epoll_wait, 2),
];

/// `pipes` are the inodes of its stdin and stdout. `None` if `/proc` does not show the program.
pub fn activity(leader: Pid, pipes: [u64; 2]) -> Option<Activity> {
    let threads = threads(leader);
    if threads.is_empty() {
        return None;
    }
    let mut activity = Activity::default();
    let mut has_live_thread = false;
    for thread in threads {
        let Ok(status) = Status::from_file(thread.join("status")) else {
            // It has ended since it was listed.
            activity.is_running = true;
            continue;
        };
        activity.switches += status.voluntary_ctxt_switches.unwrap_or(0);
        activity.switches += status.nonvoluntary_ctxt_switches.unwrap_or(0);
        match status.state.chars().next() {
            Some('Z') => continue,
            Some('S') => match Syscall::from_file(thread.join("syscall")) {
                Ok(Syscall::Blocked { syscall_number, argument_registers: arguments, .. }) => {
                    activity.awaits_other |=
                        awaits_other(&thread, syscall_number as _, arguments, pipes);
                }
                Ok(_) => activity.is_running = true,
                Err(_) => activity.awaits_other = true,
            },
            Some('T' | 't') => {}
            _ => activity.is_running = true,
        }
        has_live_thread = true;
    }
    // Its exit is about to be reported, so it must not look as if it were at rest.
    activity.is_running |= !has_live_thread;
    Some(activity)
}

/// The folders of the leader's threads, and of those of its descendants that have not been orphaned.
/// These are paths, since each of procfs's tasks holds a descriptor and a dialogue has few to spare.
fn threads(leader: Pid) -> Vec<PathBuf> {
    let mut threads = Vec::new();
    let mut processes = vec![leader];
    while let Some(process) = processes.pop() {
        let Ok(entries) = fs::read_dir(format!("/proc/{process}/task")) else { continue };
        for entry in entries.flatten().take(MOST_THREADS - threads.len()) {
            processes.extend(children(&entry.path()));
            threads.push(entry.path());
        }
    }
    threads
}

/// The folder of this process's first thread, to which the kernel gives the orphans that it adopts.
pub(super) fn own_thread() -> PathBuf {
    format!("/proc/self/task/{}", rustix::process::getpid()).into()
}

pub(super) fn children(thread: &Path) -> Vec<Pid> {
    let list = fs::read_to_string(thread.join("children")).unwrap_or_default();
    list.split_whitespace().filter_map(|word| Pid::from_raw(word.parse().ok()?)).collect()
}

fn awaits_other(thread: &Path, call: c_long, arguments: [u64; 6], pipes: [u64; 2]) -> bool {
    if let Some(&(_, count)) = WAITS_FOR_MANY.iter().find(|(number, _)| *number == call) {
        return arguments[count] != 0;
    }
    WAITS_FOR_ONE.contains(&call)
        && match target(thread.join(format!("fd/{}", arguments[0]))) {
            Some(FDTarget::Socket(_)) => true,
            Some(FDTarget::Pipe(inode)) => pipes.contains(&inode),
            _ => false,
        }
}

fn target(descriptor: PathBuf) -> Option<FDTarget> {
    fs::read_link(descriptor).ok()?.to_str()?.parse().ok()
}

/// The ports on which this program or its descendants listen.
pub fn listening_ports(leader: Pid) -> Vec<u16> {
    let folders = threads(leader).into_iter().flat_map(|thread| fs::read_dir(thread.join("fd")));
    let mut open: Vec<_> = folders.flatten().flatten().filter_map(|fd| target(fd.path())).collect();
    open.retain(|target| matches!(target, FDTarget::Socket(_)));
    // The tables are slow to read on a large machine.
    if open.is_empty() {
        return Vec::new();
    }
    let Ok(process) = Process::new(leader.as_raw_pid()) else { return Vec::new() };
    let rows = process.tcp().into_iter().chain(process.tcp6()).flatten();
    rows.filter(|row| row.state == TcpState::Listen && open.contains(&FDTarget::Socket(row.inode)))
        .map(|row| row.local_address.port())
        .collect()
}

/// How many TCP segments have been delivered in this program's network.
pub fn segment_count(leader: Pid) -> Option<u64> {
    // procfs's parser refuses this file on a kernel without UDP-Lite.
    let counters = fs::read_to_string(format!("/proc/{leader}/net/snmp")).ok()?;
    let mut rows = counters.lines().filter(|row| row.starts_with("Tcp:"));
    let column = rows.next()?.split_whitespace().position(|name| name == "InSegs")?;
    rows.next()?.split_whitespace().nth(column)?.parse().ok()
}
