//! The ways to tell right replies from wrong ones.
//!
//! A new way is a file that implements [`Comparison`], and a line in `Judge::new`.

use crate::json::{Rules, Value};
use crate::suite::Document;

pub trait Comparison: Sync {
    fn decide(&self, input: &Document, expected: &[Value], actual: &[Value]) -> Decision;
}

pub enum Decision {
    Right,
    Differs,
    /// A checker's no. Its words, if it had any, follow a colon.
    Rejected {
        said: String,
    },
    /// A checker broke down, so nothing is known of the replies.
    Undecided {
        reason: String,
    },
}

/// The default: equality as JSON.
impl Comparison for Rules {
    fn decide(&self, _: &Document, expected: &[Value], actual: &[Value]) -> Decision {
        if self.equal(expected, actual) { Decision::Right } else { Decision::Differs }
    }
}
