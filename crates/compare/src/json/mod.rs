//! JSON as testfest judges it: streams of values with exact numbers.

mod diff;
mod hint;
mod layout;
mod locate;
mod number;
mod path;
mod read;
mod rules;
mod tokens;
mod unordered;
mod value;
mod verbatim;

pub use diff::{Change, Mismatch, diff};
pub(crate) use hint::complaint_and_offset;
pub use hint::{MAX_NESTING, SyntaxError};
pub use layout::{JsonLayout, lay_out, readable};
pub use locate::{Excerpt, LocatedError, Place, locate};
pub use number::Number;
pub use path::{Pattern, Step, pointer};
pub use read::parse;
pub use rules::Rules;
pub(crate) use tokens::Tokens;
pub use value::{Digest, Value, digest, lines};
pub use verbatim::Verbatim;

#[cfg(test)]
mod tests;
