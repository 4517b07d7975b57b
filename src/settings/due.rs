//! Deadlines, and what lateness costs.

use std::str::FromStr;

use anyhow::{Result, ensure};
use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Due {
    /// Since 1970, as git counts.
    pub seconds: i64,
    offset: Offset,
}

impl FromStr for Due {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const EXAMPLE: &str = "2021-04-13T23:59:00-05:00";
        let pieces =
            Pieces::parse(text).map_err(|_| format!("expected a time such as {EXAMPLE}"))?;
        let (Some(offset), Ok(time)) = (pieces.to_numeric_offset(), text.parse::<Timestamp>())
        else {
            return Err(format!(
                "a deadline needs a time of day and its offset from UTC, as in {EXAMPLE}"
            ));
        };
        Ok(Self { seconds: time.as_second(), offset })
    }
}

impl TryFrom<String> for Due {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Due> for String {
    fn from(due: Due) -> Self {
        time_of(due.seconds, Some(due))
    }
}

/// A time as it reads where the deadline was set, or in UTC.
pub fn time_of(seconds: i64, due: Option<Due>) -> String {
    match Timestamp::from_second(seconds) {
        Ok(time) => time.display_with_offset(due.map_or(Offset::UTC, |due| due.offset)).to_string(),
        Err(_) => format!("{seconds} s after 1970"),
    }
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Deadlines {
    pub tests_due: Option<Due>,
    pub code_due: Option<Due>,
    pub late_days: u16,
    /// Per cent of the driver's marks, for each day begun.
    pub late_penalty: f64,
}

impl Deadlines {
    /// A note on each of a team's deadlines that is no extension, as after the class's was moved.
    pub fn earlier_than(&self, class: &Self) -> Vec<String> {
        let mut notes = Vec::new();
        for (key, own, common) in [
            ("tests-due", self.tests_due, class.tests_due),
            ("code-due", self.code_due, class.code_due),
        ] {
            if let (Some(own), Some(common)) = (own, common)
                && own.seconds < common.seconds
            {
                let own = String::from(own);
                notes.push(format!("its own {key}, {own}, is earlier than the class's"));
            }
        }
        notes
    }

    /// `whose` names the team, if these are one team's.
    pub fn check(&self, whose: &str) -> Result<()> {
        if let (Some(tests), Some(code)) = (self.tests_due, self.code_due) {
            ensure!(
                tests.seconds <= code.seconds,
                "tests-due{whose}, {}, is after code-due, {}",
                String::from(tests),
                String::from(code)
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::ClassSettings;

    const NOON: &str = "2021-04-13T12:00:00+00:00";
    const NOON_IN_CHICAGO: &str = "2021-04-13T12:00:00-05:00";
    const FIVE_IN_UTC: &str = "2021-04-13T17:00:00+00:00";

    fn due(text: &str) -> Option<Due> {
        Some(text.parse().unwrap())
    }

    fn deadlines(tests_due: Option<Due>, code_due: Option<Due>) -> Deadlines {
        Deadlines { tests_due, code_due, ..Deadlines::default() }
    }

    #[test]
    fn a_deadline_is_an_instant_and_is_shown_as_it_was_set() {
        let due: Due = "1970-01-02T00:00:00-05:00".parse().unwrap();
        assert_eq!(due.seconds, (24 + 5) * 3600);
        assert_eq!(String::from(due), "1970-01-02T00:00:00-05:00");
        assert_eq!("1970-01-01T00:01:00Z".parse::<Due>().unwrap().seconds, 60);
    }

    #[test]
    fn a_deadline_needs_a_real_date_a_time_and_an_offset() {
        for (text, start) in [
            ("2021-04-13", "a deadline needs"),
            ("2021-04-13T23:59:00", "a deadline needs"),
            ("2021-02-30T23:59:00Z", "expected a time"),
            ("Tuesday", "expected a time"),
        ] {
            let error = text.parse::<Due>().unwrap_err();
            assert!(error.starts_with(start), "{text}: {error}");
        }
    }

    #[test]
    fn a_commits_time_reads_as_on_the_deadlines_clock() {
        assert_eq!(time_of(3600, None), "1970-01-01T01:00:00+00:00");
        assert_eq!(time_of(3600, due(NOON_IN_CHICAGO)), "1969-12-31T20:00:00-05:00");
        assert_eq!(time_of(i64::MAX, None), "9223372036854775807 s after 1970");
    }

    #[test]
    fn tests_may_be_due_with_the_code_but_not_after_it() {
        deadlines(due(FIVE_IN_UTC), due(NOON_IN_CHICAGO)).check("").unwrap();
        deadlines(due(NOON), None).check("").unwrap();
        assert_eq!(
            deadlines(due(NOON_IN_CHICAGO), due(NOON)).check("").unwrap_err().to_string(),
            format!("tests-due, {NOON_IN_CHICAGO}, is after code-due, {NOON}")
        );
    }

    #[test]
    fn only_an_earlier_deadline_is_no_extension() {
        let class = deadlines(due(NOON), due(NOON_IN_CHICAGO));
        assert_eq!(deadlines(due(FIVE_IN_UTC), due(FIVE_IN_UTC)).earlier_than(&class), [""; 0]);
        assert_eq!(
            deadlines(None, due(NOON)).earlier_than(&class),
            [format!("its own code-due, {NOON}, is earlier than the class's")]
        );
    }

    #[test]
    fn an_extension_moves_one_deadline_of_one_team() {
        let deadlines = Deadlines { late_days: 2, ..deadlines(due(NOON), due(NOON)) };
        let mut class = ClassSettings { deadlines, ..ClassSettings::default() };
        class.staff.teams.entry("a".into()).or_default().code_due = due(FIVE_IN_UTC);
        let of = |team| {
            let Deadlines { tests_due, code_due, late_days, .. } = class.deadlines_of(team);
            ([tests_due, code_due].map(|due| String::from(due.unwrap())), late_days)
        };
        assert_eq!(of("a"), ([NOON.into(), FIVE_IN_UTC.into()], 2));
        assert_eq!(of("b"), ([NOON.into(), NOON.into()], 2));
        class.check_deadlines().unwrap();

        class.staff.teams.entry("b".into()).or_default().tests_due = due(FIVE_IN_UTC);
        assert_eq!(
            class.check_deadlines().unwrap_err().to_string(),
            format!("tests-due for b, {FIVE_IN_UTC}, is after code-due, {NOON}")
        );
    }
}
