//! A class. A team's work passes through these once, in this order: `roster` (who), `history` (which
//! commit), `build`, `cases` (which count) and `marks`.

pub mod build;
pub mod cases;
mod hand_in;
pub mod history;
mod launcher;
pub mod marks;
pub mod roster;
pub mod share;
mod source;
mod team;

pub use hand_in::HandIn;
pub use roster::checkouts::checkout_among;
pub use source::ClassSource;
pub use team::{Class, Team};
