//! What course staff decide in `testfest.toml`, beyond the flags.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Due;
use crate::outcome::Weights;

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Staff {
    pub roster: Vec<String>,
    /// Cases that count although they are disputed.
    pub accept: Vec<String>,
    pub reject: Vec<String>,
    pub marks: MarkScheme,
    pub teams: BTreeMap<String, TeamSettings>,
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
    pub tests_due: Option<Due>,
    pub code_due: Option<Due>,
    /// The code to grade, whatever its date.
    pub commit: Option<String>,
    pub adjustment: f64,
    pub reason: String,
}

impl TeamSettings {
    /// Without what changes only the team's marks or which files are graded, and not what those do.
    pub fn without_marks(&self) -> Self {
        Self {
            tests_due: None,
            code_due: None,
            commit: None,
            adjustment: 0.0,
            reason: String::new(),
            ..self.clone()
        }
    }
}

impl Staff {
    pub const KEYS: [&str; 5] = ["roster", "accept", "reject", "marks", "teams"];

    pub fn weights(&self) -> Weights {
        let MarkScheme { per_pair, pairs_max, driver, .. } = self.marks;
        Weights { per_pair, pairs_max, driver, late_penalty: 0.0 }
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
        ensure!(
            [per_pair, pairs_max, driver].iter().all(|weight| (0.0..1e9).contains(weight)),
            "the weights under [marks] must be 0 or more"
        );
        ensure!(cases_per_author != Some(0), "cases-per-author must be 1 or more");
        for (name, team) in &self.teams {
            ensure!(
                team.adjustment.abs() < 1e9,
                "the adjustment for {name} is not a usable number"
            );
            ensure!(
                team.adjustment == 0.0 || !team.reason.trim().is_empty(),
                "the adjustment for {name} needs a reason = \"…\""
            );
        }
        Ok(())
    }
}

/// An id depends on where the fest is started, so an entry may have more or fewer leading folders.
fn names_case(entry: &str, id: &str) -> bool {
    let ends_with = |long: &str, short| {
        long.strip_suffix(short).is_some_and(|start| start.is_empty() || start.ends_with('/'))
    };
    ends_with(id, entry.trim_start_matches("./")) || ends_with(entry, id)
}
