//! Follows an execution that has no case, call by call, until a process is about to read one.

use std::collections::HashMap;
use std::io;

use rustix::process::Pid;

use super::deeds::{Call, Deed, MOST_PRINTED, PRINTS_MUCH};
use super::start::{FileId, Pipes, Start, id_of};
use super::tracee::{Stop, Tracee};
use super::tracees::Tracees;
use crate::linux::threads::children;

const HAS_FILES: &str = "its script gives it other files than pipes";
const IS_SUBSHELL: &str = "a subshell reads its input";
const HAS_CHILD: &str = "it has a child process when it reads";
const NEVER_READS: &str = "it does not read its input from stdin";

pub struct StartUp {
    pub tracees: Tracees,
    /// Those that have gone too.
    histories: HashMap<Tracee, History>,
    stdin: Option<FileId>,
    case_folder: Option<Vec<u8>>,
    /// The last reason for which any process could not be held.
    hindrance: Option<&'static str>,
}

#[derive(Default)]
struct History {
    parent: Option<Tracee>,
    /// The starts since which it and its descendants have done nothing that a fork would lose. A
    /// shim that replaces itself with an interpreter has several, and the earliest saves the most.
    starts: Vec<SavedStart>,
    /// Why it has none.
    hindrance: Option<&'static str>,
    program: ProgramState,
}

pub struct SavedStart {
    pub start: Start,
    pub pipes: Pipes,
    /// What has been printed since, in order, each piece with its stream.
    pub printed: Vec<(usize, Vec<u8>)>,
}

/// What the kernel knows of a program, and does not pass on to a fork.
#[derive(Default)]
pub struct ProgramState {
    pub id_address: u64,
    /// Each with its clock and its `sigevent`. None is running.
    pub timers: Vec<(u64, Vec<u8>)>,
}

/// A process at the start of the call that would read the case.
pub struct Reader {
    pub tracee: Tracee,
    pub saved: SavedStart,
    pub program: ProgramState,
}

impl StartUp {
    pub fn new(leader: Pid, case_folder: Option<Vec<u8>>) -> Self {
        let stdin = Tracee(leader).path("fd/0").metadata().ok().as_ref().map(id_of);
        let tracees = Tracees::led_by(leader);
        Self { tracees, histories: HashMap::new(), stdin, case_folder, hindrance: None }
    }

    /// Once it has ended with no reader.
    pub fn why_none(&self) -> &'static str {
        self.hindrance.unwrap_or(NEVER_READS)
    }

    /// Takes one stop, and says whether there was any. The first reader ends the start-up.
    pub fn step(&mut self, end: &mut Option<Result<Reader, &'static str>>) -> bool {
        let Some((tracee, stop)) = self.tracees.next_stop() else { return false };
        // An error means that it was killed, which its next stop tells.
        let _ = self.take(tracee, stop, end);
        true
    }

    fn take(
        &mut self,
        tracee: Tracee,
        stop: Stop,
        end: &mut Option<Result<Reader, &'static str>>,
    ) -> io::Result<()> {
        match stop {
            Stop::Gone => return Ok(()),
            Stop::Signal(signal) => return tracee.run_to_call(signal),
            Stop::Forked(child) => {
                let history = History { parent: Some(tracee), ..History::default() };
                self.histories.insert(child, history);
            }
            Stop::Became => {
                let history = self.histories.entry(tracee).or_default();
                history.program = ProgramState::default();
                match Start::of(tracee) {
                    Ok(Some((start, pipes))) => {
                        history.starts.push(SavedStart { start, pipes, printed: Vec::new() });
                    }
                    _ => history.hindrance = Some(HAS_FILES),
                }
            }
            Stop::Call => {
                let call = Call::of(tracee)?;
                let case_folder = self.case_folder.as_deref();
                if self.stdin.is_some_and(|stdin| call.reads_case(stdin, case_folder)) {
                    *end = Some(self.reader(tracee));
                    return Ok(());
                }
                call.deed().into_iter().for_each(|deed| self.note(tracee, deed));
            }
        }
        tracee.run_to_call(0)
    }

    /// It, and then its ancestors.
    fn lineage(&self, tracee: Tracee) -> Vec<Tracee> {
        let parent = |child: &Tracee| self.histories.get(child)?.parent;
        // An id that was used again could close a circle.
        std::iter::successors(Some(tracee), parent).take(self.histories.len()).collect()
    }

    fn note(&mut self, tracee: Tracee, deed: Deed) {
        let own = &mut self.histories.entry(tracee).or_default().program;
        match deed {
            Deed::NamedIdAddress(address) => own.id_address = address,
            Deed::MadeTimer(clock, event) => own.timers.push((clock, event)),
            Deed::Forbidden(reason) => {
                self.hindrance = Some(reason);
                for member in self.lineage(tracee) {
                    self.histories.entry(member).or_default().hinder(reason);
                }
            }
            Deed::Wrote(file, bytes) => {
                for member in self.lineage(tracee) {
                    self.histories.entry(member).or_default().note_output(file, &bytes);
                }
            }
        }
    }

    fn reader(&mut self, tracee: Tracee) -> Result<Reader, &'static str> {
        let descends = |other| other != tracee && self.lineage(other).contains(&tracee);
        let children = children(&tracee.path(format!("task/{}", tracee.0)));
        if self.tracees.iter().any(descends) || !children.is_empty() {
            return Err(HAS_CHILD);
        }
        let History { starts, hindrance, program, .. } =
            self.histories.remove(&tracee).unwrap_or_default();
        let saved = starts.into_iter().next().ok_or(hindrance.unwrap_or(IS_SUBSHELL))?;
        Ok(Reader { tracee, saved, program })
    }
}

impl History {
    fn hinder(&mut self, reason: &'static str) {
        self.starts.clear();
        self.hindrance = Some(reason);
    }

    fn note_output(&mut self, file: FileId, bytes: &[u8]) {
        let mut most = 0;
        for SavedStart { pipes, printed, .. } in &mut self.starts {
            let Some(stream) = pipes.stream_of(file) else { continue };
            match printed.last_mut() {
                Some((last, earlier)) if *last == stream => earlier.extend(bytes),
                _ => printed.push((stream, bytes.into())),
            }
            most = most.max(printed.iter().map(|(_, piece)| piece.len()).sum());
        }
        if most > MOST_PRINTED {
            self.hinder(PRINTS_MUCH);
        }
    }
}
