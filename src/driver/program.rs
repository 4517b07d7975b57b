//! A driver that is a program, started afresh for each case.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::{Driver, Invocation, Response, Session};
use crate::json::{self, Layout};
use crate::process::{self, Execution, Program};
use crate::settings::{CommandLine, ExecutionSettings, Feed};
use crate::suite::Document;

pub struct ProgramDriver {
    name: Arc<str>,
    program: Program,
    invocation: Invocation,
    settings: ExecutionSettings,
}

impl ProgramDriver {
    pub fn new(command: &CommandLine, settings: &ExecutionSettings) -> anyhow::Result<Self> {
        let (program, invocation) = locate(command, settings)?;
        let name = command.text.as_str().into();
        Ok(Self { name, program, invocation, settings: settings.clone() })
    }
}

impl Driver for ProgramDriver {
    fn name(&self) -> &Arc<str> {
        &self.name
    }

    fn open(&self) -> Box<dyn Session + '_> {
        Box::new(self)
    }

    fn invocation(&self) -> Option<&Invocation> {
        Some(&self.invocation)
    }
}

impl Session for &ProgramDriver {
    fn run(&mut self, input: &Document) -> Response {
        Response::Ran(execute(&self.program, input, &self.settings))
    }
}

/// Finds the program that a command names, or says why it cannot start.
pub fn locate(
    command: &CommandLine,
    settings: &ExecutionSettings,
) -> anyhow::Result<(Program, Invocation)> {
    let folder = &command.folder;
    let mut words = process::split(&command.text, folder)?;
    // With --cwd, people also write the program's path as seen from where they are.
    let path = Path::new(&words[0]);
    if words[0].contains('/') && !folder.join(path).exists() && path.exists() {
        words[0] = std::path::absolute(path)?.to_string_lossy().into_owned();
    }
    let mut environment = settings.environment.clone();
    if let Some(bytes) = settings.memory {
        environment.announce_memory(bytes);
    }
    let mut program = Program::new(&words, folder, environment)?;
    program.memory = settings.memory;
    Ok((program, Invocation::new(folder.clone(), words)))
}

/// Runs a program on one input, laid out and delivered as the feed says.
pub fn execute(program: &Program, input: &Document, settings: &ExecutionSettings) -> Execution {
    let text: Cow<str> = match settings.feed {
        Feed::Verbatim | Feed::Dribble => Cow::from(&input.text),
        Feed::Pretty => json::lay_out(&input.text, Layout::Pretty).into(),
        Feed::Compact => json::lay_out(&input.text, Layout::Compact).into(),
        Feed::Padded => json::lay_out(&input.text, Layout::Padded).into(),
    };
    process::execute(program, text.as_bytes(), settings.feed == Feed::Dribble, &settings.limits())
}
