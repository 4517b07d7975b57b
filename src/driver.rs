//! A driver or an oracle, built in or external, behind one type.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use crate::games::{self, GAMES, Game};
use crate::json::{self, Layout};
use crate::process::{self, Ending, Environment, Execution, Limits, Program};
use crate::settings::CommandLine;
pub use crate::settings::{BUILT_IN, Feed};
use crate::suite::fixture::Document;
use crate::text;

#[derive(Clone)]
pub struct Driver {
    /// The command as the user gave it.
    pub label: Arc<str>,
    pub kind: Kind,
    /// A shell command that starts it.
    shell_command: String,
}

#[derive(Clone)]
pub enum Kind {
    BuiltIn(&'static dyn Game),
    External(Program),
}

impl Driver {
    pub fn built_in(game: &'static dyn Game) -> Self {
        let (label, shell_command) =
            (format!("{BUILT_IN}{}", game.name()), format!("testfest driver {}", game.name()));
        Self { label: label.into(), kind: Kind::BuiltIn(game), shell_command }
    }

    /// `folder` is where an external one starts.
    pub fn resolve(command: &str, folder: &Path, memory: Option<u64>) -> Result<Self> {
        if let Some(name) = command.strip_prefix(BUILT_IN) {
            let known = GAMES.map(|game| Self::built_in(game).label).join(" and ");
            return games::named(name)
                .map(Self::built_in)
                .ok_or_else(|| anyhow!("there is no {command}; the built-in ones are {known}"));
        }
        let mut environment = Environment::inherited();
        memory.into_iter().for_each(|bytes| environment.announce_memory(bytes));
        let mut words = process::split(command, folder)?;
        // With --cwd, people also write the program's path as seen from where they are.
        if words[0].contains('/')
            && !folder.join(&words[0]).exists()
            && Path::new(&words[0]).exists()
        {
            words[0] = std::path::absolute(&words[0])?.to_string_lossy().into_owned();
        }
        let mut program = Program::new(&words, folder, environment)?;
        program.memory = memory;
        Ok(Self {
            label: command.into(),
            kind: Kind::External(program),
            shell_command: shell_command(&words, folder),
        })
    }

    /// `role` is what the user knows it as: the driver, the oracle or the checker.
    pub fn named(
        role: &str,
        command: Option<&CommandLine>,
        memory: Option<u64>,
    ) -> Result<Option<Self>> {
        let Some(command) = command else { return Ok(None) };
        let driver = Self::resolve(&command.text, &command.folder, memory);
        Ok(Some(driver.with_context(|| format!("cannot start the {role}"))?))
    }

    pub fn game(&self) -> Option<&'static dyn Game> {
        if let Kind::BuiltIn(game) = self.kind { Some(game) } else { None }
    }

    /// A command that gives it an input again, just as it got it.
    pub fn rerun(&self, input: &Path, feed: Feed, was_recoded: bool) -> String {
        let file = text::of_name(input);
        let (file, label) = (text::shell_word(&file), text::shell_word(&self.label));
        match feed {
            Feed::Verbatim if !was_recoded => format!("{} < {file}", self.shell_command),
            Feed::Verbatim => format!("testfest run {file} --driver {label}"),
            _ => format!("testfest run {file} --driver {label} --feed {}", feed.name()),
        }
    }

    /// A built-in driver acts here as a program that refuses all but valid, specified inputs.
    pub fn execute(&self, input: &Document, feed: Feed, limits: &Limits) -> Execution {
        let (stdout, stderr, code) = match &self.kind {
            Kind::External(program) => return feed.execute(program, &input.text, limits),
            Kind::BuiltIn(game) => match games::answer_all(*game, &input.values) {
                Ok(replies) => (json::lines(&replies), String::new(), 0),
                Err(flaws) => (String::new(), flaws[0].1.message.clone(), 1),
            },
        };
        Execution {
            stdout: stdout.into(),
            stderr: stderr.into(),
            ending: Ending::Exited(code),
            seconds: 0.0,
        }
    }
}

pub fn shell_command(words: &[String], folder: &Path) -> String {
    let command = words.iter().map(|word| text::shell_word(word)).collect::<Vec<_>>().join(" ");
    if folder == Path::new(".") {
        return command;
    }
    format!("(cd {} && {command})", text::shell_word(&text::of_name(folder)))
}

impl Feed {
    /// `input` is well-formed JSON.
    pub fn execute(self, program: &Program, input: &str, limits: &Limits) -> Execution {
        let input: Cow<str> = match self {
            Self::Verbatim | Self::Dribble => input.into(),
            Self::Pretty => json::lay_out(input, Layout::Pretty).into(),
            Self::Compact => json::lay_out(input, Layout::Compact).into(),
            Self::Padded => json::lay_out(input, Layout::Padded).into(),
        };
        process::execute(program, input.as_bytes(), self == Self::Dribble, limits)
    }
}
