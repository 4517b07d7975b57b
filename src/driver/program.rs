//! A driver that is a program, started afresh for each case.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use compare::json::{self, JsonLayout};
use exec::{Execution, Program};
use tempfile::TempDir;

use super::{Driver, Invocation, Request, Response, Session};
use crate::files;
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
        let name = command.label().into();
        Ok(Self { name, program, invocation, settings: settings.clone() })
    }

    /// A program that takes a file gets the fixture itself if it can, so that it finds the files
    /// beside it.
    fn execute(&self, request: Request) -> Execution {
        let Request { case, input, .. } = request;
        let is_as_in_file =
            case.row().is_none() && !input.was_recoded && self.settings.feed == Feed::Verbatim;
        if self.program.takes_input_file()
            && is_as_in_file
            && case.file().is_file()
            && let Some(file) = self.invocation.path_for(case.file())
        {
            return exec::execute(
                &self.program.with_input_file(&file),
                b"",
                false,
                &self.settings.limits(),
            );
        }
        execute(&self.program, request, &self.settings, None)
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
        Response::Ran(self.execute(request))
    }
}

/// Finds the program that a command names, or says why it cannot start.
pub fn locate(
    command: &CommandLine,
    settings: &ExecutionSettings,
) -> anyhow::Result<(Program, Invocation)> {
    let folder = &command.folder;
    let mut words = exec::split(&command.text, folder)?;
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

/// Runs a program on one input, laid out and delivered as the feed says. One that takes a file
/// gets a copy, in `temporary` if that is given.
pub fn execute(
    program: &Program,
    request: Request,
    settings: &ExecutionSettings,
    temporary: Option<&Path>,
) -> Execution {
    let bytes = laid_out(request.input, settings.feed);
    if program.takes_input_file() {
        return match write_copy(request, &bytes, temporary) {
            Ok((_folder, file)) => {
                exec::execute(&program.with_input_file(&file), b"", false, &settings.limits())
            }
            Err(error) => Execution::not_started(format!("cannot write its input file: {error}")),
        };
    }
    exec::execute(program, &bytes, settings.feed == Feed::Dribble, &settings.limits())
}

fn write_copy(
    request: Request,
    bytes: &[u8],
    temporary: Option<&Path>,
) -> io::Result<(TempDir, PathBuf)> {
    let folder = match temporary {
        Some(temporary) => tempfile::tempdir_in(temporary)?,
        None => files::scratch_folder()?,
    };
    let own_extension =
        if request.case.row().is_some() { None } else { request.case.file().extension() };
    let extension = own_extension.unwrap_or(request.input.form.extension().as_ref());
    let file = std::path::absolute(folder.path().join("input").with_extension(extension))?;
    std::fs::write(&file, bytes)?;
    Ok((folder, file))
}

/// Only JSON has other layouts.
pub(super) fn laid_out(input: &Document, feed: Feed) -> Cow<'_, [u8]> {
    let layout = match feed {
        _ if input.form != Form::Json => return input.bytes().into(),
        Feed::Verbatim | Feed::Dribble => return input.bytes().into(),
        Feed::Pretty => JsonLayout::Pretty,
        Feed::Compact => JsonLayout::Compact,
        Feed::Padded => JsonLayout::Padded,
    };
    json::lay_out(&input.text(), layout).into_bytes().into()
}
