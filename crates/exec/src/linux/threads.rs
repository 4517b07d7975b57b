//! Reads from `/proc` what a program's threads are doing. The files are those of proc(5).

use std::fs;
use std::path::{Path, PathBuf};

use libc::c_long;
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
        let status = fs::read_to_string(thread.join("status")).unwrap_or_default();
        for name in ["voluntary_ctxt_switches:", "nonvoluntary_ctxt_switches:"] {
            activity.switches += field(&status, name).parse().unwrap_or(0);
        }
        match field(&status, "State:") {
            "Z" => continue,
            "S" => match fs::read_to_string(thread.join("syscall")) {
                Ok(call) if call.starts_with("running") => activity.is_running = true,
                Ok(call) => activity.awaits_other |= awaits_other(&thread, &call, pipes),
                Err(_) => activity.awaits_other = true,
            },
            "T" | "t" => {}
            // This includes a thread that has ended since it was listed.
            _ => activity.is_running = true,
        }
        has_live_thread = true;
    }
    // Its exit is about to be reported, so it must not look as if it were at rest.
    activity.is_running |= !has_live_thread;
    Some(activity)
}

/// The folders of the leader's threads, and of those of its descendants that have not been orphaned.
pub(super) fn threads(leader: Pid) -> Vec<PathBuf> {
    let mut threads = Vec::new();
    let mut processes = vec![leader.to_string()];
    while let Some(process) = processes.pop() {
        let Ok(entries) = fs::read_dir(format!("/proc/{process}/task")) else { continue };
        for entry in entries.flatten().take(MOST_THREADS - threads.len()) {
            let children = fs::read_to_string(entry.path().join("children")).unwrap_or_default();
            processes.extend(children.split_whitespace().map(String::from));
            threads.push(entry.path());
        }
    }
    threads
}

fn field<'a>(status: &'a str, name: &str) -> &'a str {
    let value = status.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
    value.split_whitespace().next().unwrap_or_default()
}

/// `call` is the number of a system call, and then its arguments in hexadecimal.
fn awaits_other(thread: &Path, call: &str, pipes: [u64; 2]) -> bool {
    let mut words = call.split_whitespace();
    let Some(Ok(number)) = words.next().map(str::parse::<c_long>) else { return false };
    let hexadecimal = |word: &str| u64::from_str_radix(word.trim_start_matches("0x"), 16);
    let arguments: Vec<u64> = words.flat_map(hexadecimal).collect();
    if let Some(&(_, count)) = WAITS_FOR_MANY.iter().find(|(call, _)| *call == number) {
        return arguments.get(count) != Some(&0);
    }
    if WAITS_FOR_ONE.contains(&number)
        && let Some(descriptor) = arguments.first()
        && let Ok(target) = fs::read_link(thread.join(format!("fd/{descriptor}")))
    {
        let target = target.to_string_lossy();
        return target.starts_with("socket:")
            || pipes.iter().any(|inode| target == format!("pipe:[{inode}]"));
    }
    false
}
