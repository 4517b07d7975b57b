//! One child process with its limits, the signals that end a run, and the sandbox.

mod activity;
mod child;
mod command;
mod connections;
mod dialogue;
mod environment;
mod file_facts;
mod folders;
mod grants;
pub mod interrupt;
#[cfg(target_os = "linux")]
mod linux;
mod pipes;
mod program;
mod pump;
mod quota;
mod server;
mod transcript;
#[cfg(unix)]
mod unix;
mod usage;
mod warm;
#[cfg(windows)]
mod windows;
#[cfg(not(target_os = "linux"))]
mod without_linux;

use std::time::Duration;

pub use child::wait_for_starting_children;
pub use command::{ROOT, before_input_file, split, with_root, without_list};
pub use dialogue::{Dialogue, DialogueOutcome, DialogueRules, converse, share_network};
pub use environment::Environment;
pub use folders::{bytes_in, bytes_of, remove_all};
pub use grants::{Grants, Secrets};
#[cfg(target_os = "linux")]
use linux as native;
pub use native::{
    ChangeWatch, Sandbox, enforces_quotas, has_private_mounts, loopback_gap, sandbox_gaps,
};
pub use program::{Program, StartError, script_of};
pub use pump::{execute, execute_while};
pub use quota::{Excess, Quota, Room, UNLIMITED};
use serde::{Deserialize, Serialize};
pub use server::{Answer, Exchange, Remains, Server, ServerLimits};
pub use system::files;
pub use system::launch::{EXTENSIONS, USUAL_GIT_OPTIONS};
pub use system::process::most_children;
pub use transcript::{Speaker, Transcript};
#[cfg(unix)]
use unix as system;
pub use usage::Usage;
pub use warm::{Held, has_warm_starts};
#[cfg(windows)]
use windows as system;
#[cfg(not(target_os = "linux"))]
use without_linux as native;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub timeout: Duration,
    pub max_output: u64,
}

/// All that one run of a program yields.
#[derive(Clone, Debug)]
pub struct Execution {
    pub stdout: Vec<u8>,
    /// The start and the end, if there was much.
    pub stderr: Vec<u8>,
    pub ending: Ending,
    pub seconds: f64,
    /// `None` if it did not start, or the system does not tell.
    pub usage: Option<Usage>,
    /// It came from a fork of a [`Held`] process.
    pub is_warm: bool,
    /// Of those that its caller asked for: each one's bytes, or what completes "the file …".
    pub files: Vec<Result<Vec<u8>, String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    /// On Windows, with the status of an exception, which is negative.
    Signalled(i32),
    TimedOut,
    Flooded,
    Exceeded(Excess),
    NotStarted(String),
    /// testfest was told to stop, so this says nothing about the program.
    Interrupted,
    /// A serving driver answered that it rejects the input.
    Rejected,
    /// A serving driver answered with an error.
    Erred,
    /// A serving driver ended like this, and gave no answer.
    Unanswered(Box<Ending>),
    /// A serving driver printed a line that is no answer. It completes "a line that …".
    StrayLine(String),
}

impl Execution {
    pub fn unmeasured(stdout: Vec<u8>, stderr: Vec<u8>, ending: Ending) -> Self {
        Self {
            stdout,
            stderr,
            ending,
            seconds: 0.0,
            usage: None,
            is_warm: false,
            files: Vec::new(),
        }
    }

    pub fn not_started(reason: String) -> Self {
        Self::unmeasured(Vec::new(), Vec::new(), Ending::NotStarted(reason))
    }
}

impl Ending {
    /// How the process itself ended, whether or not it was to serve more cases.
    pub fn of_process(&self) -> &Self {
        if let Self::Unanswered(ending) = self { ending } else { self }
    }

    pub fn excess(&self) -> Option<Excess> {
        if let Self::Exceeded(excess) = self.of_process() { Some(*excess) } else { None }
    }

    /// Completes "the program …".
    pub fn describe(&self, limits: &Limits) -> String {
        let signal = |number| signal_hook::low_level::signal_name(number);
        match *self {
            Self::Exited(126) => "exited with code 126: it could not execute a command".into(),
            Self::Exited(127) => {
                "exited with code 127: a command that it needs is not on this machine".into()
            }
            Self::Exited(code) => match signal(code.wrapping_sub(128)) {
                Some(name) => format!("exited with code {code}, which a shell gives for {name}"),
                None => format!("exited with code {code}"),
            },
            Self::Signalled(status @ ..0) => format!("crashed with the status {status:#X}"),
            Self::Signalled(number) => {
                format!("died of signal {number} ({})", signal(number).unwrap_or("unnamed"))
            }
            Self::TimedOut => format!("did not finish within {} s", limits.timeout.as_secs_f64()),
            Self::Flooded => format!("printed more than {}", text::size(limits.max_output)),
            Self::Exceeded(excess) => excess.describe(),
            Self::NotStarted(ref reason) => format!("could not be started: {reason}"),
            Self::Rejected => "rejected the input".into(),
            Self::Erred => "answered with an error".into(),
            Self::Unanswered(ref ending) => {
                format!("{} before it answered", ending.describe(limits))
            }
            Self::StrayLine(ref flaw) => format!("printed a line that {flaw}"),
            Self::Interrupted => "was interrupted".into(),
        }
    }
}

/// A guard of the sandbox that this system cannot enforce.
#[derive(Debug, PartialEq)]
pub struct SandboxGap {
    /// Completes "this system cannot enforce …", and says what that would take.
    pub guard: &'static str,
    /// Whether `--require-sandbox` refuses to go without it.
    pub is_essential: bool,
    /// A program can read and write all that its user can.
    pub leaves_files_open: bool,
}

impl SandboxGap {
    const EVERYTHING: Self =
        Self::of_files("any of it (that takes Linux 5.19 with Landlock turned on)");

    const fn of_files(guard: &'static str) -> Self {
        Self { leaves_files_open: true, ..Self::essential(guard) }
    }

    const fn essential(guard: &'static str) -> Self {
        Self { guard, is_essential: true, leaves_files_open: false }
    }

    #[cfg(target_os = "linux")]
    const fn minor(guard: &'static str) -> Self {
        Self { guard, is_essential: false, leaves_files_open: false }
    }
}
