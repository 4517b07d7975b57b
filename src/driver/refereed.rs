//! A driver in dialogue with a referee, which follows the interactive validators of the ICPC problem
//! package format.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use exec::{Dialogue, DialogueOutcome, DialogueRules, Ending, Execution, Limits, Program};

use super::stage::Stage;
use super::{CaseFiles, Isolation, Place, Response, Session, locate};
use crate::outcome::StaffText;
use crate::settings::{CommandLine, ExecutionSettings, SERVE};
use crate::suite::{Document, Request};

/// How much of each message file is read.
const LONGEST_MESSAGE: usize = 16 << 10;

pub struct Referee {
    program: Program,
    rules: DialogueRules,
    /// Where its files go, if they must be where no driver can read.
    private: Option<PathBuf>,
}

/// A dialogue, and what the referee wrote about it.
pub struct Refereed {
    pub dialogue: Dialogue,
    pub for_team: String,
    pub for_staff: StaffText,
}

impl Referee {
    /// The one that the settings name, if they name one.
    pub fn of(settings: &ExecutionSettings, private: Option<&Path>) -> Result<Option<Arc<Self>>> {
        let Some(referee) = &settings.referee else { return Ok(None) };
        ensure_plain(&referee.command)?;
        let (program, _) = locate(&referee.command, &settings.for_trusted_programs())
            .context("cannot start the referee")?;
        let rules = DialogueRules {
            limits: settings.limits(),
            referee_time: referee.timeout,
            stop_driver: referee.stop_driver,
            loopback: referee.loopback,
        };
        Ok(Some(Arc::new(Self { program, rules, private: private.map(PathBuf::from) })))
    }

    fn hold(&self, driver: &Program, limits: Limits, request: Request) -> io::Result<Refereed> {
        let files = CaseFiles::new(request.case, self.private.as_deref())?;
        let nothing = Document::printed(Vec::new(), request.case.compare.into());
        // The format promises a path that a file's name can simply be appended to.
        let messages = std::path::absolute(files.folder.path().join("messages/"))?;
        std::fs::create_dir(&messages)?;
        let arguments = [
            files.input(request.input)?,
            files.output(request.expected.unwrap_or(&nothing))?,
            messages.clone(),
        ];

        let rules = DialogueRules { limits, ..self.rules };
        let dialogue = exec::converse(driver, &self.program.with_arguments(&arguments), &rules);
        let for_staff = [
            read_message(messages.join("judgemessage.txt")),
            String::from_utf8_lossy(&dialogue.referee_stderr).trim().into(),
        ];
        let for_staff = for_staff.join("\n").trim().to_owned().into();
        Ok(Refereed {
            dialogue,
            for_team: read_message(messages.join("teammessage.txt")),
            for_staff,
        })
    }
}

/// Says what is unguarded where a dialogue cannot have a network of its own, or fails if it must.
pub fn loopback_notice(settings: &ExecutionSettings, is_required: bool) -> Result<Option<String>> {
    if !settings.has_loopback() {
        return Ok(None);
    }
    let Some(reason) = exec::loopback_gap() else { return Ok(None) };
    ensure!(
        !is_required,
        "--require-sandbox is set, but --loopback has no network of its own here: {reason}"
    );
    Ok(Some(format!(
        "--loopback has no network of its own here ({reason}), so dialogues ran one at a time, and drivers could reach this machine's services and the network"
    )))
}

fn read_message(path: PathBuf) -> String {
    let mut bytes = Vec::new();
    let _ = std::fs::File::open(path)
        .and_then(|file| file.take(LONGEST_MESSAGE as u64 + 1).read_to_end(&mut bytes));
    bytes.truncate(text::between_characters(&bytes, LONGEST_MESSAGE));
    String::from_utf8_lossy(&bytes).trim().into()
}

/// Either side of a dialogue is a program that is started for it, and reads its stdin.
pub fn ensure_plain(command: &CommandLine) -> Result<()> {
    let text = &command.text;
    ensure!(
        !command.is_built_in() && !text.starts_with(SERVE) && !text.contains("{input}"),
        "{text} cannot take part in a dialogue, for which both sides are started afresh and talk on stdin and stdout"
    );
    Ok(())
}

pub struct RefereedSession<'a> {
    pub place: Box<dyn Place + 'a>,
    pub stage: Stage,
    pub referee: &'a Referee,
    /// The driver's.
    pub limits: Limits,
}

impl Session for RefereedSession<'_> {
    fn run(&mut self, request: Request, _: Isolation) -> Response {
        if request.case.effects().is_some() {
            let reason =
                "a referee alone judges, so a case cannot expect an exit code, stderr or files";
            return Response::Ran(Execution::not_started(reason.into()));
        }
        let program = match self.stage.prepare(&mut *self.place, request.case) {
            Ok(program) => program.with_arguments(request.case.args()),
            Err(reason) => return Response::Ran(Execution::not_started(reason)),
        };
        let mut refereed =
            self.referee.hold(&program, self.limits, request).unwrap_or_else(|error| {
                let ending = Ending::NotStarted(format!("cannot write its files: {error}"));
                Refereed {
                    dialogue: Dialogue::not_held(DialogueOutcome::RefereeFailed(ending)),
                    for_team: String::new(),
                    for_staff: StaffText::default(),
                }
            });
        self.stage.clear(request.case, 0);
        self.place.leave(&mut refereed.dialogue.driver_stderr);
        Response::Refereed(Box::new(refereed))
    }
}
