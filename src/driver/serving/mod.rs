//! A driver that is started once for each thread, and is sent many cases: `serve:CMD`.

pub mod protocol;
mod session;
mod starts;

use std::sync::Arc;

use anyhow::{Result, ensure};
use exec::Program;
pub use session::ServingSession;
pub use starts::StartWatch;

use super::{Driver, Invocation, Session, locate};
use crate::settings::{CommandLine, ExecutionSettings};

pub struct ServingDriver {
    name: Arc<str>,
    program: Program,
    invocation: Invocation,
    settings: ExecutionSettings,
    starts: StartWatch,
}

impl ServingDriver {
    /// `program` is what follows `serve:` in the command.
    pub fn new(command: &CommandLine, program: &str, settings: &ExecutionSettings) -> Result<Self> {
        let inner = CommandLine { text: program.trim_start().into(), ..command.clone() };
        let (program, invocation) = locate(&inner, settings)?;
        ensure!(
            !program.takes_input_file(),
            "a serving driver gets its inputs as lines, so drop {{input}}"
        );
        Ok(Self {
            name: command.label().into(),
            program,
            invocation: Invocation { serves: true, ..invocation },
            settings: settings.clone(),
            starts: StartWatch::default(),
        })
    }
}

impl Driver for ServingDriver {
    fn name(&self) -> &Arc<str> {
        &self.name
    }

    fn open(&self) -> Box<dyn Session + '_> {
        Box::new(ServingSession::new(self.program.clone(), &self.settings, &self.starts))
    }

    fn invocation(&self) -> Option<&Invocation> {
        Some(&self.invocation)
    }
}
