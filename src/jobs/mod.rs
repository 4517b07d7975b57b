//! The jobs: each wires cases, the engine and a report together. They print nothing.

pub mod author;
pub mod destinations;
pub mod earlier;
pub mod expectations;
pub mod fest;
pub mod fuzz;
pub mod gates;
pub mod gradebook;
pub mod known_failures;
pub mod list;
pub mod merge;
pub mod pool;
pub mod rewrites;
pub mod run;
pub mod stored;
mod strength;
pub mod verify;
