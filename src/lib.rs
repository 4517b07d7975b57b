//! testfest is a conformance test runner for programs that read JSON requests and print JSON
//! replies. Its interface is the `testfest` command; see the README.
//!
//! The library offers the two built-in boards, and the command itself as [`main`].

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod author;
mod check;
mod class;
mod cli;
mod destinations;
mod driver;
mod engine;
mod files;
mod fuzz;
mod gates;
mod gradebook;
mod jobs;
mod located;
mod manifest;
mod merge;
mod outcome;
mod panics;
mod paths;
mod report;
mod run;
mod scratch_folder;
mod settings;
mod suite;
mod verify;

pub use cli::main;
#[doc(inline)]
pub use games::backgammon::board as backgammon;
#[doc(inline)]
pub use games::santorini::board as santorini;
