//! A program of the user's that decides whether replies are right.

use std::io;

use anyhow::{Context, Result, ensure};

use super::comparison::{Comparison, Decision};
use crate::json::{self, Value};
use crate::process::{self, Ending, Execution, Limits, Program};
use crate::settings::{CommandLine, ExecutionSettings};
use crate::suite::Document;
use crate::{driver, files, text};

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

    /// Runs it on files with these names and texts.
    fn run(&self, arguments: [(&str, &str); 3]) -> io::Result<Execution> {
        let folder = files::scratch_folder()?;
        let mut paths = Vec::new();
        for (name, text) in arguments {
            let path = folder.path().join(name);
            std::fs::write(&path, text)?;
            paths.push(path);
        }
        Ok(process::execute(&self.program.with_arguments(&paths), b"", false, &self.limits))
    }
}

impl Comparison for Checker {
    fn decide(&self, input: &Document, expected: &[Value], actual: &[Value]) -> Decision {
        let execution = self
            .run([
                ("input.json", &input.text),
                ("expected.json", &json::lines(expected)),
                ("actual.json", &json::lines(actual)),
            ])
            .unwrap_or_else(|error| Execution::not_started(error.to_string()));
        let said = match text::excerpt(&execution.stderr, 600).trim() {
            "" => String::new(),
            words => format!(": {words}"),
        };
        match execution.ending {
            Ending::Exited(0) => Decision::Right,
            Ending::Exited(1) => Decision::Rejected { said },
            ending => Decision::Undecided {
                reason: format!("the checker {}{said}", ending.describe(&self.limits)),
            },
        }
    }
}
