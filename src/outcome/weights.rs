//! What the parts of an assignment are worth, and what a driver's results earn of that.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CaseInfo, CaseResult, Cents, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub per_pair: f64,
    pub pairs_max: f64,
    pub driver: f64,
    /// They divide `driver`, and the cases in none share what is left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<Group>,
    /// Per cent of the driver's marks, for each late day.
    #[serde(default, skip_serializing_if = "is_default")]
    pub late_penalty: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: Arc<str>,
    pub points: f64,
    pub all_or_nothing: bool,
}

/// What one team got for a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupMark {
    pub name: Arc<str>,
    /// With the late penalty taken off.
    pub points: f64,
    pub worth: f64,
    pub passed: usize,
    pub total: usize,
}

impl Group {
    pub const REST: &str = "other cases";
}

impl Weights {
    /// The mark for so many credited cases.
    pub fn for_pairs(&self, count: usize) -> Cents {
        Cents::share(self.per_pair, count, 1).min(Cents::of(self.pairs_max))
    }

    /// The most that a team's own cases can earn. It is 0 if the assignment asks for none.
    pub fn for_tests(&self) -> f64 {
        if self.per_pair == 0.0 { 0.0 } else { self.pairs_max }
    }

    /// For the cases in no group. It is below 0 if the groups have too many.
    pub fn points_left(&self) -> f64 {
        if self.groups.is_empty() {
            return self.driver;
        }
        let take = |left, group: &Group| left - Cents::of(group.points);
        self.groups.iter().fold(Cents::of(self.driver), take).points()
    }

    /// The groups, and then the rest.
    pub fn parts(&self) -> Vec<Group> {
        let rest =
            Group { name: Group::REST.into(), points: self.points_left(), all_or_nothing: false };
        [&self.groups[..], &[rest]].concat()
    }
}

/// Gives drivers their marks.
pub struct Marker<'a> {
    weights: &'a Weights,
    /// By the case's id.
    groups: HashMap<&'a str, &'a str>,
}

impl<'a> Marker<'a> {
    pub fn new(weights: &'a Weights, cases: &'a [CaseInfo]) -> Self {
        let grouped = cases.iter().filter_map(|case| Some((&*case.id, case.group.as_deref()?)));
        Self { weights, groups: grouped.collect() }
    }

    /// For each part that has points or cases.
    pub fn parts(&self, results: &[CaseResult], late_days: u16) -> Vec<GroupMark> {
        let per_cent_left = (100.0 - self.weights.late_penalty * f64::from(late_days)).max(0.0);
        let mark = |Group { name, points: worth, all_or_nothing }| {
            let group_of = |result: &CaseResult| self.groups.get(&*result.case).copied();
            let own =
                results.iter().filter(|result| group_of(result).unwrap_or(Group::REST) == &*name);
            let (passed, total) =
                (own.clone().filter(|result| result.passed()).count(), own.count());
            let counted = if all_or_nothing && passed < total { 0 } else { passed };
            let points = Cents::share(worth * per_cent_left / 100.0, counted, total).points();
            GroupMark { name, points, worth, passed, total }
        };
        let marks = self.weights.parts().into_iter().map(mark);
        marks.filter(|mark| mark.worth > 0.0 || mark.total > 0).collect()
    }

    pub fn total(&self, results: &[CaseResult], late_days: u16) -> Cents {
        let parts = self.parts(results, late_days);
        parts.iter().fold(Cents::default(), |sum, part| sum + Cents::of(part.points))
    }
}
