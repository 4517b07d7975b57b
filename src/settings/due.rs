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
