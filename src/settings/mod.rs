//! Every setting that can change a result. Jobs get these, and never a flag.
//!
//! The cache's key and a shard's identity are hashes of these structs as they serialise, so a new
//! field is part of both without further ado.

mod due;
mod identity;
mod layout;
pub mod limits;
mod mistake;
pub mod programs;
pub mod staff;

use std::path::PathBuf;
use std::time::Duration;

use compare::json::Rules;
pub use due::{Deadlines, Due, Zone, time_of};
use exec::{Environment, Limits, Quota};
use games::Game;
pub use identity::digest;
pub use layout::{Glob, LayoutSettings, NamedSuite, SuiteView, TableFormat, Unpaired};
pub use mistake::{Mistake, mistake};
use serde::Serialize;
use staff::Staff;

use crate::paths;

pub const USUAL_TIMEOUT: Duration = Duration::from_secs(10);
pub const USUAL_MAX_OUTPUT: u64 = 16 << 20;
/// What a team's driver may use, unless staff say otherwise. Under `run` there is no such limit.
pub const FEST_QUOTA: Quota = Quota { memory: 2 << 30, processes: 512, max_disk: 1 << 30 };

pub const FILE_NAME: &str = "testfest.toml";

/// The configuration in the current directory or above it, and never one among the files being checked.
pub fn nearest_file() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let found =
        here.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file())?;
    Some(paths::relative(&found, &here))
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Settings {
    pub execution: ExecutionSettings,
    pub comparison: ComparisonSettings,
    pub suite: SuiteSettings,
    pub class: ClassSettings,
}

/// All that can change what a driver does with an input.
#[derive(Clone, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct ExecutionSettings {
    /// Under `fest`, every team's command. With none, a built-in game or each team's own program.
    pub driver: Option<CommandLine>,
    pub timeout: Duration,
    pub max_output: u64,
    #[serde(flatten)]
    pub quota: Quota,
    pub feed: Feed,
    /// It changes no verdict, so warm and cold shards can be merged.
    #[serde(skip)]
    pub warm: bool,
    /// Copied over each hand-in. Its files count as the hand-in's, wherever they lie.
    #[serde(skip)]
    pub overlay: Option<PathBuf>,
    /// No team's `make` is run.
    pub no_build: bool,
    pub build_timeout: Duration,
    pub sandbox: Option<SandboxSettings>,
    pub referee: Option<RefereeSettings>,
    /// The variables that reach a driver.
    #[serde(serialize_with = "identity::variables")]
    pub environment: Environment,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct SandboxSettings {
    #[serde(serialize_with = "identity::paths")]
    pub allow_read: Vec<PathBuf>,
    #[serde(serialize_with = "identity::paths")]
    pub allow_write: Vec<PathBuf>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct RefereeSettings {
    pub command: CommandLine,
    /// The referee's own time in one dialogue.
    pub timeout: Duration,
    pub stop_driver: bool,
    pub loopback: bool,
}

/// All that can change the verdict on what a driver did.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct ComparisonSettings {
    /// With none, what the layout of the cases implies.
    pub compare: Option<Compare>,
    #[serde(flatten)]
    pub rules: Rules,
    /// For text and tokens. It is left out while false, so that stored hashes still fit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignore_case: bool,
    /// A jq filter for each expected and actual value, or for a whole text.
    pub normalize: Option<String>,
    pub checker: Option<CommandLine>,
    pub strict_stderr: bool,
    pub ignore_exit_code: bool,
    /// The exit code by which a driver rejects an input, if it is not 1.
    pub reject_code: Option<u8>,
}

/// All that can change which cases are valid, and whether they are enough.
#[derive(Clone, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct SuiteSettings {
    /// With none, the built-in game that fits.
    pub oracle: Option<CommandLine>,
    pub validator: Option<CommandLine>,
    /// The cases are a referee's, so they need no outputs, and no built-in game is theirs.
    pub is_refereed: bool,
    pub max_fixture: u64,
    pub min_cases: Option<usize>,
    #[serde(flatten)]
    pub layout: LayoutSettings,
    #[serde(rename = "suites")]
    pub named: Vec<NamedSuite>,
    /// Under `run`. With none, the built-in game that fits.
    pub drivers: Vec<CommandLine>,
    /// `named` holds those that `--suite` picked, and not all there are.
    pub are_picked: bool,
    /// The others. They only bear on the cases' ids, which the suite's own digest covers.
    #[serde(skip)]
    pub unpicked: Vec<NamedSuite>,
}

