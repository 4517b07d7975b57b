//! The keeper's own loop.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::PollFlags;
use rustix::process::getpid;

use super::confinement::{Confined, Confinement};
use super::family::Family;
use super::meter::Meter;
use super::wire::{Line, Order, Report};
use super::{VARIABLE, spawn};
use crate::{Ending, Program, Usage, pipes};

/// Between two looks at a running execution. It is longer after a look that took long.
const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

/// Runs before `main`, so that any program that links this crate can be its own keeper.
#[used]
#[unsafe(link_section = ".init_array")]
static ENTRY: extern "C" fn() = keep_if_asked;

extern "C" fn keep_if_asked() {
    if std::env::var_os(VARIABLE).is_some() {
        // It ends with an error once the runner has hung up.
        let _ = keep();
        std::process::exit(0);
    }
}

fn keep() -> io::Result<()> {
    stand_apart()?;
    let line = Line(io::stdin().as_fd().try_clone_to_owned()?.into());
    let (confinement, owner) = line.receive::<Option<Confinement>>()?;
    let confined = confinement.map(|confinement| confinement.apply(owner.first())).transpose();
    line.send(&confined.as_ref().map(drop).map_err(ToString::to_string), &[])?;
    let mut confined = confined?;
    while let (Order::Start { mut program, has_watch }, mut descriptors) =
        line.receive::<Order<Program>>()?
    {
        if has_watch && let Some(room) = &mut program.room {
            room.changes = descriptors.pop().map(Arc::new);
        }
        if let Some(mut report) = watch_over(&program, descriptors, confined.as_ref(), &line)? {
            report.is_clean &= confined.as_mut().is_none_or(Confined::clean);
            line.send(&report, &[])?;
        }
    }
    Ok(())
}

/// No signal to the runner's group or terminal reaches a keeper, and nothing that the user's shell
/// left open or ignored reaches a program.
fn stand_apart() -> io::Result<()> {
    let mut all_signals = MaybeUninit::uninit();
    // SAFETY: no handler is installed, and no descriptor that is closed has an owner yet.
    unsafe {
        libc::sigfillset(all_signals.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, all_signals.as_ptr(), std::ptr::null_mut());
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
    }
    rustix::process::setsid()?;
    rustix::thread::set_name(c"keeper")?;
    Ok(rustix::process::set_child_subreaper(Some(getpid()))?)
}

/// `None` if the program could not be started.
fn watch_over(
    program: &Program,
    descriptors: Vec<OwnedFd>,
    confined: Option<&Confined>,
    line: &Line,
) -> io::Result<Option<Report>> {
    if let Some(confined) = confined {
        confined.begin(program.quota);
    }
    let started = spawn::spawn(program, &descriptors, confined).map(Family::led_by);
    drop(descriptors);
    let errno = |error: &io::Error| error.raw_os_error().unwrap_or(libc::EIO);
    line.send(&started.as_ref().map(|family| family.leader.as_raw_pid()).map_err(errno), &[])?;
    let Ok(mut family) = started else { return Ok(None) };

    let mut meter = Meter::new(program, confined);
    let mut excess = None;
    let mut pause = SHORTEST_PAUSE;
    while is_silent(line, pause) {
        let began = Instant::now();
        family.reap_orphans();
        excess = excess.or_else(|| meter.look());
        if excess.is_some() {
            family.kill();
        }
        pause = (began.elapsed() * 20).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
    }
    line.receive::<Order<Program>>()?;
    // What it leaves counts, however soon it exits.
    if excess.is_none() && family.reap_orphans() > 0 {
        excess = meter.look();
    }
    let status = family.end()?;
    let usage = Usage { peak_bytes: meter.peak_bytes.max(family.usage.peak_bytes), ..family.usage };
    let excess = excess
        .or(program.quota.excess_of_memory(usage.peak_bytes))
        .or_else(|| meter.excess_of_files(0));
    let ending = excess.map_or(Ending::of_status(status), Ending::Exceeded);
    Ok(Some(Report { ending, usage, is_clean: family.is_gone() }))
}

/// Waits for the runner to speak, or to hang up.
fn is_silent(line: &Line, pause: Duration) -> bool {
    pipes::wait([(Some(line.0.as_fd()), PollFlags::IN)], pause)
        .is_ok_and(|[events]| events.is_empty())
}
