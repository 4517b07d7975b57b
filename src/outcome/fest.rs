//! The parts of a report that only a fest has.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CaseResult, Dates, GroupMark, Leads, Weights, is_default};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Grading {
    #[serde(skip_serializing_if = "is_default")]
    pub assignment: Option<String>,
    pub weights: Weights,
    /// The configuration file that was read, in which staff settle disputes.
    #[serde(skip_serializing_if = "is_default")]
    pub config: Option<String>,
    /// Where the fest was held, and so where its ids and rerun lines start.
    #[serde(skip_serializing_if = "is_default")]
    pub directory: Option<String>,
    /// Only the cases that match this were used, so the marks are not final.
    #[serde(skip_serializing_if = "is_default")]
    pub filter: Option<String>,
    /// The teams of the class that this report does not grade.
    #[serde(default, skip_serializing_if = "is_default")]
    pub other_teams: Vec<Arc<str>>,
    #[serde(default)]
    pub disputes: Vec<Dispute>,
    /// In a shard: it has all results of some teams, and not some results of all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_teams: bool,
    /// In a shard: what its drivers replied where they can dispute a case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tallies: Vec<Tally>,
    /// Disputes that stand only if their teams are most of all `voters`. Older shards have them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Dispute>,
    /// In a shard: the teams whose drivers replied to any case.
    #[serde(default, skip_serializing_if = "is_default")]
    pub voters: BTreeSet<Arc<str>>,
    /// Until the whole fest is known: the hand-ins that may yet get a better mark than those on time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub late: Vec<LateHandIn>,
    /// When Gradescope shows the tests, if staff chose. A merge must not reveal them.
    #[serde(skip_serializing_if = "is_default")]
    pub gradescope_visibility: Option<String>,
    /// How many executions came from the cache, if there was one.
    #[serde(skip_serializing_if = "is_default")]
    pub reused: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LateHandIn {
    pub team: Arc<str>,
    pub hand_in: HandIn,
    pub results: Vec<CaseResult>,
}

/// Whether a case counts for the drivers' marks, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Counted,
    Invalid,
    Duplicate,
    /// Its author has enough counted cases already.
    Capped,
    /// Its author is not on the roster, or the assignment asks for no tests.
    Unused,
    Disputed,
    Rejected,
}

serde_plain::derive_display_from_serialize!(Standing);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dispute {
    pub case: Arc<str>,
    pub reason: String,
    /// The teams whose drivers agree with one another, and the result of the first.
    pub teams: Vec<Arc<str>>,
    pub result: Option<CaseResult>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rival: Option<Rival>,
}

/// The well-formed replies to one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tally {
    /// The case, and then its copies.
    pub cases: Vec<Arc<str>>,
    pub replies: usize,
    pub wrong: usize,
    pub camps: Vec<Camp>,
}

/// Teams whose wrong replies agree, and the result of the first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Camp {
    pub teams: Vec<Arc<str>>,
    pub result: CaseResult,
}

/// An earlier case with the same input as a disputed one, and another output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rival {
    pub case: Arc<str>,
    pub expected: String,
}

/// The parts of a score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    pub credited_cases: usize,
    pub tests: f64,
    /// With the late penalty taken off.
    pub driver: f64,
    /// Where there are groups. They add up to `driver`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<GroupMark>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub late_penalty: f64,
    pub adjustment: f64,
    /// What staff gave in place of the sum of these.
    #[serde(default, skip_serializing_if = "is_default")]
    pub set_score: Option<f64>,
    pub reason: String,
}

/// How a team's hand-in was built and launched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HandIn {
    pub folder: Option<String>,
    /// The same from the top of the checkout.
    #[serde(skip_serializing_if = "is_default")]
    pub folder_in_checkout: Option<String>,
    pub commit: Option<String>,
    /// The files that were graded are not all as the commit has them.
    #[serde(skip_serializing_if = "is_default")]
    pub uncommitted: bool,
    /// Where there are deadlines.
    #[serde(skip_serializing_if = "is_default")]
    pub dates: Option<Dates>,
    pub command: Option<String>,
    /// The files of an overlay or a launcher, and any `$VARIABLE` that holds a path of the grader's.
    #[serde(skip_serializing_if = "is_default")]
    pub staff_files: Vec<String>,
    pub sandboxed: bool,
    /// Its sandbox had a `/tmp`, a `/dev/shm` and pseudo-terminals of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub private_mounts: bool,
    pub build_failed: bool,
    pub build_log: String,
    pub warnings: Vec<String>,
    /// The files for which the overlay had others.
    #[serde(skip_serializing_if = "is_default")]
    pub replaced: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub leads: Leads,
    /// Where the scratch copy was left, under `--keep`.
    pub kept: Option<String>,
}

impl HandIn {
    pub fn late_days(&self) -> u16 {
        self.dates.as_ref().map_or(0, |dates| dates.late_days)
    }

    /// A file in its folder, from the top of the checkout.
    pub fn own_path(&self, file: &str) -> Option<String> {
        let name = Path::new(file).strip_prefix(self.folder.as_ref()?).ok()?;
        Some(text::of_name(&Path::new(self.folder_in_checkout.as_ref()?).join(name)).into())
    }

    /// The commit, for people.
    pub fn version(&self) -> Option<String> {
        let changes = if self.uncommitted { ", with uncommitted changes" } else { "" };
        Some(format!("{}{changes}", self.commit.as_ref()?))
    }
}