/// All else that can change a mark.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct ClassSettings {
    pub assignment: Option<String>,
    /// Only these teams are graded, if there are any.
    pub only_teams: Vec<String>,
    #[serde(flatten)]
    pub deadlines: Deadlines,
    #[serde(flatten)]
    pub staff: Staff,
    /// Where the globs of its groups start.
    #[serde(skip)]
    pub config_folder: PathBuf,
}

impl ComparisonSettings {
    /// A warning for each setting that this way of comparing has no use for.
    pub fn unused_by(&self, compare: Compare) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.ignore_case && !matches!(compare, Compare::Text | Compare::Tokens) {
            warnings
                .push("ignore-case is for --compare text or tokens, and does nothing here".into());
        }
        if self.rules.has_tolerance() && matches!(compare, Compare::Text | Compare::Exact) {
            warnings.push(
                "a tolerance does nothing to lines or bytes; --compare tokens reads the numbers"
                    .into(),
            );
        }
        warnings
    }
}

impl ExecutionSettings {
    pub fn has_loopback(&self) -> bool {
        self.referee.as_ref().is_some_and(|referee| referee.loopback)
    }

    pub fn limits(&self) -> Limits {
        Limits { timeout: self.timeout, max_output: self.max_output }
    }

    /// Says so if this system cannot enforce the quota.
    pub fn quota_notice(&self) -> Option<String> {
        let is_void = self.quota != Quota::NONE && !exec::enforces_quotas();
        is_void.then(|| {
            "only time and output were limited, since the other limits take Linux 5.3".into()
        })
    }

    /// The staff's own programs, an oracle or a checker, have the limits on time and output alone.
    pub fn for_trusted_programs(&self) -> Self {
        let environment = Environment::inherited();
        Self {
            quota: Quota::NONE,
            feed: Feed::Verbatim,
            sandbox: None,
            referee: None,
            environment,
            ..self.clone()
        }
    }
}

impl RefereeSettings {
    /// For drivers that have this long.
    pub fn usual_timeout(driver_timeout: Duration) -> Duration {
        driver_timeout + Duration::from_secs(10)
    }
}

impl SuiteSettings {
    /// Unlike a built-in game, such an oracle may itself be what is wrong.
    pub fn has_external_oracle(&self) -> bool {
        self.oracle.as_ref().is_some_and(|oracle| !oracle.is_built_in())
    }
}

impl ClassSettings {
    /// With the team's extensions.
    pub fn deadlines_of(&self, team: &str) -> Deadlines {
        let own = self.staff.team(team);
        let Deadlines { tests_due, code_due, .. } = self.deadlines;
        Deadlines {
            tests_due: own.tests_due.or(tests_due),
            code_due: own.code_due.or(code_due),
            ..self.deadlines
        }
    }

    /// Gives every deadline its clock.
    pub fn set_zone(&mut self, zone: Option<Zone>) -> anyhow::Result<()> {
        let set = |table: &[&str], dues: [&mut Option<Due>; 2]| {
            for (key, due) in ["tests-due", "code-due"].into_iter().zip(dues) {
                let name = if table.is_empty() {
                    format!("--{key}")
                } else {
                    format!("{}.{key}", table.join("."))
                };
                let wrong = |why| mistake(&[table, &[key]].concat(), format!("{name}: {why}"));
                *due = due.map(|due| due.on_clock_of(zone)).transpose().map_err(wrong)?;
            }
            anyhow::Ok(())
        };
        set(&[], [&mut self.deadlines.tests_due, &mut self.deadlines.code_due])?;
        for (name, team) in &mut self.staff.teams {
            set(&["teams", name], [&mut team.tests_due, &mut team.code_due])?;
        }
        Ok(())
    }

