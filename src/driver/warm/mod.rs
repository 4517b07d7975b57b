//! `--warm`: a way for a place to start a program, by forking a process that has seen no case.

mod warmth;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use exec::{Ending, Execution, Held, Limits, Program};
pub use warmth::Warmth;
use warmth::{StartUp, Turn};

use crate::scratch_folder::ScratchFolder;
use crate::suite::Form;

/// One case for one program, which may be started more than once.
pub trait Launch {
    fn cold(&mut self) -> Execution;

    /// For a program that reads some of its case from files: their names, as one text.
    fn file_names(&self) -> Option<String> {
        None
    }

    /// The program, ready for one warm start, with those files written to this folder.
    fn prepare(&mut self, folder: Option<&Path>) -> Result<Program, String>;

    fn execute(&self, program: &Program, limits: &Limits) -> Execution;

    /// That of its stdout.
    fn form(&self) -> Form {
        Form::Bytes
    }

    /// Any other ending is believed only of a cold start.
    fn is_success(&self, ending: &Ending) -> bool {
        *ending == Ending::Exited(0)
    }
}

/// The held processes of one program in one place.
pub struct WarmStarts {
    pub warmth: Arc<Warmth>,
    limits: Limits,
    idle: Mutex<Vec<Starter>>,
}

struct Starter {
    held: Held,
    /// The paths that the held process was given lie in this folder, and have these names.
    files: Option<(ScratchFolder, String)>,
}

impl Starter {
    fn folder(&self) -> Option<&Path> {
        self.files.as_ref().map(|(folder, _)| folder.path())
    }
}

impl WarmStarts {
    pub fn new(warmth: Arc<Warmth>, limits: Limits) -> Arc<Self> {
        Arc::new(Self { warmth, limits, idle: Mutex::default() })
    }

    /// A warm execution has the time and the memory that a cold one would have.
    pub fn execute(&self, launch: &mut dyn Launch) -> Execution {
        let turn = self.warmth.turn();
        let (Turn::Warm(start_up) | Turn::Both(start_up)) = turn else {
            let cold = launch.cold();
            self.warmth.note_cold(&cold);
            return cold;
        };
        let mut warm = match self.fork(launch, start_up) {
            Ok(warm) => warm,
            Err(reason) => {
                if !exec::interrupt::happened() {
                    self.warmth.go_cold(reason);
                }
                return launch.cold();
            }
        };
        if matches!(turn, Turn::Warm(_))
            && launch.is_success(&warm.ending)
            && self.warmth.is_in_proven_time(warm.seconds + start_up.seconds)
        {
            warm.seconds += start_up.seconds;
            warm.usage.iter_mut().for_each(|usage| usage.cpu_seconds += start_up.cpu_seconds);
            return warm;
        }
        let cold = launch.cold();
        if launch.is_success(&cold.ending) {
            self.warmth.note_cold_success(cold.seconds);
        }
        self.warmth.compare(&warm, &cold, launch.form());
        self.warmth.note_sample(&warm, &cold);
        cold
    }

    /// The error is why the program must stay cold.
    fn fork(&self, launch: &mut dyn Launch, start_up: StartUp) -> Result<Execution, String> {
        let starter = self.take(launch)?;
        let program = starter.held.forking(launch.prepare(starter.folder())?);
        let timeout = self.limits.timeout.saturating_sub(Duration::from_secs_f64(start_up.seconds));
        let mut warm = launch.execute(&program, &Limits { timeout, ..self.limits });
        if let Ending::NotStarted(reason) = warm.ending {
            return Err(reason);
        }
        if let Some(usage) = &mut warm.usage {
            usage.peak_bytes = usage.peak_bytes.max(starter.held.peak_bytes());
        }
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(starter);
        Ok(warm)
    }

    fn take(&self, launch: &mut dyn Launch) -> Result<Starter, String> {
        let names = launch.file_names();
        let fits =
            |starter: &mut Starter| starter.files.as_ref().map(|(_, own)| own) == names.as_ref();
        let idle =
            self.idle.lock().unwrap_or_else(PoisonError::into_inner).extract_if(.., fits).next();
        if let Some(starter) = idle {
            return Ok(starter);
        }
        let files = names.map(|names| ScratchFolder::new().map(|folder| (folder, names)));
        let files =
            files.transpose().map_err(|error| format!("cannot write its files: {error}"))?;
        let folder = files.as_ref().map(|(folder, _)| folder.path());
        Ok(Starter { held: Held::start(launch.prepare(folder)?, folder, &self.limits)?, files })
    }
}
