//! The keeper's own loop.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::sync::Arc;

use rustix::process::getpid;

use super::confinement::{Confined, Confinement};
use super::family::Family;
use super::meter::Meter;
use super::warm::Tracer;
use super::watch::Watch;
use super::wire::{Line, News, Order, Report};
use super::{VARIABLE, spawn};
use crate::child::patiently;
use crate::{Ending, Program, Usage};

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
    let mut tracer = None;
    loop {
        let (order, mut descriptors) = line.receive::<Order<Program>>()?;
        let Order::Start { mut program, has_watch, is_held } = order else { continue };
        if has_watch && let Some(room) = &mut program.room {
            room.changes = descriptors.pop().map(Arc::new);
        }
        confined.iter().for_each(|confined| confined.begin(program.quota));
        if program.warm.is_some() && tracer.is_none() {
            tracer = Some(Tracer::new()?);
        }
        let tracing = tracer.as_ref().map(Tracer::tracing);
        let spawn = || spawn::spawn(&program, &descriptors, confined.as_ref(), tracing);
        // The runner tries again itself if it waits for the answer.
        let started = if is_held { spawn() } else { patiently(spawn) };
        drop(descriptors);
        let news = match started {
            Ok((leader, exit)) => {
                let family = Family::led_by(leader, tracer.as_ref().and_then(Tracer::held));
                if let (Some(tracer), Some(mode)) = (&mut tracer, &program.warm) {
                    tracer.begin(leader, mode);
                }
                if is_held {
                    line.send(&News::Started(leader.as_raw_pid()), &[])?;
                }
                let meter = Meter::new(&program, confined.as_ref());
                let exit = (!is_held).then_some(exit);
                let watch = Watch { family, exit, meter, line: &line, tracer: tracer.as_mut() };
                let mut report = watch.keep()?;
                report.is_clean &= confined.as_mut().is_none_or(Confined::clean);
                News::Ended(report)
            }
            Err(error) if tracer.is_some() => News::Ended(Report {
                ending: Ending::NotStarted(format!("it could not be traced: {error}")),
                usage: Usage::default(),
                is_clean: false,
                wants_shared_memory: false,
            }),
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
