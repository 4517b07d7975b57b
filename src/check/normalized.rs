//! Equality as JSON, once a jq filter has been applied to both sides.

use std::time::Duration;

use compare::jq::Filter;
use compare::json::{Digest, Rules};
use games::Game;

use super::{Comparison, Decision, Explanation, Rejection};
use crate::suite::Document;

/// For each value.
const TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct Normalized {
    pub filter: Filter,
    pub rules: Rules,
}

impl Normalized {
    fn apply(&self, document: &Document) -> Result<Document, String> {
        let mut values = Vec::new();
        for value in &document.values {
            values.extend(self.filter.apply(value, TIME_LIMIT)?);
        }
        // Any two replies that vanish would be equal.
        if values.is_empty() && !document.values.is_empty() {
            return Err("it leaves no value".into());
        }
        Ok(Document::of(values))
    }
}

impl Comparison for Normalized {
    fn decide(&self, expected: &Document, actual: &Document) -> Decision {
        let expected = match self.apply(expected) {
            Ok(expected) => expected,
            Err(why) => {
                return Decision::Undecided {
                    reason: format!("normalize fails on the expected output: {why}"),
                };
            }
        };
        match self.apply(actual) {
            Ok(actual) => self.rules.decide(&expected, &actual),
            Err(why) => Decision::Rejected(Rejection::ByNormalize(why)),
        }
    }

    fn explain(
        &self,
        game: Option<&dyn Game>,
        expected: &Document,
        actual: &Document,
    ) -> Explanation {
        let (Ok(normal_expected), Ok(normal_actual)) = (self.apply(expected), self.apply(actual))
        else {
            return self.rules.explain(game, expected, actual);
        };
        // No file holds the values that differ, so there is no place to point to.
        let mut explanation = Explanation {
            place: None,
            first: None,
            ..self.rules.explain(game, &normal_expected, &normal_actual)
        };
        if explanation.help.is_empty() {
            explanation.help = "both sides are shown as normalize leaves them".into();
        }
        explanation
    }

    fn digest(&self, replies: &Document) -> Digest {
        self.apply(replies).as_ref().unwrap_or(replies).digest()
    }
}
