//! Deadlines, and what lateness costs.

use std::str::FromStr;

use anyhow::{Result, ensure};
use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{Span, Timestamp};
use serde::{Deserialize, Serialize};

const EXAMPLE: &str = "2021-04-13T23:59:00-05:00";

/// It lasts as long as the process, so that a deadline stays a plain value.
#[derive(Clone, Copy, Debug)]
pub struct Zone(&'static TimeZone);

impl FromStr for Zone {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if let Ok(zone) = TimeZone::get(name) {
            return Ok(Self(Box::leak(zone.into())));
        }
        let known: Vec<String> = jiff::tz::db().available().map(|zone| zone.to_string()).collect();
        let in_city = |zone: &&str| {
            zone.rsplit('/').next().is_some_and(|city| city.eq_ignore_ascii_case(name))
        };
        let mut known = known.iter().map(String::as_str);
        Err(match known.clone().find(in_city).or_else(|| text::closest(name, &mut known)) {
            Some(meant) => format!("there is no such time zone; did you mean {meant}?"),
            None => "expected a time zone such as America/Chicago".into(),
        })
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Due {
    /// Since 1970, as git counts.
    pub seconds: i64,
    clock: Clock,
}

#[derive(Clone, Copy, Debug)]
enum Clock {
    Fixed(Offset),
    Of(Zone),
    /// It means nothing until [`Due::on_clock_of`] has said where.
    Local(DateTime),
}

impl FromStr for Due {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unreadable = |_| format!("expected a time such as {EXAMPLE}");
        let pieces = Pieces::parse(text).map_err(unreadable)?;
        let time =
            pieces.time().ok_or(format!("a deadline needs a time of day, as in {EXAMPLE}"))?;
        Ok(match pieces.to_numeric_offset() {
            Some(offset) => {
                let seconds = text.parse::<Timestamp>().map_err(unreadable)?.as_second();
                Self { seconds, clock: Clock::Fixed(offset) }
            }
            None => Self { seconds: 0, clock: Clock::Local(pieces.date().to_datetime(time)) },
        })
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

impl Due {
    pub fn on_clock_of(self, zone: Option<Zone>) -> Result<Self, String> {
        let (local, zone) = match (self.clock, zone) {
            (Clock::Local(local), Some(zone)) => (local, zone),
            (Clock::Local(_), None) => {
                return Err(format!(
                    "a deadline needs a time-zone, or its offset from UTC as in {EXAMPLE}"
                ));
            }
            (_, zone) => return Ok(Self { clock: zone.map_or(self.clock, Clock::Of), ..self }),
        };
        let name = zone.0.iana_name().unwrap_or_default();
        let time = zone.0.to_ambiguous_timestamp(local);
        match time.offset() {
            AmbiguousOffset::Gap { .. } => Err(format!(
                "{local} does not exist in {name}, since the clocks go forward that night; choose another time"
            )),
            AmbiguousOffset::Fold { before, after } => Err(format!(
                "{local} happens twice in {name}, since the clocks go back that night; add the offset, {before} for the first or {after} for the second"
            )),
            AmbiguousOffset::Unambiguous { .. } => {
                let seconds = time.unambiguous().map_err(|error| error.to_string())?.as_second();
                Ok(Self { seconds, clock: Clock::Of(zone) })
            }
        }
    }

    pub fn is_to_come(self) -> bool {
        self.seconds > Timestamp::now().as_second()
    }

    /// When its clock shows the same time again, so many days later.
    pub fn after_days(self, days: u16) -> Self {
        let on_clock = || {
            let Clock::Of(zone) = self.clock else { return None };
            let time = Timestamp::from_second(self.seconds).ok()?.to_zoned(zone.0.clone());
            Some(time.checked_add(Span::new().days(days)).ok()?.timestamp().as_second())
        };
        let seconds = on_clock().unwrap_or(self.seconds + i64::from(days) * 24 * 60 * 60);
        Self { seconds, ..self }
    }
}

/// A time as it reads where the deadline was set, or in UTC.
pub fn time_of(seconds: i64, due: Option<Due>) -> String {
    let Ok(time) = Timestamp::from_second(seconds) else {
        return format!("{seconds} s after 1970");
    };
    let offset = match due.map(|due| due.clock) {
        Some(Clock::Fixed(offset)) => offset,
        Some(Clock::Of(zone)) => zone.0.to_offset(time),
        Some(Clock::Local(_)) | None => Offset::UTC,
    };
    time.display_with_offset(offset).to_string()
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
    pub fn last(&self) -> Option<Due> {
        self.code_due.or(self.tests_due)
    }

    pub fn without_those_to_come(self) -> Self {
        let passed = |due: Option<Due>| due.filter(|due| !due.is_to_come());
        Self { tests_due: passed(self.tests_due), code_due: passed(self.code_due), ..self }
    }

    pub fn is_extension_of(&self, class: &Self) -> bool {
        let dues = [
            self.tests_due.zip(class.tests_due.or(class.code_due)),
            self.code_due.zip(class.code_due),
        ];
        dues.into_iter().flatten().any(|(own, common)| own.seconds > common.seconds)
    }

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
            let error = text.parse().and_then(|due: Due| due.on_clock_of(None)).unwrap_err();
            assert!(error.starts_with(start), "{text}: {error}");
        }
    }

    #[test]
    fn a_local_time_and_its_late_days_follow_the_clocks() {
        let in_chicago = |text| due(text).unwrap().on_clock_of("America/Chicago".parse().ok());
        for (local, shown, hours) in [
            ("2021-03-13T23:59:00", "2021-03-13T23:59:00-06:00", 23),
            ("2021-11-06T23:59:00", "2021-11-06T23:59:00-05:00", 25),
            ("2021-11-07T04:59:00Z", "2021-11-06T23:59:00-05:00", 25),
        ] {
            let due = in_chicago(local).unwrap();
            assert_eq!(
                (String::from(due), due.after_days(1).seconds - due.seconds),
                (shown.into(), hours * 3600)
            );
        }
        assert!(in_chicago("2021-03-14T02:30:00").unwrap_err().contains("does not exist"));
        assert!(in_chicago("2021-11-07T01:30:00").unwrap_err().contains("happens twice"));
        for typed in ["America/Chicgo", "chicago"] {
            assert!(typed.parse::<Zone>().unwrap_err().ends_with("did you mean America/Chicago?"));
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
