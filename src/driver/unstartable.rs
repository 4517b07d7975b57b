//! Stands in for a driver that cannot be started, so that the others are run all the same.

use std::sync::Arc;

use exec::Execution;

use super::{Driver, Invocation, Isolation, Response, Session};
use crate::suite::Request;

pub struct UnstartableDriver {
    pub name: Arc<str>,
    pub reason: String,
}

impl Driver for UnstartableDriver {
    fn name(&self) -> &Arc<str> {
        &self.name
    }

    fn open(&self) -> Box<dyn Session + '_> {
        Box::new(NoSession(self.reason.clone()))
    }

    fn invocation(&self) -> Option<&Invocation> {
        None
    }
}

/// Fails every case, for this reason.
pub struct NoSession(pub String);

impl Session for NoSession {
    fn run(&mut self, _: Request, _: Isolation) -> Response {
        Response::Ran(Execution::not_started(self.0.clone()))
    }
}
