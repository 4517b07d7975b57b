//! One worker's sessions, and which case each one ran last.

use std::sync::{Mutex, PoisonError};

use super::{Cell, Engine};
use crate::driver::{Driver, Isolation, Response, Session, Sharing};
use crate::suite::Request;

/// The cells after whose answer a serving process may have gone on printing.
#[derive(Default)]
pub struct Suspects(Mutex<Vec<Cell>>);

impl Suspects {
    fn add(&self, cell: Option<Cell>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(cell);
    }

    pub fn take(&self) -> Vec<Cell> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

struct OpenSession<'a> {
    driver: &'a dyn Driver,
    session: Box<dyn Session + 'a>,
    last_served: Option<Cell>,
}

pub struct Sessions<'a> {
    open: Vec<OpenSession<'a>>,
    engine: &'a Engine<'a>,
}

impl<'a> Sessions<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Self { open: Vec::new(), engine }
    }

    fn of(&mut self, driver: &'a dyn Driver) -> &mut OpenSession<'a> {
        let known = self.open.iter().position(|open| std::ptr::addr_eq(open.driver, driver));
        let index = known.unwrap_or_else(|| {
            driver.warmth().inspect(|warmth| self.engine.warmths.note(warmth));
            self.open.push(OpenSession { driver, session: driver.open(), last_served: None });
            self.open.len() - 1
        });
        &mut self.open[index]
    }

    pub fn run(
        &mut self,
        driver: &'a dyn Driver,
        request: Request,
        isolation: Isolation,
        cell: Cell,
    ) -> (Response, Sharing) {
        let suspects = &self.engine.suspects;
        let open = self.of(driver);
        let response = open.session.run(request, isolation);
        let Some(sharing) = open.session.sharing() else { return (response, Sharing::default()) };
        if sharing.suspects_previous {
            suspects.add(open.last_served);
        }
        open.last_served = Some(cell);
        (response, sharing)
    }

    pub fn remember(&mut self, driver: &'a dyn Driver, request: Request, response: &Response) {
        self.of(driver).session.remember(request, response);
    }

    /// After a panic, a session may have been left halfway through a case.
    pub fn abandon(&mut self) {
        self.open.clear();
    }
}

impl Drop for Sessions<'_> {
    fn drop(&mut self) {
        for open in &mut self.open {
            if open.session.close() {
                self.engine.suspects.add(open.last_served);
            }
        }
    }
}
