//! An error that points into some text, such as a filter or a table.

use compare::json::Place;

#[derive(Debug, thiserror::Error)]
#[error("line {}, column {}: {message}", place.line, place.column)]
pub struct LocatedError {
    pub message: String,
    pub place: Place,
}

/// Compiles the filter that a flag gives.
pub fn compile_filter(flag: &str, source: &str) -> anyhow::Result<compare::jq::Filter> {
    compare::jq::Filter::compile(source).map_err(|error| {
        let located = LocatedError { message: error.message, place: error.place };
        anyhow::Error::new(located).context(format!("the filter of {flag} does not compile"))
    })
}
