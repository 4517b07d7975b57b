//! One thread's serving process, which is replaced whenever it cannot be trusted.

use std::io;
use std::time::Duration;

use exec::{Answer, Ending, Exchange, Execution, Remains, Server, ServerLimits};

use super::StartWatch;
use super::protocol::{self, AFTER_ANSWER, EXAMPLE, Reply, RequestLine};
use crate::driver::{Isolation, Place, Response, Session, Sharing};
use crate::settings::ExecutionSettings;
use crate::suite::Request;

/// On top of the time for one case.
const START_UP: Duration = Duration::from_secs(10);
/// For a process to exit once its input has ended.
const GRACE: Duration = Duration::from_secs(1);
/// How long a process that runs one case alone must keep quiet after its answer. What it prints
/// once its input has ended is no case's fault.
const QUIET: Duration = Duration::from_millis(250);
/// JSON may write one byte of output as six.
const ESCAPED_SIZE: u64 = 6;

pub struct ServingSession<'a> {
    settings: &'a ExecutionSettings,
    starts: &'a StartWatch,
    /// It is dropped before the place, which is free only once the process has gone.
    server: Option<Server>,
    place: Box<dyn Place + 'a>,
    /// How many requests the server has been sent.
    seq: u64,
    sharing: Sharing,
    /// Of the last request. What the server prints from then on may tell of it.
    was_hidden: bool,
}

impl<'a> ServingSession<'a> {
    pub fn new(
        place: Box<dyn Place + 'a>,
        settings: &'a ExecutionSettings,
        starts: &'a StartWatch,
    ) -> Self {
        Self {
            settings,
            starts,
            server: None,
            place,
            seq: 0,
            sharing: Sharing::default(),
            was_hidden: false,
        }
    }

    fn serve(&mut self, request: Request, isolation: Isolation) -> Execution {
        self.sharing = Sharing::default();
        let case = request.case;
        let is_fresh = case.wants_fresh_folder && self.place.temporary().is_none();
        if !case.args().is_empty() || case.has_own_folder() || is_fresh {
            return Execution::not_started(
                "a serving driver cannot take args, files or a fresh folder".into(),
            );
        }
        let was_hidden = std::mem::replace(&mut self.was_hidden, request.case.is_hidden);
        if isolation != Isolation::Shared || (was_hidden && !request.case.is_hidden) {
            self.server = None;
        }
        let mut execution = self.execute(&request.input.as_fed(self.settings.feed));
        if isolation == Isolation::Alone {
            let stray =
                self.server.take().map(|server| server.unasked_output(QUIET)).unwrap_or_default();
            if !stray.is_empty() {
                execution.ending = Ending::StrayLine(AFTER_ANSWER.into());
                execution.stdout = stray;
            }
        }
        execution
    }

    fn execute(&mut self, input: &[u8]) -> Execution {
        loop {
            let server = match (self.server.take(), self.starts.given_up()) {
                (Some(server), _) => Ok(server),
                (None, Some(reason)) => return Execution::not_started(reason.clone()),
                (None, None) => {
                    self.seq = 0;
                    self.start()
                }
            };
            match server.and_then(|server| self.ask(server, input)) {
                Ok(Some(execution)) => return execution,
                Ok(None) => {}
                Err(error) => self.starts.note_failure(error.to_string(), false),
            }
        }
    }

    fn start(&mut self) -> io::Result<Server> {
        Server::start(&self.place.prepare().map_err(io::Error::other)?)
    }

