//! JUnit XML, as Jenkins, GitLab and others read it.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use text::printable;

use super::dates;
use super::entries::{self, TestEntry, TestStatus};
use crate::outcome::Report;

/// GitLab reads files under 30 MB. Past this much text, a failure has only its message.
const TEXT_BUDGET: usize = 4 << 20;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut suites = BTreeMap::new();
    let mut name_uses = HashMap::new();
    let mut text_spent = 0;
    for entry in entries::of(report) {
        // Jenkins splits a class name at its last dot.
        let class = format!("testfest.{}", printable(entry.group).replace('.', "_"));
        // GitLab drops a test whose name is taken.
        let uses = name_uses.entry((class.clone(), entry.name)).or_insert(0);
        *uses += 1;
        let mut name = printable(entry.name).into_owned();
        if *uses > 1 {
            name += &format!(" ({uses})");
        }

        let mut case = TestCase::new(name, status(&entry, &mut text_spent));
        let seconds = entry.result.map_or(0.0, |result| result.seconds);
        case.set_classname(class).set_time(duration(seconds));
        let suite = suites.entry((text::natural_key(entry.group), entry.group));
        suite.or_insert_with(|| TestSuite::new(printable(entry.group))).add_test_case(case);
    }
    for team in &report.teams {
        let Some(suite) = suites.get_mut(&(text::natural_key(&team.name), &*team.name)) else {
            continue;
        };
        if let Some([tests, code]) = dates::lines(team, usize::MAX) {
            suite
                .add_property(("tests", &*printable(&tests)))
                .add_property(("code", &*printable(&code)));
        }
        for group in team.group_marks() {
            let name = format!("group {}", printable(&group.name));
            suite.add_property((name, format!("{:.2}", group.points)));
        }
    }
    let mut junit = quick_junit::Report::new("testfest");
    junit.set_time(duration(report.seconds)).add_test_suites(suites.into_values());
    let xml = junit.to_string().map_err(io::Error::other)?;
    // Jenkins xUnit's schema allows no `skipped` on the root, where quick-junit always puts one.
    let xml = xml.replacen(&format!(" skipped=\"{}\"", junit.skipped), "", 1);
    out.write_all(xml.as_bytes())
}

fn status(entry: &TestEntry, text_spent: &mut usize) -> TestCaseStatus {
    let mut status = match entry.status {
        TestStatus::Passed => TestCaseStatus::success(),
        TestStatus::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        TestStatus::Skipped => TestCaseStatus::skipped(),
    };
    let has_room = *text_spent < TEXT_BUDGET;
    let message = text::clip(&printable(&entry.message), if has_room { 400 } else { 60 });
    status.set_message(&message);
    if entry.status == TestStatus::Failed {
        let description = if has_room { entry.page().text() } else { message };
        *text_spent += description.len();
        status.set_type(&entry.kind).set_description(description);
    }
    status
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
