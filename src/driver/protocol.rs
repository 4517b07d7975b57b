//! How a program is spoken to. A protocol does not know where the program runs.

use std::sync::Arc;

use super::per_case::PerCaseSession;
use super::refereed::RefereedSession;
use super::serving::{ServingSession, StartWatch};
use super::stage::Stage;
use super::{Place, Referee, Session};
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
    protocol: &'a Protocol,
    place: Box<dyn Place + 'a>,
    settings: &'a ExecutionSettings,
) -> Box<dyn Session + 'a> {
    let stay_cold = |reason| place.warm_starts().inspect(|starts| starts.warmth.go_cold(reason));
    match protocol {
        Protocol::PerCase => Box::new(PerCaseSession::new(place, settings)),
        Protocol::Serving(starts) => {
            stay_cold("it serves many cases from one start");
            Box::new(ServingSession::new(place, settings, starts))
        }
        Protocol::Refereed(referee) => {
            stay_cold("it talks with a referee");
            Box::new(RefereedSession {
                place,
                stage: Stage::default(),
                referee,
                limits: settings.limits(),
            })
        }
    }
}
