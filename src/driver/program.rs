//! A driver that is a program, started afresh for each case.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::{Driver, Invocation, Request, Response, Session};
use crate::json::{self, Layout};
use crate::process::{self, Execution, Program};
use crate::settings::{CommandLine, ExecutionSettings, Feed};
use crate::suite::{Document, Form};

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
    fn run(&mut self, request: Request) -> Response {
        Response::Ran(execute(&self.program, request.input, &self.settings))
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
    let bytes = laid_out(input, settings.feed);
    process::execute(program, &bytes, settings.feed == Feed::Dribble, &settings.limits())
}

/// Only JSON has other layouts.
fn laid_out(input: &Document, feed: Feed) -> Cow<'_, [u8]> {
    let layout = match feed {
        _ if input.form != Form::Json => return input.bytes().into(),
        Feed::Verbatim | Feed::Dribble => return input.bytes().into(),
        Feed::Pretty => Layout::Pretty,
        Feed::Compact => Layout::Compact,
        Feed::Padded => Layout::Padded,
    };
    json::lay_out(&input.text(), layout).into_bytes().into()
}
