//! The kinds of driver, behind one trait. An oracle is a driver too.
//!
//! A driver is a built-in game, or a program that speaks a [`Protocol`] in a [`Place`].

mod answers;
mod built_in;
mod cache_file;
mod cached;
mod case_files;
mod feedback;
mod invocation;
mod line_up;
mod per_case;
mod place;
mod program;
mod protocol;
mod refereed;
pub mod serving;
mod stage;
mod unstartable;
mod warm;

use std::sync::{Arc, LazyLock};

pub use answers::{Answers, is_believed};
use anyhow::{Context, Result};
use built_in::BuiltInDriver;
pub use cache_file::{CacheFile, RecordName};
pub use cached::Cache;
pub use case_files::CaseFiles;
use exec::{DialogueOutcome, Ending, Execution};
pub use feedback::Feedback;
use games::GAMES;
pub use invocation::Invocation;
pub use line_up::{LineUp, Seat};
pub use place::{Place, locate};
use program::ProgramDriver;
pub use protocol::{Protocol, open};
pub use refereed::{Referee, Refereed, loopback_notice};
pub use unstartable::NoSession;
pub use warm::{Launch, WarmStarts, Warmth};

use crate::outcome::Finding;
use crate::settings::{BUILT_IN, CommandLine, ExecutionSettings, Settings};
use crate::suite::{Document, Request};

pub trait Driver: Send + Sync {
    /// What results call it: its command, or its team.
    fn name(&self) -> &Arc<str>;

    /// Each thread that runs the driver opens a session of its own.
    fn open(&self) -> Box<dyn Session + '_>;

    /// How to start it from a shell. `None` if there is nothing to start.
    fn invocation(&self) -> Option<&Invocation>;

    /// Its own, where they differ from the job's.
    fn settings(&self) -> Option<&ExecutionSettings> {
        None
    }

    /// Under `--warm`.
    fn warmth(&self) -> Option<&Arc<Warmth>> {
        None
    }

    /// Whether one more session would get these cases done sooner.
    fn gains_from_help(&self, _cases_left: usize) -> bool {
        true
    }
}

/// Takes one input at a time.
pub trait Session {
    fn run(&mut self, request: Request, isolation: Isolation) -> Response;

    /// Hears that the response just given was the driver's own doing, and so may be replayed.
    fn remember(&mut self, _request: Request, _response: &Response) {}

    /// For the response just given, if it came from a process that takes many cases.
    fn sharing(&self) -> Option<Sharing> {
        None
    }

    /// Ends such a process, and says whether it had more to say after its last answer.
    fn close(&mut self) -> bool {
        false
    }
}

/// How far a case is kept from others, where one process takes many or is forked for each.
#[derive(Clone, Copy, PartialEq)]
pub enum Isolation {
    Shared,
    /// It is the first case of a new process.
    Fresh,
    /// It is the only one, and the process is watched for a while after its answer.
    Alone,
}

#[derive(Clone, Copy, Default)]
pub struct Sharing {
    /// The process had taken other cases before.
    pub was_shared: bool,
    /// It gave no well-formed answer.
    pub broke_off: bool,
    /// What it printed may have been left over from the case before.
    pub suspects_previous: bool,
}

impl Sharing {
    /// Whether the case must be tried in a new process before its response is believed.
    pub fn needs_fresh_try(self, is_surprise: bool) -> bool {
        self.was_shared && (self.broke_off || is_surprise)
    }
}

/// What a driver made of an input.
pub enum Response {
    Ran(Execution),
    /// A built-in driver's replies, which need no parsing.
    Replied {
        replies: Document,
        seconds: f64,
    },
    /// A built-in driver knows its protocol, and says where the input breaks it.
    Objected(Vec<Finding>),
    Refereed(Box<Refereed>),
}

impl Response {
    /// Of the program, or of the side that broke off a dialogue.
    pub fn ending(&self) -> Option<&Ending> {
        match self {
            Self::Ran(execution) => Some(&execution.ending),
            Self::Refereed(refereed) => match &refereed.dialogue.outcome {
                DialogueOutcome::DriverFailed(ending) | DialogueOutcome::RefereeFailed(ending) => {
                    Some(ending)
                }
                DialogueOutcome::Accepted | DialogueOutcome::Rejected => None,
            },
            Self::Replied { .. } | Self::Objected(_) => None,
        }
    }

    pub fn is_warm(&self) -> bool {
        matches!(self, Self::Ran(execution) if execution.is_warm)
    }

    /// Whether what else was running may be to blame. A machine that is out of memory kills any
    /// process, not only the hog, and a shell reports that as an exit code.
    pub fn deserves_second_try(&self) -> bool {
        const SIGKILL: i32 = 9;
        const KILLED_IN_SHELL: i32 = 128 + SIGKILL;
        matches!(
            self.ending().map(Ending::of_process),
            Some(Ending::TimedOut | Ending::Signalled(SIGKILL) | Ending::Exited(KILLED_IN_SHELL))
        )
    }
}

/// The driver of the game at this index in [`GAMES`].
pub fn built_in(game: usize) -> &'static dyn Driver {
    static DRIVERS: LazyLock<[BuiltInDriver; GAMES.len()]> =
        LazyLock::new(|| GAMES.map(BuiltInDriver::of));
    &DRIVERS[game]
}

/// With `answers`, a program is run once for each distinct input.
fn resolve(
    command: &CommandLine,
    settings: &ExecutionSettings,
    answers: Option<Answers>,
) -> Result<Box<dyn Driver>> {
    if let Some(game) = command.text.strip_prefix(BUILT_IN)
        && settings.referee.is_none()
    {
        return Ok(Box::new(BuiltInDriver::named(game, command.label())?));
    }
    Ok(Box::new(ProgramDriver::new(command, settings, answers)?))
}

/// The driver that the settings name, if they name one.
pub fn under_test(settings: &Settings) -> Result<Option<Box<dyn Driver>>> {
    let Some(command) = &settings.execution.driver else { return Ok(None) };
    Ok(Some(resolve(command, &settings.execution, None).context("cannot start the driver")?))
}

/// The oracle that the settings name, if they name one.
pub fn oracle(settings: &Settings) -> Result<Option<Box<dyn Driver>>> {
    let Some(command) = &settings.suite.oracle else { return Ok(None) };
    let trusted = settings.execution.for_trusted_programs();
    Ok(Some(
        resolve(command, &trusted, Some(Answers::default())).context("cannot start the oracle")?,
    ))
}
