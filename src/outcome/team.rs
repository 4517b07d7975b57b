//! What a report says of a team.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{GroupMark, HandIn, Marks, is_default};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Team {
    pub name: Arc<str>,
    #[serde(default)]
    pub cases: usize,
    pub valid_cases: usize,
    /// Under `fest`, by this team's driver; elsewhere, of this team's cases.
    pub passed: usize,
    pub total: usize,
    pub score: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub marks: Option<Marks>,
    #[serde(default)]
    pub needs_attention: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attention: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hand_in: Option<HandIn>,
}

/// What the entries of a report's `teams` are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grouping {
    #[default]
    Team,
    Folder,
    File,
    Suite,
}

serde_plain::derive_display_from_serialize!(Grouping);

impl Team {
    /// Part of a fest has none.
    pub fn final_marks(&self) -> Option<&Marks> {
        self.score.and(self.marks.as_ref())
    }

    /// Every team of a report has the same groups, in the same order.
    pub fn group_marks(&self) -> &[GroupMark] {
        self.final_marks().map_or(&[], |marks| &marks.groups)
    }

    pub fn named(name: &Arc<str>) -> Self {
        Self { name: name.clone(), ..Self::default() }
    }
}
