//! The protocol of `serve:CMD`: the program is started once for each thread, and is sent many cases.

pub mod protocol;
mod session;
mod starts;

pub use session::ServingSession;
pub use starts::StartWatch;
