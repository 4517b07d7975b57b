//! The ways to tell right replies from wrong ones.
//!
//! A new way is a file that implements [`Comparison`], and a line in `check::comparison`.

use compare::json::Digest;
use games::Game;

use super::Explanation;
use crate::suite::Document;

pub trait Comparison: Sync {
    fn decide(&self, expected: &Document, actual: &Document) -> Decision;

    /// `game` draws the boards, if the replies hold any.
    fn explain(
        &self,
        game: Option<&dyn Game>,
        expected: &Document,
        actual: &Document,
    ) -> Explanation;

    /// Replies that share it are equal. Under a tolerance, others may be too.
    fn digest(&self, replies: &Document) -> Digest;
}

pub enum Decision {
    Right,
    Differs,
    /// Wrong, for a reason that no diff shows.
    Rejected {
        reason: String,
    },
    /// The staff's part broke down, so nothing is known of the replies.
    Undecided {
        reason: String,
    },
}
