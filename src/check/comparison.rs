//! The ways to tell right replies from wrong ones.
//!
//! A new way is a file that implements [`Comparison`], and a line in `check::comparison`.

use compare::json::Digest;
use games::Game;

use super::Explanation;
use crate::outcome::{Quotation, StaffText};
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
    Rejected(Rejection),
    /// The staff's part broke down, so nothing is known of the replies. No team sees the reason.
    Undecided {
        reason: String,
    },
}

pub enum Rejection {
    /// With what it printed on stdout and on stderr.
    ByChecker(String, StaffText),
    /// With why the filter failed.
    ByNormalize(String),
}

impl Rejection {
    /// `what` names the thing that was rejected, such as "the replies".
    pub fn of(self, what: &str) -> Quotation {
        let (sentence, open, for_staff) = match self {
            Self::ByChecker(open, for_staff) => {
                (format!("the checker rejects {what}"), open, for_staff)
            }
            Self::ByNormalize(why) => {
                (format!("normalize fails on {what}"), why, StaffText::default())
            }
        };
        Quotation { sentence, open, for_staff }
    }
}
