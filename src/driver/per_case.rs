//! The usual protocol: the program is started afresh for each case.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use compare::json::{self, JsonLayout};
use exec::{Execution, Program};

use super::{CaseFiles, Isolation, Place, Response, Session};
use crate::settings::{ExecutionSettings, Feed};
use crate::suite::{Document, Form, Request};

pub struct PerCaseSession<'a> {
    pub place: Box<dyn Place + 'a>,
    pub settings: &'a ExecutionSettings,
}

impl PerCaseSession<'_> {
    fn execute(&self, program: &Program, request: Request) -> Execution {
        let feed = self.settings.feed;
        let bytes = laid_out(request.input, feed);
        if !program.takes_input_file() {
            let limits = self.settings.limits();
            return exec::execute(program, &bytes, feed == Feed::Dribble, &limits);
        }
        // It gets the fixture itself if it can, so that it finds the files beside it.
        let is_as_in_file = feed == Feed::Verbatim && !request.input.was_recoded;
        let fixture = request.case.input_file().filter(|file| is_as_in_file && file.is_file());
        match fixture.and_then(|file| self.place.path_to(file)) {
            Some(file) => self.execute_on(program, &file),
            None => self.execute_on_copy(program, request, &bytes).unwrap_or_else(|error| {
                Execution::not_started(format!("cannot write its input file: {error}"))
            }),
        }
    }

    fn execute_on_copy(
        &self,
        program: &Program,
        request: Request,
        bytes: &[u8],
    ) -> io::Result<Execution> {
        let files = CaseFiles::new(request.case, self.place.temporary().as_deref())?;
        let own_extension = request.case.input_file().and_then(Path::extension);
        let extension = own_extension.unwrap_or(request.input.form.extension().as_ref());
        let copy = files.write("input", extension, bytes)?;
        let mut program = program.clone();
        // The copy lies among the files that the program writes.
        program.quota.max_disk = program.quota.max_disk.saturating_add(bytes.len() as u64);
        Ok(self.execute_on(&program, &self.place.path_to(&copy).unwrap_or(copy)))
    }

    fn execute_on(&self, program: &Program, file: &Path) -> Execution {
        exec::execute(&program.with_input_file(file), b"", false, &self.settings.limits())
    }
}

impl Session for PerCaseSession<'_> {
    fn run(&mut self, request: Request, _: Isolation) -> Response {
        let mut execution = match self.place.prepare() {
            Ok(program) => self.execute(&program, request),
            Err(reason) => Execution::not_started(reason),
        };
        self.place.leave(&mut execution.stderr);
        Response::Ran(execution)
    }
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
