//! A class: its teams, their hand-ins and builds, which cases count, disputes and marks.

pub mod cache;
pub mod disputes;
pub mod entrant;
mod entry;
pub mod marks;
pub mod schedule;
pub mod selection;
pub mod standing;
pub mod teams;
pub mod tree;
pub mod workspace;
