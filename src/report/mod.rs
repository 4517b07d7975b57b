//! Reports: an outcome in, bytes out. They decide nothing.

pub mod boards;
mod changes;
mod conformance;
mod cost;
mod dates;
mod dialogue;
pub mod differences;
mod dispute;
mod earnings;
mod entries;
pub mod failure;
pub mod finding;
pub mod folder;
pub mod github;
mod grades;
pub mod gradescope;
pub mod html;
pub mod junit;
pub mod page;
pub mod recognise;
pub mod snippet;
mod summary;
pub mod term;
pub mod terminal;
pub mod text_diff;
