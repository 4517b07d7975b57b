//! The usual protocol: the program is started afresh for each case.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::Arc;

use exec::{Execution, Limits, Program};

use super::stage::Stage;
use super::{CaseFiles, Isolation, Launch, Place, Response, Session};
use crate::settings::{ExecutionSettings, Feed};
use crate::suite::{Form, Request};

pub struct PerCaseSession<'a> {
    place: Box<dyn Place + 'a>,
    settings: &'a ExecutionSettings,
    stage: Stage,
    /// If the last execution was warm: the id of its case, and what it did.
    last_warm: Option<(Arc<str>, Execution)>,
}

struct CaseLaunch<'a, 'b> {
    place: &'a mut (dyn Place + 'b),
    stage: &'a mut Stage,
    settings: &'a ExecutionSettings,
    request: Request<'a>,
    /// The input, as the driver gets it.
    bytes: Cow<'a, [u8]>,
}

impl<'a> PerCaseSession<'a> {
    pub fn new(place: Box<dyn Place + 'a>, settings: &'a ExecutionSettings) -> Self {
        Self { place, settings, stage: Stage::default(), last_warm: None }
    }
}

impl Session for PerCaseSession<'_> {
    fn run(&mut self, request: Request, isolation: Isolation) -> Response {
        let (settings, warm_starts) = (self.settings, self.place.warm_starts());
        let bytes = request.input.as_fed(settings.feed);
        let mut launch = CaseLaunch {
            place: &mut *self.place,
            stage: &mut self.stage,
            settings,
            request,
            bytes,
        };
        if request.case.extras().is_some() || request.case.wants_fresh_folder {
            let reason = "its cases have arguments, files or a folder of their own, or expect more than replies";
            warm_starts.iter().for_each(|starts| starts.warmth.go_cold(reason));
        }
        let mut execution = match &warm_starts {
            Some(starts) if isolation == Isolation::Shared => starts.execute(&mut launch),
            _ => launch.cold(),
        };
        if let (Some(starts), Some((case, warm))) = (&warm_starts, self.last_warm.take())
            && isolation == Isolation::Fresh
            && case == request.case.id
        {
            starts.warmth.compare(&warm, &execution, launch.form());
        }
        if execution.is_warm {
            self.last_warm = Some((request.case.id.clone(), execution.clone()));
        }
        self.place.leave(&mut execution.stderr);
        Response::Ran(execution)
    }
}

impl Launch for CaseLaunch<'_, '_> {
    fn cold(&mut self) -> Execution {
        let case = self.request.case;
        let execution = self.execute_on_stage().unwrap_or_else(Execution::not_started);
        Execution { files: self.stage.clear(case, self.settings.max_output), ..execution }
    }

    fn prepare(&mut self, _: Option<&Path>) -> Result<Program, String> {
        match self.place.prepare()? {
            program if program.takes_input_file() => Err("it takes its input as a file".into()),
            program => Ok(program),
        }
    }

    fn execute(&self, program: &Program, limits: &Limits) -> Execution {
        exec::execute(program, &self.bytes, self.settings.feed == Feed::Dribble, limits)
    }

    fn form(&self) -> Form {
        self.request.case.compare.into()
    }
}

impl CaseLaunch<'_, '_> {
    fn execute_on_stage(&mut self) -> Result<Execution, String> {
        let case = self.request.case;
        let mut program = self.stage.prepare(self.place, case)?;
        let arguments = self.stage.arguments(self.place, case, &mut program);
        let arguments =
            arguments.map_err(|error| format!("cannot copy the case's file: {error}"))?;
        Ok(if program.takes_input_file() {
            self.execute_with_file(&program, &arguments)
        } else if arguments.is_empty() {
            self.execute(&program, &self.settings.limits())
        } else {
            self.execute(&program.with_arguments(&arguments), &self.settings.limits())
        })
    }

    fn execute_with_file(&self, program: &Program, arguments: &[String]) -> Execution {
        let (request, feed) = (self.request, self.settings.feed);
        // It gets the fixture itself if it can, so that it finds the files beside it.
        let is_as_in_file = feed == Feed::Verbatim && !request.input.was_recoded;
        let fixture = request.case.input_file().filter(|file| is_as_in_file && file.is_file());
        match fixture.and_then(|file| self.place.path_to(file)) {
            Some(file) if request.case.wants_fresh_folder => {
                self.execute_on(program, arguments, &std::path::absolute(&file).unwrap_or(file))
            }
            Some(file) => self.execute_on(program, arguments, &file),
            None => self.execute_on_copy(program, arguments).unwrap_or_else(|error| {
                Execution::not_started(format!("cannot write its input file: {error}"))
            }),
        }
    }

    fn execute_on_copy(&self, program: &Program, arguments: &[String]) -> io::Result<Execution> {
        let Self { request, bytes, .. } = self;
        let files = CaseFiles::new(request.case, self.place.temporary().as_deref())?;
        let own_extension = request.case.own_extension();
        let extension = own_extension.unwrap_or(request.input.form.extension().as_ref());
        let copy = files.write("input", extension, bytes)?;
        let mut program = program.clone();
        // The copy lies among the files that the program writes.
        program.quota.max_disk = program.quota.max_disk.saturating_add(bytes.len() as u64);
        Ok(self.execute_on(&program, arguments, &self.place.path_to(&copy).unwrap_or(copy)))
    }

    fn execute_on(&self, program: &Program, arguments: &[String], file: &Path) -> Execution {
        let program = program.with_input_file(file).with_arguments(arguments);
        exec::execute(&program, b"", false, &self.settings.limits())
    }
}
