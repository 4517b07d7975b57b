//! The default comparison: equality as JSON.

use compare::json::{Digest, Rules};
use games::Game;

use super::{Comparison, Decision, Explanation};
use crate::suite::Document;

impl Comparison for Rules {
    fn decide(&self, expected: &Document, actual: &Document) -> Decision {
        if self.equal(&expected.values, &actual.values) {
            Decision::Right
        } else {
            Decision::Differs
        }
    }

    fn explain(
        &self,
        game: Option<&dyn Game>,
        expected: &Document,
        actual: &Document,
    ) -> Explanation {
        Explanation::of(self, game, expected, &actual.values)
    }

    fn digest(&self, replies: &Document) -> Digest {
        replies.digest()
    }
}
