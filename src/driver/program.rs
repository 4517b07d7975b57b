//! A driver that is a program of the user's, run in the user's own folder.

use std::sync::Arc;

use anyhow::{Result, ensure};
use exec::Program;

use super::answers::{Answers, AskedOnce};
use super::place::Here;
use super::{Driver, Invocation, Protocol, Referee, Session, WarmStarts, Warmth, locate, refereed};
use crate::settings::{CommandLine, ExecutionSettings, SERVE};

pub struct ProgramDriver {
    name: Arc<str>,
    program: Program,
    invocation: Invocation,
    protocol: Protocol,
    settings: ExecutionSettings,
    warm_starts: Option<Arc<WarmStarts>>,
    answers: Option<Answers>,
}

impl ProgramDriver {
    pub fn new(
        command: &CommandLine,
        settings: &ExecutionSettings,
        answers: Option<Answers>,
    ) -> Result<Self> {
        let referee = Referee::of(settings, None)?;
        if referee.is_some() {
            refereed::ensure_plain(command)?;
        }
        ensure!(!command.is_icpc(), "icpc: is for a checker, a validator or a referee");
        let serves = command.text.starts_with(SERVE);
        let (program, invocation) = locate(command, settings)?;
        ensure!(
            !(serves && program.takes_input_file()),
            "a serving driver gets its inputs as lines, so drop {{input}}"
        );
        let name = command.label().into();
        Ok(Self {
            warm_starts: settings
                .warm
                .then(|| WarmStarts::new(Warmth::new(&name), settings.limits())),
            name,
            answers: answers.filter(|_| !serves),
            invocation: Invocation { serves, ..invocation },
            program,
            protocol: Protocol::new(serves, referee),
            settings: settings.clone(),
        })
    }
}

impl Driver for ProgramDriver {
    fn name(&self) -> &Arc<str> {
        &self.name
    }

    fn open(&self) -> Box<dyn Session + '_> {
        let Self { program, invocation, protocol, settings, .. } = self;
        let place = Here { program, invocation, warm_starts: self.warm_starts.clone() };
        let inner = super::open(protocol, Box::new(place), settings);
        let Some(answers) = &self.answers else { return inner };
        let takes_path = program.takes_input_file();
        Box::new(AskedOnce { inner, answers, warmth: self.warmth(), takes_path })
    }

    fn warmth(&self) -> Option<&Arc<Warmth>> {
        Some(&self.warm_starts.as_ref()?.warmth)
    }

    fn invocation(&self) -> Option<&Invocation> {
        Some(&self.invocation)
    }
}
