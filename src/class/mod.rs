//! A class: its teams, their hand-ins and builds, which cases count, disputes and marks.

mod assignment;
mod attention;
mod best_mark;
mod build;
mod candidates;
mod checkouts;
mod copying;
pub mod deadlines;
pub mod disputes;
pub mod entrant;
mod game_vote;
mod git;
mod lanes;
mod launcher;
pub mod marks;
mod member;
mod projects;
mod rejections;
pub mod scratch;
pub mod selection;
pub mod snapshots;
mod source;
pub mod standing;
mod team_driver;
pub mod teams;
mod tree;
pub mod unjudged;
mod workspace;

pub use checkouts::checkout_among;
pub use member::Member;
pub use source::ClassSource;
