//! The jobs: each wires cases, the engine and a report together. They print nothing.

pub mod fest;
pub mod list;
pub mod pool;
pub mod run;
pub mod verify;
