//! Plain text as testfest judges it: bytes, which need not be UTF-8, in lines or in tokens.

mod compare;
mod split;

pub use compare::{Mode, digest, equal};
