//! What course staff decide in `testfest.toml`, beyond the flags.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use exec::Quota;
use serde::{Deserialize, Serialize};

use super::{Due, ExecutionSettings, limits, mistake};
use crate::outcome::{Group, Weights};

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Staff {
    pub roster: Vec<String>,
    /// Cases that count although they are disputed.
    pub accept: Vec<String>,
    pub reject: Vec<String>,
    pub marks: MarkScheme,
    pub groups: BTreeMap<String, GroupSettings>,
    pub teams: BTreeMap<String, TeamSettings>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct GroupSettings {
    cases: Globs,
    points: f64,
    #[serde(default)]
    all_or_nothing: bool,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a glob of ids, or a list of them")]
enum Globs {
    One(String),
    Several(Vec<String>),
}

impl GroupSettings {
    pub fn globs(&self) -> &[String] {
        match &self.cases {
            Globs::One(glob) => std::slice::from_ref(glob),
            Globs::Several(globs) => globs,
        }
    }
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct MarkScheme {
    per_pair: f64,
    pairs_max: f64,
    driver: f64,
    pub cases_per_author: Option<usize>,
}

impl Default for MarkScheme {
    fn default() -> Self {
        Self { per_pair: 2.0, pairs_max: 10.0, driver: 50.0, cases_per_author: None }
    }
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct TeamSettings {
    pub run: Option<String>,
    pub env: BTreeMap<String, String>,
    pub build: Option<bool>,
    #[serde(deserialize_with = "limits::seconds_in_table")]
    timeout: Option<Duration>,
    #[serde(deserialize_with = "limits::room_in_table")]
    memory: Option<u64>,
    #[serde(deserialize_with = "limits::processes_in_table")]
    processes: Option<u64>,
    #[serde(deserialize_with = "limits::room_in_table")]
    max_disk: Option<u64>,
    pub tests_due: Option<Due>,
    pub code_due: Option<Due>,
    /// The code to grade, whatever its date.
    pub commit: Option<String>,
    pub adjustment: f64,
    /// In place of its mark.
    pub score: Option<f64>,
    pub reason: String,
}

impl TeamSettings {
    /// The class's settings, with the team's own limits.
    pub fn execution(&self, for_all: &ExecutionSettings) -> ExecutionSettings {
        let quota = Quota {
            memory: self.memory.unwrap_or(for_all.quota.memory),
            processes: self.processes.unwrap_or(for_all.quota.processes),
            max_disk: self.max_disk.unwrap_or(for_all.quota.max_disk),
        };
        let timeout = self.timeout.unwrap_or(for_all.timeout);
        ExecutionSettings { timeout, quota, ..for_all.clone() }
    }

    /// Without what changes only the team's marks or which files are graded, and not what those do.
    pub fn without_marks(&self) -> Self {
        Self {
            tests_due: None,
            code_due: None,
            commit: None,
            adjustment: 0.0,
            score: None,
            reason: String::new(),
            ..self.clone()
        }
    }
}

impl Staff {
    pub const KEYS: [&str; 6] = ["roster", "accept", "reject", "marks", "groups", "teams"];

    pub fn with_composed_names(mut self) -> Result<Self> {
        self.roster = self.roster.iter().map(|name| text::composed(name)).collect();
        for (name, own) in std::mem::take(&mut self.teams) {
            let is_new = self.teams.insert(text::composed(&name), own).is_none();
            ensure!(is_new, "{name} has two tables, with an accent stored in two ways; join them");
        }
        Ok(self)
    }

    pub fn weights(&self) -> Weights {
        let MarkScheme { per_pair, pairs_max, driver, .. } = self.marks;
        let group = |(name, own): (&String, &GroupSettings)| Group {
            name: name.as_str().into(),
            points: own.points,
            all_or_nothing: own.all_or_nothing,
        };
        let mut groups: Vec<Group> = self.groups.iter().map(group).collect();
        groups.sort_by_cached_key(|group| text::natural_key(&group.name));
        Weights { per_pair, pairs_max, driver, groups, late_penalty: 0.0 }
    }

    pub fn team(&self, name: &str) -> &TeamSettings {
        static USUAL: LazyLock<TeamSettings> = LazyLock::new(TeamSettings::default);
        self.teams.get(name).unwrap_or(&USUAL)
    }

    pub fn accepts(&self, id: &str) -> bool {
        self.accept.iter().any(|ruling| names_case(ruling, id))
    }

    pub fn rejects(&self, id: &str) -> bool {
        self.reject.iter().any(|ruling| names_case(ruling, id))
    }

    /// Refuses a ruling that is ambiguous, and gives a notice for each that names no case.
    pub fn check_rulings(&self, ids: &[&str]) -> Result<Vec<String>> {
        let mut notices = Vec::new();
        for ruling in self.accept.iter().chain(&self.reject) {
            let named: Vec<&str> =
                ids.iter().copied().filter(|id| names_case(ruling, id)).collect();
            match named[..] {
                [] => notices.push(format!(
                    "testfest.toml accepts or rejects {ruling}, but there is no such case"
                )),
                [id] => ensure!(
                    !(self.accepts(id) && self.rejects(id)),
                    "testfest.toml both accepts and rejects {ruling}"
                ),
                _ => bail!(
                    "{ruling} in testfest.toml could be any of {}; write the whole id",
                    text::some_of(&named, 2)
                ),
            }
        }
        Ok(notices)
    }

    pub fn check(&self) -> Result<()> {
        let MarkScheme { per_pair, pairs_max, driver, cases_per_author } = self.marks;
        for (key, weight) in [("per-pair", per_pair), ("pairs-max", pairs_max), ("driver", driver)]
        {
            require(
                is_points(weight),
                &["marks", key],
                "the weights under [marks] must be 0 or more",
            )?;
        }
        require(
            cases_per_author != Some(0),
            &["marks", "cases-per-author"],
            "cases-per-author must be 1 or more",
        )?;
        for (name, group) in &self.groups {
            require(
                is_points(group.points),
                &["groups", name, "points"],
                format!("the points of {name} must be 0 or more"),
            )?;
            require(
                name != Group::REST,
                &["groups", name],
                format!("{name} is the name for the cases in no group"),
            )?;
        }
        for (name, team) in &self.teams {
            let adjustment = ["teams", name, "adjustment"];
            let has_reason = !team.reason.trim().is_empty();
            require(
                is_points(team.adjustment.abs()),
                &adjustment,
                format!("the adjustment for {name} is not a usable number"),
            )?;
            require(
                team.adjustment == 0.0 || has_reason,
                &adjustment,
                format!("the adjustment for {name} needs a reason = \"…\""),
            )?;
            if let Some(points) = team.score {
                let score = ["teams", name, "score"];
                require(
                    is_points(points),
                    &score,
                    format!("the score for {name} must be 0 or more"),
                )?;
                require(
                    has_reason,
                    &score,
                    format!("the score for {name} needs a reason = \"…\""),
                )?;
                require(
                    team.adjustment == 0.0,
                    &score,
                    format!("{name} has both a score and an adjustment; keep one"),
                )?;
            }
        }
        Ok(())
    }
}

fn is_points(number: f64) -> bool {
    (0.0..1e9).contains(&number)
}

pub fn require(holds: bool, keys: &[&str], message: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(mistake(keys, message)) }
}

/// The heading of a team's table. One at the top of the file would apply to every assignment.
pub fn heading_for(team: &str, assignment: Option<&str>) -> String {
    let within = assignment.map(|name| format!("assignments.{}.", toml::Value::from(name)));
    format!("[{}teams.{}]", within.unwrap_or_default(), toml::Value::from(team))
}

/// An id depends on where the fest is started, so an entry may have more or fewer leading folders.
fn names_case(entry: &str, id: &str) -> bool {
    let (entry, id) = (&*text::composed(entry), &*text::composed(id));
    let ends_with = |long: &str, short| {
        long.strip_suffix(short).is_some_and(|start| start.is_empty() || start.ends_with('/'))
    };
    ends_with(id, entry.trim_start_matches("./")) || ends_with(entry, id)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::digest;

    fn staff(toml: &str) -> Staff {
        toml::from_str(toml).unwrap()
    }

    #[test]
    fn a_ruling_names_a_case_by_whole_folders_from_the_end() {
        for (ruling, is_named) in [
            ("class/ab/input1.json", true),
            ("./ab/input1.json", true),
            ("input1.json", true),
            ("term/class/ab/input1.json", true),
            ("b/input1.json", false),
            ("subclass/ab/input1.json", false),
            ("class/ab", false),
            ("", false),
        ] {
            let [accepting, rejecting] =
                ["accept", "reject"].map(|key| staff(&format!("{key} = ['{ruling}']")));
            let id = "class/ab/input1.json";
            let rulings = |staff: &Staff| (staff.accepts(id), staff.rejects(id));
            assert_eq!(rulings(&accepting), (is_named, false), "{ruling}");
            assert_eq!(rulings(&rejecting), (false, is_named), "{ruling}");
        }
    }

    #[test]
    fn a_ruling_must_name_one_case_and_go_one_way() {
        let check = |toml| staff(toml).check_rulings(&["a/1.in", "b/1.in"]);
        let error = |toml| check(toml).unwrap_err().to_string();
        assert_eq!(check("accept = ['a/1.in']\nreject = ['b/1.in']").unwrap(), [""; 0]);
        assert_eq!(
            check("reject = ['c/1.in']").unwrap(),
            ["testfest.toml accepts or rejects c/1.in, but there is no such case"]
        );
        assert_eq!(
            error("accept = ['1.in']"),
            "1.in in testfest.toml could be any of a/1.in, b/1.in; write the whole id"
        );
        assert_eq!(
            error("accept = ['a/1.in']\nreject = ['class/a/1.in']"),
            "testfest.toml both accepts and rejects a/1.in"
        );
    }

    #[test]
    fn a_weight_that_is_not_set_keeps_its_default() {
        let weights = |toml| {
            let Weights { per_pair, pairs_max, driver, .. } = staff(toml).weights();
            [per_pair, pairs_max, driver]
        };
        assert_eq!(weights(""), [2.0, 10.0, 50.0]);
        assert_eq!(weights("marks.pairs-max = 4"), [2.0, 4.0, 50.0]);
    }

    #[test]
    fn numbers_that_would_spoil_a_mark_are_refused() {
        staff("marks.driver = 0\nteams.a = { adjustment = -5, reason = 'late' }").check().unwrap();
        for (toml, complaint) in [
            ("marks.per-pair = -1", "must be 0 or more"),
            ("marks.pairs-max = inf", "must be 0 or more"),
            ("marks.driver = nan", "must be 0 or more"),
            ("marks.cases-per-author = 0", "must be 1 or more"),
            ("teams.a = { adjustment = nan, reason = 'late' }", "for a is not a usable number"),
            ("teams.a = { adjustment = -5, reason = ' ' }", "for a needs a reason"),
        ] {
            let error = staff(toml).check().unwrap_err().to_string();
            assert!(error.contains(complaint), "{toml}: {error}");
        }
    }

    #[test]
    fn without_its_marks_a_team_keeps_only_how_it_is_run() {
        let is_usual = |line| {
            let staff = staff(&format!("[teams.a]\n{line}"));
            digest(&staff.team("a").without_marks()) == digest(staff.team("unlisted"))
        };
        for line in [
            "adjustment = 1",
            "reason = 'late'",
            "commit = 'abc'",
            "tests-due = '2021-04-13T12:00:00Z'",
            "code-due = '2021-04-13T12:00:00Z'",
        ] {
            assert!(is_usual(line), "{line}");
        }
        for line in ["run = 'cat'", "build = false", "env.A = 'b'"] {
            assert!(!is_usual(line), "{line}");
        }
    }
}
