//! Where a program runs. A place does not know what is said in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use exec::Program;

use super::{Invocation, WarmStarts};
use crate::settings::{CommandLine, ExecutionSettings};

/// One worker keeps it from case to case.
pub trait Place {
    /// The program, ready for one start, or why it cannot start. A place that keeps executions apart
    /// undoes here what the last one did, which must have ended.
    fn prepare(&mut self) -> Result<Program, String>;

    /// The path by which a program here can read this file, if it can.
    fn path_to(&self, file: &Path) -> Option<PathBuf>;

    /// Where to put a file for the program, if not in the system's temporary folder.
    fn temporary(&self) -> Option<PathBuf> {
        None
    }

    /// Under `--warm`, the other way to start the program here.
    fn warm_starts(&self) -> Option<Arc<WarmStarts>>;

    /// Called after each request, with what the program wrote on stderr.
    fn leave(&mut self, _stderr: &mut Vec<u8>) {}
}

/// The user's own folder, with the user's rights.
pub struct Here<'a> {
    pub program: &'a Program,
    pub invocation: &'a Invocation,
    pub warm_starts: Option<Arc<WarmStarts>>,
}

impl Place for Here<'_> {
    fn prepare(&mut self) -> Result<Program, String> {
        Ok(self.program.clone())
    }

    fn path_to(&self, file: &Path) -> Option<PathBuf> {
        self.invocation.path_for(file)
    }

    fn warm_starts(&self) -> Option<Arc<WarmStarts>> {
        self.warm_starts.clone()
    }
}

/// Finds the program that a command names here, or says why it cannot start.
pub fn locate(
    command: &CommandLine,
    settings: &ExecutionSettings,
) -> Result<(Program, Invocation)> {
    let folder = &command.folder;
    let mut words = exec::split(command.program_text(), folder)?;
    // With --cwd, people also write the program's path as seen from where they are.
    let path = Path::new(&words[0]);
    if words[0].contains(std::path::is_separator) && !folder.join(path).exists() && path.exists() {
        words[0] = std::path::absolute(path)?.to_string_lossy().into_owned();
    }
    let mut environment = settings.environment.clone();
    environment.announce_memory(settings.quota.memory);
    let mut program = Program::new(&words, folder, environment)?;
    program.quota = settings.quota;
    let invocation =
        Invocation { shell: program.shell.clone(), ..Invocation::new(folder.clone(), words) };
    Ok((program, invocation))
}
