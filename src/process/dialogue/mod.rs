//! A driver and a referee that talk to each other, through us.

mod clock;
mod relay;
mod ruling;
mod side;

use super::Ending;

#[derive(Clone, Debug, PartialEq)]
pub enum DialogueOutcome {
    Accepted,
    Rejected,
    DriverFailed(Ending),
    /// Also when the dialogue could not be set up, which is no fault of the driver either.
    RefereeFailed(Ending),
}
