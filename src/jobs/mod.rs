//! The jobs: cases in, an outcome out. They print nothing.

pub mod author;
pub mod detect;
pub mod examine;
pub mod fest;
pub mod fuzz;
pub mod gates;
pub mod known_failures;
pub mod merge;
pub mod parallel;
pub mod pool;
pub mod run;
mod strength;
pub mod verify;

use rayon::prelude::*;

use crate::outcome::{Command, Report};
use crate::suite::Suite;
use crate::suite::fixture::{self, Fixture};

/// Hears how a job is getting on.
pub trait Progress: Sync {
    fn begin(&self, activity: &'static str, steps: usize);
    fn step(&self, failed: bool);
}

pub fn list(suite: &Suite, max_fixture: u64) -> Report {
    let digests: Vec<_> =
        suite.cases.par_iter().map(|case| Fixture::read(case, max_fixture).digests()).collect();
    let mut report = Report {
        cases: suite.cases.iter().map(fixture::info).collect(),
        notices: suite.notices.clone(),
        ..Report::new(Command::List)
    };
    report.identity.suite =
        fixture::suite_digest(suite.cases.iter().map(|case| &*case.id).zip(&digests));
    report.tally_authors();
    report
}
