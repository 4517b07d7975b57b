//! A *keeper* is a process of ours that starts one program at a time, and adopts all that it leaves.
//!
//! So whatever descends from a keeper is one execution's. The keeper ends it when the runner says
//! so, or when the runner has gone, even by SIGKILL. This file is the runner's side.

mod confinement;
mod disk;
mod family;
mod listener;
mod meter;
mod private_folder;
pub(super) mod seccomp;
mod serve;
mod shared_memory;
mod spawn;
mod view;
#[cfg_attr(not(target_arch = "x86_64"), path = "cold_only.rs")]
mod warm;
mod watch;
mod wire;

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

pub(super) use confinement::Confinement;
use rustix::process::{Pid, PidfdFlags, pidfd_open};
use wire::{Line, News, Order};

use super::owner::owner;
use crate::child::{Spawned, note_start};
use crate::{Ending, Program, Usage};

/// Its presence makes this program a keeper.
const VARIABLE: &str = "TESTFEST_KEEPER";

/// For programs with no sandbox.
static PLAIN: LazyLock<Arc<Keepers>> = LazyLock::new(|| Keepers::new(None));

/// Keepers that are alike. One is started whenever none is idle.
pub struct Keepers {
    confinement: Option<Confinement>,
    idle: Mutex<Vec<Keeper>>,
    /// A program has asked for the stand-in for `/dev/shm`, so every later one gets it.
    pub shares_memory: AtomicBool,
}

struct Keeper {
    line: Line,
    process: process::Child,
}

/// A keeper that has an execution in its charge.
pub struct Lease {
    keeper: Keeper,
    keepers: Arc<Keepers>,
}

impl Keepers {
    pub(super) fn new(confinement: Option<Confinement>) -> Arc<Self> {
        Arc::new(Self {
            confinement,
            idle: Mutex::default(),
            shares_memory: AtomicBool::new(false),
        })
    }

    fn have_mounts(&self) -> bool {
        self.confinement.as_ref().is_some_and(|confinement| confinement.has_mounts)
    }

    pub fn can_start(&self) -> bool {
        self.take().is_ok()
    }

    fn take(&self) -> io::Result<Keeper> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        idle.map_or_else(|| Keeper::start(self), Ok)
    }

    fn put_back(&self, keeper: Keeper) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(keeper);
    }
}

impl Keeper {
    fn start(keepers: &Keepers) -> io::Result<Self> {
        let _starting = note_start();
        let (ours, theirs) = UnixStream::pair()?;
        // Under another name, so that `pkill testfest` leaves it to clear up.
        let process = Command::new("/proc/self/exe")
            .arg0("keeper")
            .env(VARIABLE, "")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let keeper = Self { line: Line(ours), process };
        let owner = if keepers.have_mounts() { owner().map_err(io::Error::other)? } else { None };
        let shares_memory = keepers.shares_memory.load(Relaxed);
        let confinement =
            keepers.confinement.clone().map(|own| Confinement { shares_memory, ..own });
        keeper.line.send(&confinement, owner.map(AsFd::as_fd).as_slice())?;
        let (ready, _) = keeper.line.receive::<Result<(), String>>()?;
        ready.map_err(|error| io::Error::other(format!("cannot set up the sandbox: {error}")))?;
        Ok(keeper)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.line.0.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}

fn keepers_of(program: &Program) -> &Arc<Keepers> {
    let of_sandbox = program.sandbox.as_ref().map(|sandbox| &sandbox.keepers);
    program.keepers.as_ref().or(of_sandbox).unwrap_or(&PLAIN)
}

/// Like the program's usual ones, but for one held process alone. `None` if none can be held here.
pub fn own_keepers(program: &Program) -> Option<Arc<Keepers>> {
    let usual = keepers_of(program);
    let own = Keepers::new(usual.confinement.clone());
    own.shares_memory.store(usual.shares_memory.load(Relaxed), Relaxed);
    crate::has_warm_starts().then_some(own)
}

pub(super) fn spawn(program: &Program, stdio: [OwnedFd; 3], is_held: bool) -> io::Result<Spawned> {
    let keepers = keepers_of(program).clone();
    let keeper = keepers.take()?;
    let mut descriptors: Vec<BorrowedFd> = stdio.iter().map(AsFd::as_fd).collect();
    descriptors.extend(
        program.network.iter().flat_map(|network| network.namespaces(keepers.have_mounts())),
    );
    let watch = program.room.as_ref().and_then(|room| room.changes.as_ref());
    descriptors.extend(watch.map(AsFd::as_fd));
    keeper
        .line
        .send(&Order::Start { program, has_watch: watch.is_some(), is_held }, &descriptors)?;
    drop(stdio);
    if !is_held {
        let exit = keeper.line.0.try_clone()?.into();
        return Ok(Spawned { pid: None, exit, lease: Some(Lease { keeper, keepers }) });
    }
    match keeper.line.receive()?.0 {
        News::Started(pid) => {
            let pid = Pid::from_raw(pid).ok_or(io::ErrorKind::InvalidData)?;
            let exit = pidfd_open(pid, PidfdFlags::empty())?;
            Ok(Spawned { pid: Some(pid), exit, lease: Some(Lease { keeper, keepers }) })
        }
        News::NotStarted(errno) => {
            keepers.put_back(keeper);
            Err(io::Error::from_raw_os_error(errno))
        }
        News::Exited | News::Ended(_) => Err(io::ErrorKind::InvalidData.into()),
    }
}

impl Lease {
    /// Kills the program, unless it has exited, and all that it left.
    pub fn end(self) -> io::Result<(Ending, Usage)> {
        let line = &self.keeper.line;
        let was_killed =
            |_| io::Error::other("the process that testfest had watching over it was killed");
        loop {
            if !line.has_news(Duration::ZERO) {
                line.send(&Order::<&Program>::End, &[]).map_err(was_killed)?;
            }
            let (outcome, is_clean) = match line.receive().map_err(was_killed)?.0 {
                News::Started(_) | News::Exited => continue,
                News::NotStarted(errno) => (Err(io::Error::from_raw_os_error(errno)), true),
                News::Ended(report) if report.wants_shared_memory => {
                    self.keepers.shares_memory.store(true, Relaxed);
                    (Ok((report.ending, report.usage)), false)
                }
                News::Ended(report) => (Ok((report.ending, report.usage)), report.is_clean),
            };
            if is_clean {
                self.keepers.put_back(self.keeper);
            }
            return outcome;
        }
    }
}
