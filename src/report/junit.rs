//! JUnit XML, as Jenkins, GitLab and others read it.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::entries::{self, Status};
use crate::outcome::Report;
use crate::text::{self, printable};

/// GitLab reads files under 30 MB. Past this much text, a failure has only its message.
const TEXT_BUDGET: usize = 4 << 20;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let time = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default();
    let (mut suites, mut uses, mut spent) = (BTreeMap::new(), HashMap::new(), 0);
    for entry in entries::of(report) {
        let mut status = match entry.status {
            Status::Passed => TestCaseStatus::success(),
            Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Status::Skipped => TestCaseStatus::skipped(),
        };
        let message =
            text::clip(&printable(&entry.message), if spent < TEXT_BUDGET { 400 } else { 60 });
        status.set_message(&message);
        if entry.status == Status::Failed {
            let text = if spent < TEXT_BUDGET { entry.page().text() } else { message };
            spent += text.len();
            status.set_type(&entry.kind).set_description(text);
        }
        // Jenkins splits a class name at its last dot, and GitLab drops a test whose name is taken.
        let class = format!("testfest.{}", printable(entry.group).replace('.', "_"));
        let name = match uses
            .entry((class.clone(), entry.name))
            .and_modify(|uses| *uses += 1)
            .or_insert(1)
        {
            1 => printable(entry.name).into_owned(),
            nth => format!("{} ({nth})", printable(entry.name)),
        };
        let mut case = TestCase::new(name, status);
        case.set_classname(class).set_time(time(entry.result.map_or(0.0, |result| result.seconds)));
        let suite = suites.entry((text::natural_key(entry.group), entry.group));
        suite.or_insert_with(|| TestSuite::new(printable(entry.group))).add_test_case(case);
    }
    let mut junit = quick_junit::Report::new("testfest");
    junit.set_time(time(report.seconds)).add_test_suites(suites.into_values());
    junit.serialize(out).map_err(io::Error::other)
}
