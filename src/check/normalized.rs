//! Another comparison, once a jq filter has been applied to both sides.

use std::time::Duration;

use compare::jq::Filter;
use compare::json::{Digest, Value};
use games::Game;

use super::{Comparison, Decision, Explanation, Rejection};
use crate::suite::{Document, Form};

/// For each value.
const TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct Normalized {
    pub filter: Filter,
    pub inner: Box<dyn Comparison>,
}

impl Normalized {
    fn apply(&self, document: &Document) -> Result<Document, String> {
        if document.form != Form::Json {
            return self.apply_to_text(document);
        }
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

    /// The filter gets one string. Each of its results becomes a line: a string as it is, and else as JSON.
    fn apply_to_text(&self, document: &Document) -> Result<Document, String> {
        let text = str::from_utf8(document.bytes()).map_err(|_| "it is not UTF-8")?;
        let text = if document.form == Form::Text { &text.replace("\r\n", "\n") } else { text };
        let results = self.filter.apply(&Value::from(text), TIME_LIMIT)?;
        if results.is_empty() && !text.is_empty() {
            return Err("it leaves no value".into());
        }
        let line =
            |result: &Value| result.as_str().map_or_else(|| result.to_string(), String::from);
        let lines: Vec<String> = results.iter().map(line).collect();
        Document::parse(lines.join("\n").as_bytes(), document.form).map_err(|error| error.message)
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
            Ok(actual) => self.inner.decide(&expected, &actual),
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
            return self.inner.explain(game, expected, actual);
        };
        // No file holds the values that differ, so there is no place to point to.
        let mut explanation = Explanation {
            place: None,
            first: None,
            ..self.inner.explain(game, &normal_expected, &normal_actual)
        };
        if explanation.help.is_empty() {
            explanation.help = "both sides are shown as normalize leaves them".into();
        }
        explanation
    }

    fn digest(&self, replies: &Document) -> Digest {
        self.inner.digest(self.apply(replies).as_ref().unwrap_or(replies))
    }
}