    pub fn check_deadlines(&self) -> anyhow::Result<()> {
        self.deadlines.check("")?;
        for team in self.staff.teams.keys() {
            self.deadlines_of(team).check(&format!(" for {team}"))?;
        }
        Ok(())
    }

    /// Whether a team has a deadline or a late day still to come.
    pub fn can_still_change(&self) -> bool {
        let mut all =
            self.staff.teams.keys().map(|team| self.deadlines_of(team)).chain([self.deadlines]);
        all.any(|own| own.last().is_some_and(|due| due.after_days(own.late_days).is_to_come()))
    }

    pub fn grades(&self, team: &str) -> bool {
        self.only_teams.is_empty() || self.only_teams.iter().any(|name| name == team)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            execution: ExecutionSettings {
                driver: None,
                timeout: USUAL_TIMEOUT,
                max_output: USUAL_MAX_OUTPUT,
                quota: Quota::NONE,
                feed: Feed::Verbatim,
                warm: false,
                overlay: None,
                no_build: false,
                build_timeout: Duration::from_secs(300),
                sandbox: None,
                referee: None,
                environment: Environment::inherited(),
            },
            comparison: ComparisonSettings::default(),
            suite: SuiteSettings {
                oracle: None,
                validator: None,
                is_refereed: false,
                max_fixture: 16 << 20,
                min_cases: None,
                layout: LayoutSettings::default(),
                named: Vec::new(),
                drivers: Vec::new(),
                are_picked: false,
                unpicked: Vec::new(),
            },
            class: ClassSettings::default(),
        }
    }
}

/// A program as the user named it.
#[derive(Clone, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct CommandLine {
    pub text: String,
    /// Where it starts.
    #[serde(serialize_with = "identity::path")]
    pub folder: PathBuf,
    /// Its key under `[drivers]`.
    pub name: Option<String>,
}

/// What a built-in driver's name starts with.
pub const BUILT_IN: &str = "builtin:";

/// What the command of a serving driver starts with.
pub const SERVE: &str = "serve:";

/// What the command of a checker, validator or referee of the ICPC problem package format starts with.
pub const ICPC: &str = "icpc:";

impl CommandLine {
    pub fn is_icpc(&self) -> bool {
        self.text.starts_with(ICPC)
    }

    /// Without a prefix that names its protocol.
    pub fn program_text(&self) -> &str {
        [SERVE, ICPC]
            .iter()
            .find_map(|prefix| self.text.strip_prefix(prefix))
            .map_or(&self.text, str::trim_start)
    }

    /// One that starts in the current directory.
    pub fn here(text: String) -> Self {
        Self { text, folder: ".".into(), name: None }
    }

    /// What results call it.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.text)
    }

    /// The built-in game that it names, if it does.
    pub fn game(&self) -> Option<&'static dyn Game> {
        games::named(self.text.strip_prefix(BUILT_IN)?)
    }

    pub fn is_built_in(&self) -> bool {
        self.text.starts_with(BUILT_IN)
    }
}

/// How replies are held against the expected ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    #[default]
    Json,
    Text,
    Tokens,
    Exact,
    Subset,
}

impl Compare {
    pub const ALL: [Self; 5] = [Self::Json, Self::Text, Self::Tokens, Self::Exact, Self::Subset];

    pub fn is_json(self) -> bool {
        matches!(self, Self::Json | Self::Subset)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Text => "text",
            Self::Tokens => "tokens",
            Self::Exact => "exact",
            Self::Subset => "subset",
        }
    }
}

/// How an input is presented to a driver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Feed {
    #[default]
    Verbatim,
    Pretty,
    Compact,
    Padded,
    Dribble,
}

impl Feed {
    pub fn name(self) -> &'static str {
        match self {
            Self::Verbatim => "verbatim",
            Self::Pretty => "pretty",
            Self::Compact => "compact",
            Self::Padded => "padded",
            Self::Dribble => "dribble",
        }
    }
}
