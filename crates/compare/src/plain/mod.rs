//! Plain text as testfest judges it: bytes, which need not be UTF-8, in lines or in tokens.

mod align;
mod compare;
mod excerpt;
mod explain;
mod help;
mod hunks;
mod pairing;
mod rows;
mod split;
mod summary;
mod text_diff;
mod visible;

pub use compare::{Mode, digest, equal};
pub use explain::{Explained, diff};
pub use text_diff::{Line, LineKind, Span, TextDiff};

#[cfg(test)]
mod tests;
