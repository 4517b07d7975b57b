//! A program of the user's that decides whether replies are right.

use std::{fs, io};

use anyhow::{Context, Result, ensure};
use compare::json;
use exec::{Ending, Execution, Limits, Program};

use super::{Decision, Rejection};
use crate::driver;
use crate::scratch_folder::ScratchFolder;
use crate::settings::{CommandLine, ExecutionSettings};
use crate::suite::{Document, Form};

pub struct Checker {
    program: Program,
    limits: Limits,
}

impl Checker {
    pub fn new(command: &CommandLine, settings: &ExecutionSettings) -> Result<Self> {
        ensure!(!command.is_built_in(), "a built-in driver is no checker; use it with --oracle");
        let (mut program, _) = driver::locate(command, &settings.for_trusted_programs())
            .context("cannot start the checker")?;
        program.one_output = true;
        Ok(Self { program, limits: settings.limits() })
    }

    pub fn decide(&self, input: &Document, expected: &Document, actual: &Document) -> Decision {
        let execution = self
            .run(input, expected, actual)
            .unwrap_or_else(|error| Execution::not_started(error.to_string()));
        let said = text::excerpt(&execution.stderr, 600).trim().to_owned();
        match execution.ending {
            Ending::Exited(0) => Decision::Right,
            Ending::Exited(1) => Decision::Rejected(Rejection::ByChecker(said)),
            ending => {
                let colon = if said.is_empty() { "" } else { ": " };
                let reason = format!("the checker {}{colon}{said}", ending.describe(&self.limits));
                Decision::Undecided { reason }
            }
        }
    }

    fn run(
        &self,
        input: &Document,
        expected: &Document,
        actual: &Document,
    ) -> io::Result<Execution> {
        let folder = ScratchFolder::new()?;
        let path = |name: &str, document: &Document| {
            folder.path().join(name).with_extension(document.form.extension())
        };
        let paths = [path("input", input), path("expected", expected), path("actual", actual)];
        fs::write(&paths[0], input.bytes())?;
        for (path, replies) in paths[1..].iter().zip([expected, actual]) {
            match replies.form {
                Form::Json => fs::write(path, json::lines(&replies.values))?,
                Form::Text | Form::Bytes => fs::write(path, replies.bytes())?,
            }
        }
        let program = self.program.with_input_file(&paths[0]).with_arguments(&paths);
        Ok(exec::execute(&program, b"", false, &self.limits))
    }
}
