//! Where a program runs. A place does not know what is said in it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use exec::{Program, StartError};

use super::Invocation;
use crate::settings::{CommandLine, ExecutionSettings};

/// One worker keeps it from case to case.
pub trait Place {
    /// The program that these words name, ready to start here, or why it cannot.
    fn program(&self, words: &[String]) -> Result<Program, String>;

    /// The path by which a program here can read a file of the user's, if it can.
    fn path_to(&self, file: &Path) -> Option<PathBuf>;

    /// Where to put a file for the program, if not in the system's temporary folder.
    fn temporary(&self) -> Option<PathBuf> {
        None
    }

    /// Called before each request.
    fn enter(&mut self) {}

    /// Called after each request, with what the program wrote on stderr.
    fn leave(&mut self, _stderr: &mut Vec<u8>) {}
}

/// The user's own folder, with the user's rights.
#[derive(Clone, Copy)]
pub struct Here<'a> {
    pub invocation: &'a Invocation,
    pub settings: &'a ExecutionSettings,
}

impl Here<'_> {
    fn find(&self, words: &[String]) -> Result<Program, StartError> {
        let mut environment = self.settings.environment.clone();
        environment.announce_memory(self.settings.quota.memory);
        let mut program = Program::new(words, &self.invocation.folder, environment)?;
        program.quota = self.settings.quota;
        Ok(program)
    }
}

impl Place for Here<'_> {
    fn program(&self, words: &[String]) -> Result<Program, String> {
        self.find(words).map_err(|error| error.to_string())
    }

    fn path_to(&self, file: &Path) -> Option<PathBuf> {
        self.invocation.path_for(file)
    }
}

/// Finds the program that a command names here, or says why it cannot start.
pub fn locate(
    command: &CommandLine,
    settings: &ExecutionSettings,
) -> Result<(Program, Invocation)> {
    let folder = &command.folder;
    let mut words = exec::split(&command.text, folder)?;
    // With --cwd, people also write the program's path as seen from where they are.
    let path = Path::new(&words[0]);
    if words[0].contains('/') && !folder.join(path).exists() && path.exists() {
        words[0] = std::path::absolute(path)?.to_string_lossy().into_owned();
    }
    let invocation = Invocation::new(folder.clone(), words);
    let program = Here { invocation: &invocation, settings }.find(&invocation.words)?;
    Ok((program, invocation))
}
