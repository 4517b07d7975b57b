//! A driver in dialogue with a referee, which follows the interactive validators of the ICPC problem
//! package format.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use exec::{Dialogue, DialogueOutcome, DialogueRules, Ending, Execution, Limits, Program};

use super::stage::Stage;
use super::{CaseFiles, Feedback, Isolation, Place, Response, Session, locate};
use crate::outcome::StaffText;
use crate::settings::{CommandLine, ExecutionSettings, SERVE};
use crate::suite::{Document, Request};

const MOST_PASSES: usize = 100;

pub struct Referee {
    program: Program,
    rules: DialogueRules,
    /// Where its files go, if they must be where no driver can read.
    private: Option<PathBuf>,
}

/// A dialogue, and what the referee wrote about it.
pub struct Refereed {
    /// That of the last pass.
    pub dialogue: Dialogue,
    /// Counts from 1.
    pub pass: usize,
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

    /// Holds every pass that the referee asks for, each with a new start of the driver. The error
    /// inside is why that could not start.
    fn hold(
        &self,
        mut driver: impl FnMut() -> Result<Program, String>,
        limits: Limits,
        request: Request,
    ) -> io::Result<Result<Refereed, String>> {
        let files = CaseFiles::new(request.case, self.private.as_deref())?;
        let nothing = Document::printed(Vec::new(), request.case.compare.into());
        let feedback = Feedback::within(files.folder.path())?;
        let mut input = files.input(request.input)?;
        let answer = files.output(request.expected.unwrap_or(&nothing))?;
        let rules = DialogueRules { limits, ..self.rules };
        for pass in 1..=MOST_PASSES {
            let referee = self.program.with_arguments(&[&input, &answer, &feedback.path]);
            let dialogue = match driver() {
                Ok(driver) => exec::converse(&driver, &referee, &rules),
                Err(reason) => return Ok(Err(reason)),
            };
            if dialogue.outcome == DialogueOutcome::Accepted
                && let Some(next) = feedback.take_next_pass()
            {
                input = next;
                continue;
            }
            let for_staff = feedback.for_staff(&dialogue.referee_stderr).into();
            return Ok(Ok(Refereed { dialogue, pass, for_team: feedback.for_team(), for_staff }));
        }
        Err(io::Error::other(format!("it asked for more than {MOST_PASSES} passes")))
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
        let Self { place, stage, referee, limits } = self;
        let case = request.case;
        let driver = || Ok(stage.prepare(&mut **place, case)?.with_arguments(case.args()));
        let mut refereed = match referee.hold(driver, *limits, request) {
            Ok(Ok(refereed)) => refereed,
            Ok(Err(reason)) => return Response::Ran(Execution::not_started(reason)),
            Err(error) => Refereed {
                dialogue: Dialogue::not_held(DialogueOutcome::RefereeFailed(Ending::NotStarted(
                    error.to_string(),
                ))),
                pass: 1,
                for_team: String::new(),
                for_staff: StaffText::default(),
            },
        };
        self.stage.clear(request.case, 0);
        self.place.leave(&mut refereed.dialogue.driver_stderr);
        Response::Refereed(Box::new(refereed))
    }
}