    /// `None` if the process never took the request, so that nothing is known of the case.
    fn ask(&mut self, mut server: Server, input: &[u8]) -> io::Result<Option<Execution>> {
        self.seq += 1;
        self.sharing.was_shared = self.seq > 1;
        let limits = ServerLimits {
            start_up: self.settings.timeout + START_UP,
            timeout: self.settings.timeout,
            longest_line: self
                .settings
                .max_output
                .saturating_mul(ESCAPED_SIZE)
                .saturating_add(1024),
        };
        let request = protocol::to_line(&RequestLine::new(self.seq, input));
        let Exchange { answer, seconds, usage } = server.ask(&request, &limits)?;
        let stopped = match answer {
            Answer::Lines(printed) => {
                return Ok(Some(Execution { seconds, usage, ..self.read_lines(server, printed) }));
            }
            Answer::Exited => None,
            Answer::Stopped(ending) => Some(ending),
        };

        self.sharing.suspects_previous |= self.seq > 1 && stopped == Some(Ending::Flooded);
        let is_unread =
            matches!(stopped, None | Some(Ending::TimedOut)) && !server.has_read_request();
        let may_await_end_of_input =
            stopped == Some(Ending::TimedOut) && !is_unread && !self.starts.has_answered();
        let remains = server.finish(if may_await_end_of_input { GRACE } else { Duration::ZERO });
        if is_unread {
            if self.seq == 1 {
                self.note_failed_start(&remains, &limits);
            }
            return Ok(None);
        }
        if may_await_end_of_input
            && has_acted(&remains)
            && self.acts_at_end_of_input(&request, &limits)
        {
            let fault = match protocol::read_reply(&remains.stdout, self.seq) {
                Ok(_) if remains.stdout.ends_with(b"\n") => {
                    "does not flush its answer until its input ends"
                }
                Ok(_) => "ends its answer with no line break",
                Err(_) => "does nothing until its input ends",
            };
            self.starts.note_failure(format!("it {fault}; {EXAMPLE}"), true);
        }
        self.sharing.broke_off = true;
        let Remains { ending, stdout, stderr } = remains;
        let ending = stopped
            .unwrap_or_else(|| Ending::Unanswered(Box::new(ending.unwrap_or(Ending::Interrupted))));
        Ok(Some(Execution {
            stdout,
            stderr,
            ending,
            seconds,
            usage,
            is_warm: false,
            files: Vec::new(),
        }))
    }

    /// Whether a new process gets done well within the time limit if its input is ended early. One
    /// that is only slow on this request does not.
    fn acts_at_end_of_input(&mut self, request: &[u8], limits: &ServerLimits) -> bool {
        let Ok(mut server) = self.start() else { return false };
        let brief = ServerLimits { timeout: GRACE.min(limits.timeout / 8), ..*limits };
        let answer = server.ask(request, &brief).map(|exchange| exchange.answer);
        matches!(answer, Ok(Answer::Stopped(Ending::TimedOut)))
            && has_acted(&server.finish(GRACE.min(limits.timeout / 2)))
    }

    fn note_failed_start(&self, remains: &Remains, limits: &ServerLimits) {
        let mut reason = match &remains.ending {
            Some(ending) => {
                format!("it {} before it read a request", ending.describe(&self.settings.limits()))
            }
            None => format!("it read no request within {} s", limits.start_up.as_secs_f64()),
        };
        // This reason is given for other cases too.
        let said = if self.was_hidden { &[][..] } else { &remains.stderr };
        match text::cause(&String::from_utf8_lossy(said), 200) {
            Some(line) => reason += &format!(": {line}"),
            None => reason += &format!("; {EXAMPLE}"),
        }
        self.starts.note_failure(reason, remains.ending.is_none());
    }

    fn read_lines(&mut self, mut server: Server, printed: Vec<u8>) -> Execution {
        let mut stderr = server.take_stderr();
        let reply = match protocol::read_reply(&printed, self.seq) {
            Ok(reply) => reply,
            Err(flaw) => {
                self.sharing.broke_off = true;
                self.sharing.suspects_previous |= self.seq > 1;
                return Execution::unmeasured(printed, stderr, Ending::StrayLine(flaw));
            }
        };
        if self.seq == 1 {
            self.starts.note_answer();
        }
        self.server = Some(server);
        let (ending, output, why) = match reply {
            Reply::Output(output) if output.len() as u64 > self.settings.max_output => {
                (Ending::Flooded, output, String::new())
            }
            Reply::Output(output) => (Ending::Exited(0), output, String::new()),
            Reply::Rejected(why) => (Ending::Rejected, String::new(), why),
            Reply::Error(why) => (Ending::Erred, String::new(), why),
        };
        stderr.extend(why.as_bytes());
        Execution::unmeasured(output.into_bytes(), stderr, ending)
    }
}

/// A server that has dropped a request also exits when its input ends, but quietly.
fn has_acted(remains: &Remains) -> bool {
    match remains.ending {
        Some(Ending::Exited(0)) => !remains.stdout.is_empty(),
        Some(_) => true,
        None => false,
    }
}

impl Session for ServingSession<'_> {
    fn run(&mut self, request: Request, isolation: Isolation) -> Response {
        let mut execution = self.serve(request, isolation);
        self.place.leave(&mut execution.stderr);
        Response::Ran(execution)
    }

    fn sharing(&self) -> Option<Sharing> {
        Some(self.sharing)
    }

    fn close(&mut self) -> bool {
        self.server.take().is_some_and(|server| !server.finish(GRACE).stdout.is_empty())
    }
}
