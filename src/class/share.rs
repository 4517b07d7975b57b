//! The part of a fest that one shard takes.

use std::collections::HashSet;

use super::HandIn;
use super::cases::standing::CountedCase;
use crate::engine::Engine;
use crate::outcome::Shard;

pub enum Share<'a> {
    /// Only these are built, and run on every case.
    Teams(HashSet<&'a str>),
    Cases(Option<Shard>),
}

impl<'a> Share<'a> {
    pub fn new(
        shard: Option<Shard>,
        hand_ins: &[&'a HandIn],
        cases: &[&CountedCase],
        engine: &Engine,
    ) -> Self {
        let on_time = hand_ins.iter().filter(|hand_in| !hand_in.is_alternative);
        let teams: Vec<&str> = on_time.map(|hand_in| &*hand_in.name).collect();
        // Which wrong replies agree within a tolerance can be told only with all of them at hand.
        let needs_all_replies =
            cases.iter().any(|case| !case.is_settled && engine.judge(&case.loaded.case).is_loose());
        match shard {
            Some(shard) if teams.len() >= shard.count && !needs_all_replies => {
                Self::Teams(shard.part_of(&teams).iter().copied().collect())
            }
            _ => Self::Cases(shard),
        }
    }

    pub fn has_team(&self, hand_in: &HandIn) -> bool {
        match self {
            Self::Teams(teams) => teams.contains(&*hand_in.name),
            Self::Cases(_) => true,
        }
    }

    pub fn has_case(&self, position: usize) -> bool {
        match self {
            Self::Teams(_) => true,
            Self::Cases(shard) => Shard::takes(*shard, position),
        }
    }
}
