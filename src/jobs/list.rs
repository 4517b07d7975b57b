//! Lists the cases that discovery finds.

use rayon::prelude::*;

use crate::outcome::{Command, Report};
use crate::suite::Suite;
use crate::suite::fixture::{self, Fixture};

pub fn list(suite: &Suite, max_fixture: u64) -> Report {
    let digests: Vec<_> =
        suite.cases.par_iter().map(|case| Fixture::read(case, max_fixture).digests(case)).collect();
    let mut report = Report::new(Command::List);
    report.identity.suite =
        fixture::suite_digest(suite.cases.iter().map(|case| &*case.id).zip(&digests));
    report.cases = suite.cases.iter().map(fixture::info).collect();
    report.skipped = suite.skipped.iter().map(fixture::info).collect();
    report.grouping = suite.grouping;
    report.notices = suite.notices.clone();
    report.tally_authors();
    report
}
