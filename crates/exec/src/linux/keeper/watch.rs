//! The keeper's watch over one execution.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::PollFlags;

use super::family::Family;
use super::meter::Meter;
use super::warm::Tracer;
use super::wire::{Line, News, Order, Report};
use crate::{Ending, Program, Usage, unix::pipe};

/// Between two looks at a running execution. It is longer after a look that took long.
const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

pub struct Watch<'a> {
    pub family: Family,
    /// The leader's, if the watch is to end by itself once no process is left.
    pub exit: Option<OwnedFd>,
    pub meter: Meter<'a>,
    pub line: &'a Line,
    pub tracer: Option<&'a mut Tracer>,
}

impl Watch<'_> {
    /// At the latest until the runner ends it or hangs up.
    pub fn keep(mut self) -> io::Result<Report> {
        let mut excess = None;
        let mut pause = SHORTEST_PAUSE;
        let was_ordered = loop {
            let [is_ordered, has_exited] = self.wait(pause);
            let began = Instant::now();
            let traced = self.tracer.as_ref().map(|tracer| tracer.charges()).unwrap_or_default();
            let has_orphans = self.family.reap_orphans(&traced) > 0;
            // What it leaves counts, however soon it exits.
            if has_orphans || !(is_ordered || has_exited) {
                excess = excess.or_else(|| self.meter.look(&self.family));
            }
            if is_ordered {
                self.line.receive::<Order<Program>>()?;
                break true;
            }
            if (has_exited && !has_orphans) || self.is_trace_over() {
                break false;
            }
            if has_exited {
                self.exit = None;
                self.line.send(&News::Exited, &[])?;
            }
            if excess.is_some() || self.meter.wants_shared_memory() {
                self.family.kill();
            }
            pause = (began.elapsed() * 20).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        };
        let Self { mut family, mut meter, tracer, exit, .. } = self;
        family.spared = tracer.as_ref().and_then(|tracer| tracer.held());
        let status = family.end()?;
        meter.peak_bytes = meter.peak_bytes.max(family.usage.peak_bytes);
        let usage = Usage { peak_bytes: meter.peak_bytes, ..family.usage };
        let excess = excess.or_else(|| meter.last_look());
        let was_cut_short = excess.is_some() || (was_ordered && exit.is_some());
        let ending = match (tracer.map(|tracer| tracer.finish(was_cut_short)), excess) {
            (Some(Err(reason)), _) => Ending::NotStarted(reason),
            (_, Some(excess)) => Ending::Exceeded(excess),
            _ => Ending::of_status(status),
        };
        Ok(Report {
            ending,
            usage,
            is_clean: family.is_gone(),
            wants_shared_memory: meter.wants_shared_memory(),
        })
    }

    fn is_trace_over(&self) -> bool {
        self.tracer.as_ref().is_some_and(|tracer| tracer.is_over())
    }

    /// Whether the runner has an order, and whether the leader has exited. Any tracer works meanwhile.
    fn wait(&mut self, longest: Duration) -> [bool; 2] {
        let until = Instant::now() + longest;
        loop {
            let mut has_more = false;
            if let Some(tracer) = &mut self.tracer {
                has_more = tracer.step(&mut self.family);
            }
            let left = until.saturating_duration_since(Instant::now());
            if has_more && !left.is_zero() {
                continue;
            }
            if self.is_trace_over() {
                return [false; 2];
            }
            let signals = self.tracer.as_ref().map(|tracer| tracer.signals());
            let watched = [Some(self.line.0.as_fd()), self.exit.as_ref().map(AsFd::as_fd), signals];
            let events = pipe::wait(watched.map(|descriptor| (descriptor, PollFlags::IN)), left);
            let [is_ordered, has_exited, has_signal] =
                events.map_or([false; 3], |all| all.map(|own| !own.is_empty()));
            if is_ordered || has_exited || !has_signal || left.is_zero() {
                return [is_ordered, has_exited];
            }
        }
    }
}
