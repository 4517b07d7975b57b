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
use super::wire::{Line, News, Order, Report};
use super::{VARIABLE, spawn};
use crate::child::patiently;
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
    loop {
        let (order, mut descriptors) = line.receive::<Order<Program>>()?;
        let Order::Start { mut program, has_watch, is_held } = order else { continue };
        if has_watch && let Some(room) = &mut program.room {
            room.changes = descriptors.pop().map(Arc::new);
        }
        confined.iter().for_each(|confined| confined.begin(program.quota));
        let spawn = || spawn::spawn(&program, &descriptors, confined.as_ref());
        // The runner tries again itself if it waits for the answer.
        let started = if is_held { spawn() } else { patiently(spawn) };
        drop(descriptors);
        let news = match started {
            Ok((leader, exit)) => {
                let family = Family::led_by(leader);
                if is_held {
                    line.send(&News::Started(leader.as_raw_pid()), &[])?;
                }
                let meter = Meter::new(&program, confined.as_ref());
                let mut report = watch_over(family, (!is_held).then_some(exit), meter, &line)?;
                report.is_clean &= confined.as_mut().is_none_or(Confined::clean);
                News::Ended(report)
            }
            Err(error) => News::NotStarted(error.raw_os_error().unwrap_or(libc::EIO)),
        };
        line.send(&news, &[])?;
    }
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

/// Until the runner ends it or hangs up. Given the leader's `exit`, also until no process is left.
fn watch_over(
    mut family: Family,
    mut exit: Option<OwnedFd>,
    mut meter: Meter,
    line: &Line,
) -> io::Result<Report> {
    let mut excess = None;
    let mut pause = SHORTEST_PAUSE;
    loop {
        let watched = [Some(line.0.as_fd()), exit.as_ref().map(AsFd::as_fd)];
        let events = pipes::wait(watched.map(|descriptor| (descriptor, PollFlags::IN)), pause);
        let [is_ordered, has_exited] =
            events.map_or([false; 2], |all| all.map(|own| !own.is_empty()));
        let began = Instant::now();
        let has_orphans = family.reap_orphans() > 0;
        // What it leaves counts, however soon it exits.
        if has_orphans || !(is_ordered || has_exited) {
            excess = excess.or_else(|| meter.look());
        }
        if is_ordered {
            line.receive::<Order<Program>>()?;
            break;
        }
        if has_exited && !has_orphans {
            break;
        }
        if has_exited {
            exit = None;
            line.send(&News::Exited, &[])?;
        }
        if excess.is_some() || meter.wants_shared_memory() {
            family.kill();
        }
        pause = (began.elapsed() * 20).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
    }
    let status = family.end()?;
    meter.peak_bytes = meter.peak_bytes.max(family.usage.peak_bytes);
    let usage = Usage { peak_bytes: meter.peak_bytes, ..family.usage };
    let excess = excess.or_else(|| meter.last_look());
    let ending = excess.map_or(Ending::of_status(status), Ending::Exceeded);
    Ok(Report {
        ending,
        usage,
        is_clean: family.is_gone(),
        wants_shared_memory: meter.wants_shared_memory(),
    })
}
