//! The teams of a class, each with the hand-ins that are graded.

use super::HandIn;

#[derive(Default)]
pub struct Class {
    pub teams: Vec<Team>,
    pub assignment: Option<String>,
    pub notices: Vec<String>,
    /// Without `Deliverables`, a team's whole folder is its hand-in.
    pub is_plain: bool,
    /// A student is trying out one checkout.
    pub is_trial: bool,
}

/// With no deadline, its tests and its code are both its checkout.
pub struct Team {
    pub tests: HandIn,
    /// As it was on time.
    pub code: HandIn,
    /// The other on-time sides of a pull, and the last commit of each late day that has one.
    pub late: Vec<HandIn>,
}

impl Team {
    pub fn hand_ins_mut(&mut self) -> impl Iterator<Item = &mut HandIn> {
        [&mut self.code, &mut self.tests].into_iter().chain(&mut self.late)
    }
}
