//! What a job yields. Every report is drawn from it alone, so that merged shards give the same
//! reports as one run. The types that derive `Serialize` are part of the stored format: see
//! [`mod@file`].

pub mod attention;
mod blind_rejections;
mod case;
mod case_names;
mod cents;
mod changes;
mod comparison;
mod dates;
mod fest;
mod file;
mod finding;
mod handout;
mod mark;
mod oracle_doubt;
mod report;
mod result;
mod shard;
mod staff_text;
mod standing_marks;
pub mod start_up;
mod strength;
mod team;
mod team_view;
mod weights;

pub use blind_rejections::void_blind_rejections;
pub use case::{CaseInfo, Excerpts};
pub use cents::Cents;
pub use changes::{ChangedResult, Changes};
pub use comparison::{Difference, Drawing, Shown};
pub use dates::{AsOf, DatedCommit, Dates, Leads, OtherMark};
pub use fest::{Camp, Dispute, Grading, HandIn, LateHandIn, Marks, Rival, Standing, Tally};
pub use finding::{Finding, FindingKind};
pub use handout::Handout;
pub use mark::MarkSubject;
pub use oracle_doubt::oracle_doubt;
pub use report::{Command, Conclusion, Report};
pub use result::{CaseResult, Excuse, Verdict, start_failure};
pub use shard::{Identity, Shard};
pub use staff_text::{Aside, Quotation, StaffText, Withheld};
pub use standing_marks::{MarkSheet, standing_marks};
pub use strength::{Coverage, MissedMistake, Strength};
pub use team::{Grouping, Team};
pub use team_view::{HiddenCounts, PartView, TeamView, TeamViews};
pub use weights::{Group, GroupMark, Marker, Weights};

/// Keeps reports short, and exact through a merge.
pub fn to_microseconds(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
