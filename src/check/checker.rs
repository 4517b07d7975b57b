//! A program of the user's that decides whether replies are right.

use std::borrow::Cow;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use compare::json;
use exec::{Ending, Execution, Limits, Program};

use super::{Decision, Rejection};
use crate::driver::{self, Answers};
use crate::outcome::Quotation;
use crate::scratch_folder::ScratchFolder;
use crate::settings::{CommandLine, ExecutionSettings};
use crate::suite::{Document, Form};

pub struct Checker {
    program: Program,
    limits: Limits,
    answers: Answers,
}

impl Checker {
    pub fn new(command: &CommandLine, settings: &ExecutionSettings) -> Result<Self> {
        ensure!(!command.is_built_in(), "a built-in driver is no checker; use it with --oracle");
        let (program, _) = driver::locate(command, &settings.for_trusted_programs())
            .context("cannot start the checker")?;
        Ok(Self { program, limits: settings.limits(), answers: Answers::default() })
    }

    pub fn decide(&self, input: &Document, expected: &Document, actual: &Document) -> Decision {
        let [expected_bytes, actual_bytes] = [expected, actual].map(as_file);
        let contents = [input.bytes(), &expected_bytes, &actual_bytes];
        let forms = [input.form, expected.form, actual.form];
        let has_decided = |earlier: &Execution| matches!(earlier.ending, Ending::Exited(0 | 1));
        let execution = self.answers.get(&contents, has_decided, || {
            self.run(contents, forms)
                .unwrap_or_else(|error| Execution::not_started(error.to_string()))
        });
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

    fn run(&self, contents: [&[u8]; 3], forms: [Form; 3]) -> io::Result<Execution> {
        let folder = ScratchFolder::new()?;
        let mut paths = Vec::new();
        for ((name, bytes), form) in ["input", "expected", "actual"].iter().zip(contents).zip(forms)
        {
            let path = folder.path().join(name).with_extension(form.extension());
            fs::write(&path, bytes)?;
            paths.push(path);
        }
        let program = self.program.with_input_file(&paths[0]).with_arguments(&paths);
        Ok(exec::execute(&program, b"", false, &self.limits))
    }
}

fn as_file(replies: &Document) -> Cow<'_, [u8]> {
    match replies.form {
        Form::Json => json::lines(&replies.values).into_bytes().into(),
        Form::Text | Form::Bytes => replies.bytes().into(),
    }
}
