//! Filters from flags, whose mistakes point into their text.

use anyhow::{Context, Result};
use compare::jq::Filter;
pub use compare::json::LocatedError;

pub fn compile_filter(flag: &str, source: &str) -> Result<Filter> {
    Filter::compile(source).with_context(|| format!("the filter of {flag} does not compile"))
}
