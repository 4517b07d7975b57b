//! jq filters, run by jaq within limits of time, memory and depth.

mod builtins;
mod compile;
mod convert;
mod datum;
mod exact_order;
mod limits;
mod operators;
mod paths;
mod read;
mod regex;
mod tail_calls;
mod write;

use std::time::Duration;

pub use datum::Datum;
use jaq_core::data::HasLut;
use jaq_core::{Ctx, DataT, Exn, Lut, Vars};
use limits::FilterLimits;

use crate::json::{self, LocatedError};

const LONGEST_MESSAGE: usize = 300;

pub struct Filter(jaq_core::Filter<Metered>);

/// The file that a filter is run on, which gives it `$file` and `file(NAME)`.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a str,
    /// The text of a file named from there, or `None` if there is no such file.
    pub read: &'a (dyn Fn(&str) -> Result<Option<String>, String> + Sync),
}

impl Source<'_> {
    pub const NONE: Self = Source { path: "", read: &|_| Err("only each can read a file".into()) };
}

pub enum StreamError {
    NotJson(LocatedError),
    /// The filter failed or passed a limit, or one of its results was refused.
    Failed(String),
}

impl Filter {
    pub fn compile(source: &str) -> Result<Self, LocatedError> {
        compile::compile(source).map(Self)
    }

    /// Every result of the filter on one value.
    pub fn apply(&self, value: &json::Value, limit: Duration) -> Result<Vec<json::Value>, String> {
        FilterLimits::new(limit, 0).enforce(|| {
            let mut results = Vec::new();
            for result in self.run(convert::from_json(value), Source::NONE) {
                results.push(convert::to_json(&result?.val)?);
            }
            Ok(results)
        })?
    }

    /// Runs the filter on each value of a stream, and hands the results to `take` as they come.
    /// An object may repeat a key; the last value counts.
    pub fn for_each_result(
        &self,
        text: &str,
        source: Source,
        limit: Duration,
        mut take: impl FnMut(&Datum) -> Result<(), String> + Send,
    ) -> Result<(), StreamError> {
        let work = || {
            for value in read::stream(text).map_err(StreamError::NotJson)? {
                for result in self.run(value.map_err(StreamError::NotJson)?, source) {
                    take(&result.map_err(StreamError::Failed)?).map_err(StreamError::Failed)?;
                }
            }
            Ok(())
        };
        FilterLimits::new(limit, text.len())
            .enforce_on_own_thread(work)
            .map_err(StreamError::Failed)?
    }

    fn run<'a>(
        &'a self,
        input: Datum,
        source: Source<'a>,
    ) -> impl Iterator<Item = Result<Datum, String>> {
        let file = Vars::new([source.path.to_owned().into()]);
        let context = Ctx::<Metered>::new(MeteredLut(&self.0.lut, source), file);
        self.0.id.run((context, input)).map(|result| result.map_err(describe))
    }
}

/// One JSON value in a form that spacing, escapes and the order of keys do not change.
pub fn canonical(json: &str) -> Option<String> {
    write::to_text(&read::single(json).ok()?.val, write::Style::SortedKeys).ok()
}

fn describe(exception: Exn<Datum>) -> String {
    let Ok(error) = exception.get_err() else {
        return "the filter called halt".into();
    };
    let thrown = error.into_val();
    let message = match thrown.as_str() {
        Some(message) => text::clip(message, LONGEST_MESSAGE),
        None => thrown.to_string(),
    };
    format!("the filter failed: {}", text::printable(&message))
}

/// jaq has no hook for limits, but it asks for its lookup table before it evaluates any term.
struct Metered;

#[derive(Clone)]
struct MeteredLut<'a>(&'a Lut<Metered>, Source<'a>);

impl DataT for Metered {
    type V<'a> = Datum;
    type Data<'a> = MeteredLut<'a>;
}

impl<'a> HasLut<'a, Metered> for MeteredLut<'a> {
    fn lut(&self) -> &'a Lut<Metered> {
        limits::step();
        self.0
    }
}

#[cfg(test)]
mod tests;
