//! A program of the user's that decides whether replies are right.

use std::{fs, io};

use anyhow::{Context, Result, ensure};
use compare::json;
use exec::{Ending, Execution, Limits, Program};

use super::{Decision, Rejection};
use crate::driver;
use crate::outcome::Quotation;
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
        let (program, _) = driver::locate(command, &settings.for_trusted_programs())
            .context("cannot start the checker")?;
        Ok(Self { program, limits: settings.limits() })
    }

    pub fn decide(&self, input: &Document, expected: &Document, actual: &Document) -> Decision {
        let execution = self
            .run(input, expected, actual)
            .unwrap_or_else(|error| Execution::not_started(error.to_string()));
        let [open, for_staff] = [&execution.stdout, &execution.stderr]
            .map(|said| text::excerpt(said, 600).trim().to_owned());
        match execution.ending {
            Ending::Exited(0) => Decision::Right,
            Ending::Exited(1) => Decision::Rejected(Rejection::ByChecker(open, for_staff.into())),
            ending => {
                let sentence = format!("the checker {}", ending.describe(&self.limits));
                let (reason, _) =
                    Quotation { sentence, open, for_staff: for_staff.into() }.messages();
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
