//! How a program is spoken to. A protocol does not know where the program runs.

use std::sync::Arc;

use super::per_case::PerCaseSession;
use super::refereed::RefereedSession;
use super::serving::{ServingSession, StartWatch};
use super::{NoSession, Place, Referee, Session};
use crate::settings::ExecutionSettings;

/// All sessions of one driver share it.
pub enum Protocol {
    PerCase,
    Serving(StartWatch),
    Refereed(Arc<Referee>),
}

impl Protocol {
    /// `serves` if the driver's command starts with `serve:`.
    pub fn new(serves: bool, referee: Option<Arc<Referee>>) -> Self {
        match referee {
            Some(referee) => Self::Refereed(referee),
            None if serves => Self::Serving(StartWatch::default()),
            None => Self::PerCase,
        }
    }
}

/// The only way to a session with a program.
pub fn open<'a>(
    words: &[String],
    protocol: &'a Protocol,
    place: Box<dyn Place + 'a>,
    settings: &'a ExecutionSettings,
) -> Box<dyn Session + 'a> {
    let program = match place.program(words) {
        Ok(program) => program,
        Err(reason) => return Box::new(NoSession(reason)),
    };
    match protocol {
        Protocol::PerCase => Box::new(PerCaseSession { program, place, settings }),
        Protocol::Serving(starts) => {
            Box::new(ServingSession::new(program, place, settings, starts))
        }
        Protocol::Refereed(referee) => {
            Box::new(RefereedSession { program, place, referee, limits: settings.limits() })
        }
    }
}
