//! Which of a team's commits were graded, and why those.

use serde::{Deserialize, Serialize};

use super::is_default;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatedCommit {
    pub commit: String,
    /// Its committer's date.
    pub time: String,
}

/// A deadline, and the last commit by then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AsOf {
    pub due: String,
    pub found: Option<DatedCommit>,
    /// What an earlier fest found for the same deadline, if that was something else.
    #[serde(default, skip_serializing_if = "is_default")]
    pub found_before: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dates {
    /// With none, the tests are the checkout's files.
    pub tests: Option<AsOf>,
    /// The code that was on time. With none, the staff pinned a commit, or set no deadline.
    pub on_time: Option<AsOf>,
    /// The code that the marks are for. With none, the checkout's files, or nothing.
    pub code: Option<DatedCommit>,
    #[serde(skip_serializing_if = "is_default")]
    pub late_days: u16,
    /// A deadline of the team's own is later than the class's.
    #[serde(skip_serializing_if = "is_default")]
    pub extended: bool,
    /// What the team's other commits would have got.
    #[serde(skip_serializing_if = "is_default")]
    pub others: Vec<OtherMark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OtherMark {
    pub commit: String,
    pub late_days: u16,
    /// With the penalty taken off.
    pub driver: f64,
}

/// Notes on commits that were not graded. Most repositories have some, so they call for attention
/// only where the marks suggest that they matter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Leads {
    /// Work that may have been on time. It matters if the driver lost any mark.
    pub on_time: Vec<String>,
    /// Such work that has fixtures. It matters if the tests lost any mark.
    pub tests: Vec<String>,
    /// The commits after the deadline. They matter if the driver passed nothing.
    pub late: Option<String>,
}
