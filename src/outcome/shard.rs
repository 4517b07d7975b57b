//! One part of a run that is split up, and what tells it that another part belongs with it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::is_default;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Counts from 1.
    pub index: usize,
    pub count: usize,
}

impl Shard {
    /// Cases are dealt out like cards, so that each shard gets a share of every team's.
    pub fn takes(shard: Option<Self>, position: usize) -> bool {
        shard.is_none_or(|shard| position % shard.count == shard.index - 1)
    }

    /// Its run of a list, so that the shards in their order have the list in its order.
    pub fn part_of<T>(self, all: &[T]) -> &[T] {
        &all[(self.index - 1) * all.len() / self.count..self.index * all.len() / self.count]
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Hashes that all shards of one run share.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Identity {
    /// Of the cases' ids and contents.
    #[serde(rename = "suite_digest")]
    pub suite: String,
    /// Of every setting that can change a verdict or a mark.
    #[serde(rename = "settings_digest", default)]
    pub settings: String,
    /// In a fest: of how replies are compared, and with what. A regrade must share it too.
    #[serde(rename = "judging_digest", default, skip_serializing_if = "is_default")]
    pub judging: String,
    /// In a fest: of the oracle's replies where several are right, so that it may vary them.
    #[serde(rename = "loose_replies_digest", default, skip_serializing_if = "is_default")]
    pub loose_replies: String,
    /// Of the staff's programs: their commands, and the files that those name.
    #[serde(rename = "programs_digest", default, skip_serializing_if = "is_default")]
    pub programs: String,
    /// In a shard: a short hash of each of those settings, by name, to say which one differs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub setting_parts: BTreeMap<String, String>,
    /// In a shard: the same for every variable that reached the drivers. Shards may differ in these.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variables: BTreeMap<String, String>,
}

impl Identity {
    /// Why two fests' results cannot stand side by side. The first reports of format 1 do not tell.
    pub fn other_judging(&self, other: &Self) -> Option<&'static str> {
        let differ =
            |ours: &str, theirs: &str| !ours.is_empty() && !theirs.is_empty() && ours != theirs;
        if differ(&self.judging, &other.judging) {
            return Some("was compared otherwise, or its oracle gave other replies");
        }
        differ(&self.programs, &other.programs)
            .then_some("was judged by another checker, validator, referee or oracle, or by another version of one")
    }
}
