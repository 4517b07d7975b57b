//! A program of the user's that says whether a fixture is valid, and supplies no replies.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use exec::{Ending, Execution, Limits, Program};

use super::EXCERPT;
use crate::driver::{self, Answers, CaseFiles, Launch, WarmStarts, Warmth};
use crate::outcome::{Finding, FindingKind, Quotation};
use crate::settings::{CommandLine, ExecutionSettings, SERVE};
use crate::suite::{Case, Document};

pub struct Validator {
    program: Program,
    limits: Limits,
    /// It is an input validator of the ICPC problem package format.
    is_icpc: bool,
    answers: Answers,
    warm_starts: Option<Arc<WarmStarts>>,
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
        let limits = settings.limits();
        let warm_starts = || WarmStarts::new(Warmth::new(&command.label().into()), limits);
        Ok(Self {
            program,
            limits,
            is_icpc: command.is_icpc(),
            answers: Answers::default(),
            warm_starts: settings.warm.then(warm_starts),
        })
    }

    /// `None` for a valid fixture.
    pub fn flaw(
        &self,
        case: &Case,
        input: &Document,
        output: Option<&Document>,
    ) -> Option<Finding> {
        let output = output.filter(|_| !self.is_icpc);
        let execution = Validation { validator: self, case, input, output }.run();
        let [open, for_staff] =
            [&execution.stdout, &execution.stderr].map(|said| text::excerpt(said, EXCERPT));
        let mut flaw = match self.is_valid(&execution.ending) {
            Some(true) => return None,
            Some(false) => {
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
            None => Finding::new(
                FindingKind::OracleFailed,
                format!("the validator {}", execution.ending.describe(&self.limits)),
                "this says nothing about the fixture; a validator exits with 0 or 42 for a valid one, and else with 1 or 43",
            ),
        };
        let said = open + &for_staff;
        if flaw.blames_oracle() || said.trim().contains('\n') {
            flaw.stderr = said.into();
        }
        Some(case.own(flaw))
    }

    /// `None` if it broke down.
    fn is_valid(&self, ending: &Ending) -> Option<bool> {
        match ending {
            Ending::Exited(42) => Some(true),
            // The format knows no other code, but a shell gives the higher ones for a breakdown.
            Ending::Exited(..126) if self.is_icpc => Some(false),
            Ending::Exited(0) => Some(true),
            Ending::Exited(1 | 43) => Some(false),
            _ => None,
        }
    }

    pub fn warmth(&self) -> Option<&Arc<Warmth>> {
        Some(&self.warm_starts.as_ref()?.warmth)
    }
}

/// Such a refusal is about another team's copy of the case.
fn may_name_a_file(refusal: &Execution) -> bool {
    refusal.stdout.contains(&b'/') || refusal.stderr.contains(&b'/')
}

/// One fixture, for the validator.
struct Validation<'a> {
    validator: &'a Validator,
    case: &'a Case,
    input: &'a Document,
    output: Option<&'a Document>,
}

impl Validation<'_> {
    fn run(&mut self) -> Execution {
        let (validator, case) = (self.validator, self.case);
        // With a path, it may read the files beside the input.
        let path = case.input_file().filter(|_| validator.program.takes_input_file());
        let names = format!("{path:?} {:?}", self.names());
        let output = self.output.map_or(&[][..], Document::bytes);
        let stands = |earlier: &Execution| match validator.is_valid(&earlier.ending) {
            Some(true) => driver::is_believed(earlier, validator.warmth()),
            Some(false) => !may_name_a_file(earlier),
            None => false,
        };
        let question = [names.as_bytes(), self.input.bytes(), output];
        validator.answers.get(&question, stands, || match &validator.warm_starts {
            Some(starts) => starts.execute(self),
            None => self.cold(),
        })
    }

    /// The input and the output, where the validator is given their paths.
    fn documents(&self) -> [Option<&Document>; 2] {
        [self.validator.program.takes_input_file().then_some(self.input), self.output]
    }

    fn program_on(&self, [input, output]: [Option<PathBuf>; 2]) -> Program {
        let program = &self.validator.program;
        let program = input.map_or_else(|| program.clone(), |file| program.with_input_file(&file));
        program.with_arguments(output.as_slice())
    }

    fn run_on_own_files(&self) -> io::Result<Execution> {
        let files = CaseFiles::new(self.case, None)?;
        let [input, output] = self.documents();
        let input = input.map(|input| files.input(input)).transpose()?;
        let output = output.map(|output| files.output(output)).transpose()?;
        Ok(self.execute(&self.program_on([input, output]), &self.validator.limits))
    }

    /// A held process has its arguments already, so each case's files must have the same names.
    fn names(&self) -> [Option<PathBuf>; 2] {
        let own = [("input", self.case.input_file()), ("output", self.case.output.as_deref())];
        std::array::from_fn(|index| {
            let (usual, (stem, file)) = (self.documents()[index]?.form.extension(), own[index]);
            Some(
                Path::new(stem)
                    .with_extension(file.and_then(Path::extension).unwrap_or(usual.as_ref())),
            )
        })
    }
}

impl Launch for Validation<'_> {
    fn cold(&mut self) -> Execution {
        self.run_on_own_files().unwrap_or_else(|error| Execution::not_started(error.to_string()))
    }

    fn file_names(&self) -> Option<String> {
        Some(format!("{:?}", self.names()))
    }

    fn prepare(&mut self, folder: Option<&Path>) -> Result<Program, String> {
        let paths = self.names().map(|name| std::path::absolute(folder?.join(name?)).ok());
        for (path, document) in paths.iter().flatten().zip(self.documents().into_iter().flatten()) {
            fs::write(path, document.bytes())
                .map_err(|error| format!("cannot write its files: {error}"))?;
        }
        Ok(self.program_on(paths))
    }

    fn execute(&self, program: &Program, limits: &Limits) -> Execution {
        exec::execute(program, self.input.bytes(), false, limits)
    }

    fn is_success(&self, ending: &Ending) -> bool {
        self.validator.is_valid(ending) == Some(true)
    }
}
