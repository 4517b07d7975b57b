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

use compare::plain::Mode;
use normalized::Normalized;
pub use validator::Validator;

use crate::located::compile_filter;
use crate::settings::{Compare, ComparisonSettings};

pub fn comparison(compare: Compare, settings: &ComparisonSettings) -> Result<Box<dyn Comparison>> {
    let rules = settings.rules.clone();
    Ok(match compare {
        Compare::Json => match &settings.normalize {
            Some(source) => {
                Box::new(Normalized { filter: compile_filter("normalize", source)?, rules })
            }
            None => Box::new(rules),
        },
        Compare::Text => Box::new(TextComparison { mode: Mode::Text, rules }),
        Compare::Tokens => Box::new(TextComparison { mode: Mode::Tokens, rules }),
        Compare::Exact => Box::new(TextComparison { mode: Mode::Exact, rules }),
    })
}
