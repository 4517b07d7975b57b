//! JSON, text and jq: is this equal, and if not, what differs?

#![forbid(unsafe_code)]

pub mod cancel;
pub mod jq;
pub mod json;
pub mod plain;
