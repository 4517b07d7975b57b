//! A program of the user's that says whether a fixture is valid, and supplies no replies.

use anyhow::{Context, Result, ensure};
use exec::{Ending, Execution, Limits, Program};

use super::EXCERPT;
use crate::driver::{self, CaseFiles};
use crate::outcome::{Finding, FindingKind, Quotation};
use crate::settings::{CommandLine, ExecutionSettings, SERVE};
use crate::suite::{Case, Document};

pub struct Validator {
    program: Program,
    limits: Limits,
}

impl Validator {
    pub fn new(command: &CommandLine, settings: &ExecutionSettings) -> Result<Self> {
        ensure!(
            !command.is_built_in() && !command.text.starts_with(SERVE),
            "{} is no validator; use it with --oracle",
            command.text
        );
        let (program, _) = driver::locate(command, &settings.for_trusted_programs())
            .context("cannot start the validator")?;
        Ok(Self { program, limits: settings.limits() })
    }

    /// `None` for a valid fixture.
    pub fn flaw(
        &self,
        case: &Case,
        input: &Document,
        output: Option<&Document>,
    ) -> Option<Finding> {
        let execution = self
            .run(case, input, output)
            .unwrap_or_else(|error| Execution::not_started(error.to_string()));
        let [open, for_staff] =
            [&execution.stdout, &execution.stderr].map(|said| text::excerpt(said, EXCERPT));
        let mut flaw = match execution.ending {
            Ending::Exited(0 | 42) => return None,
            Ending::Exited(1 | 43) => {
                let last_line = |said| text::last_line(said, 200).unwrap_or_default();
                let quotation = Quotation {
                    sentence: "the validator refuses this case".into(),
                    open: last_line(&open),
                    for_staff: last_line(&for_staff).into(),
                };
                Finding::quoting(
                    FindingKind::InvalidInput,
                    &quotation,
                    "make the case follow the protocol",
                )
            }
            ending => Finding::new(
                FindingKind::OracleFailed,
                format!("the validator {}", ending.describe(&self.limits)),
                "this says nothing about the fixture; a validator exits with 0 or 42 for a valid one, and else with 1 or 43",
            ),
        };
        let said = open + &for_staff;
        if flaw.blames_oracle() || said.trim().contains('\n') {
            flaw.stderr = said.into();
        }
        Some(case.own(flaw))
    }

    fn run(
        &self,
        case: &Case,
        input: &Document,
        output: Option<&Document>,
    ) -> std::io::Result<Execution> {
        let files = CaseFiles::new(case, None)?;
        let mut program = self.program.clone();
        if program.takes_input_file() {
            program = program.with_input_file(&files.input(input)?);
        }
        if let Some(output) = output {
            program = program.with_arguments(&[files.output(output)?]);
        }
        Ok(exec::execute(&program, input.bytes(), false, &self.limits))
    }
}
