//! A case and a driver's response in, a verdict out. No driver is launched here.

mod as_json;
mod as_text;
mod checker;
mod comparison;
mod dialogue;
mod effects;
mod explanation;
mod judge;
mod normalized;
#[cfg(test)]
mod tests;
mod validator;

use anyhow::Result;
use as_text::TextComparison;
pub use comparison::{Comparison, Decision, Rejection};
pub use explanation::Explanation;
pub use judge::{EXCERPT, Judge, Judged};

use compare::json::Rules;
use compare::plain::Mode;
use normalized::Normalized;
pub use validator::Validator;

use crate::located::compile_filter;
use crate::settings::{Compare, ComparisonSettings};

pub fn comparison(compare: Compare, settings: &ComparisonSettings) -> Result<Box<dyn Comparison>> {
    let rules = Rules { is_subset: compare == Compare::Subset, ..settings.rules.clone() };
    let as_text = |mode| {
        let ignores_case = settings.ignore_case && mode != Mode::Exact;
        Box::new(TextComparison { mode, rules: rules.clone(), ignores_case })
    };
    let inner: Box<dyn Comparison> = match compare {
        Compare::Json | Compare::Subset => Box::new(rules.clone()),
        Compare::Text => as_text(Mode::Text),
        Compare::Tokens => as_text(Mode::Tokens),
        Compare::Exact => as_text(Mode::Exact),
    };
    let Some(source) = &settings.normalize else { return Ok(inner) };
    Ok(Box::new(Normalized { filter: compile_filter("normalize", source)?, inner }))
}
