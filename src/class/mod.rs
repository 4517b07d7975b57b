//! A class. A team's work passes through these once, in this order: `roster` (who), `history` (which
//! commit), `build`, `cases` (which count) and `marks`.

pub mod build;
pub mod cases;
pub mod history;
mod launcher;
pub mod marks;
mod member;
pub mod roster;
mod source;

pub use member::Member;
pub use roster::checkouts::checkout_among;
pub use source::ClassSource;
