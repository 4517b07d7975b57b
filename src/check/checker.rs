//! A program of the user's that decides whether replies are right.

use std::borrow::Cow;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use compare::json;
use exec::{Ending, Execution, Limits, Program};

use super::{Decision, Rejection};
use crate::driver::{self, Answers, Feedback};
use crate::outcome::Quotation;
use crate::scratch_folder::ScratchFolder;
use crate::settings::{CommandLine, ExecutionSettings, SERVE};
use crate::suite::{Document, Form};

pub struct Checker {
    program: Program,
    limits: Limits,
    /// It is an output validator of the ICPC problem package format.
    is_icpc: bool,
    answers: Answers,
}

impl Checker {
    pub fn new(command: &CommandLine, settings: &ExecutionSettings) -> Result<Self> {
        ensure!(!command.is_built_in(), "a built-in driver is no checker; use it with --oracle");
        ensure!(!command.text.starts_with(SERVE), "a checker cannot serve");
        let (program, _) = driver::locate(command, &settings.for_trusted_programs())
            .context("cannot start the checker")?;
        Ok(Self {
            program,
            limits: settings.limits(),
            is_icpc: command.is_icpc(),
            answers: Answers::default(),
        })
    }

    pub fn decide(&self, input: &Document, expected: &Document, actual: &Document) -> Decision {
        let [expected_bytes, actual_bytes] =
            [expected, actual].map(|replies| self.as_file(replies));
        let contents = [input.bytes(), &expected_bytes, &actual_bytes];
        let forms = [input.form, expected.form, actual.form];
        let [right, wrong] = if self.is_icpc { [42, 43] } else { [0, 1] }.map(Ending::Exited);
        let has_decided = |earlier: &Execution| earlier.ending == right || earlier.ending == wrong;
        let execution = self.answers.get(&contents, has_decided, || {
            self.run(contents, forms)
                .unwrap_or_else(|error| Execution::not_started(error.to_string()))
        });
        let [open, for_staff] = [&execution.stdout, &execution.stderr]
            .map(|said| text::excerpt(said, 600).trim().to_owned());
        match execution.ending {
            ending if ending == right => Decision::Right,
            ending if ending == wrong => {
                Decision::Rejected(Rejection::ByChecker(open, for_staff.into()))
            }
            ending => {
                let mut sentence = format!("the checker {}", ending.describe(&self.limits));
                if !self.is_icpc && matches!(ending, Ending::Exited(42 | 43)) {
                    sentence += "; for an ICPC output validator, write icpc:CMD";
                }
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
            let path =
                std::path::absolute(folder.path().join(name).with_extension(form.extension()))?;
            fs::write(&path, bytes)?;
            paths.push(path);
        }
        let program = self.program.with_input_file(&paths[0]);
        if !self.is_icpc {
            return Ok(exec::execute(&program.with_arguments(&paths), b"", false, &self.limits));
        }
        let feedback = Feedback::within(folder.path())?;
        let program = program.with_arguments(&[&paths[0], &paths[1], &feedback.path]);
        let ran = exec::execute(&program, contents[2], false, &self.limits);
        if feedback.take_next_pass().is_some() {
            return Err(io::Error::other(
                "it asks for another pass, which only a --referee can have",
            ));
        }
        // As another checker would have printed them.
        let stderr = feedback.for_staff(&[&ran.stdout[..], &ran.stderr].concat()).into();
        Ok(Execution { stdout: feedback.for_team().into(), stderr, ..ran })
    }

    fn as_file<'a>(&self, replies: &'a Document) -> Cow<'a, [u8]> {
        if replies.form == Form::Json && !self.is_icpc {
            json::lines(&replies.values).into_bytes().into()
        } else {
            replies.bytes().into()
        }
    }
}
