//! A team's row in the index page's table of what was graded.

use serde::Serialize;

use crate::outcome::{DatedCommit, Team};
use crate::report::dates;

const DIGITS: usize = 7;

#[derive(Serialize)]
pub struct CommitsView {
    tests: String,
    code: String,
    due: String,
    exceptions: Vec<&'static str>,
}

impl CommitsView {
    /// `None` if the hand-in is in no repository, and there are no deadlines.
    pub fn of(team: &Team) -> Option<Self> {
        let hand_in = team.hand_in.as_ref()?;
        let dates =
            hand_in.dates.clone().or(hand_in.commit.as_ref().map(|_| Default::default()))?;
        let short = |hash: &str| hash.get(..DIGITS).unwrap_or(hash).to_owned();
        let dated = |found: Option<DatedCommit>| {
            found.map_or("none".into(), |found| {
                format!("{} of {}", short(&found.commit), found.time)
            })
        };
        let as_it_is = match &hand_in.commit {
            Some(commit) if dates.code.is_none() && !hand_in.uncommitted => short(commit),
            _ => "the checkout as it is".into(),
        };
        let due = dates.on_time.as_ref().or(dates.tests.as_ref());
        Some(Self {
            due: due.map(|as_of| as_of.due.clone()).unwrap_or_default(),
            code: if dates.code.is_some() || dates.on_time.is_some() {
                dated(dates.code)
            } else {
                as_it_is.clone()
            },
            tests: dates.tests.map_or(as_it_is, |tests| dated(tests.found)),
            exceptions: dates::exceptions(team),
        })
    }
}
