//! Every setting that can change a result. Jobs get these, and never a flag.

pub mod staff;

use std::path::PathBuf;
use std::time::Duration;

use staff::Staff;

use crate::games::{self, Game};
use crate::json::Rules;
use crate::process::{Environment, Limits};

#[derive(Clone)]
pub struct Settings {
    pub execution: ExecutionSettings,
    pub comparison: ComparisonSettings,
    pub suite: SuiteSettings,
    pub class: ClassSettings,
}

/// All that can change what a driver does with an input.
#[derive(Clone)]
pub struct ExecutionSettings {
    /// Under `fest`, every team's command. With none, a built-in game or each team's own program.
    pub driver: Option<CommandLine>,
    pub timeout: Duration,
    pub max_output: u64,
    pub memory: Option<u64>,
    pub feed: Feed,
    pub build_timeout: Duration,
    pub sandbox: Option<SandboxSettings>,
    /// The variables that reach a driver.
    pub environment: Environment,
}

#[derive(Clone)]
pub struct SandboxSettings {
    pub allow_read: Vec<PathBuf>,
    pub allow_write: Vec<PathBuf>,
}

/// All that can change the verdict on what a driver did.
#[derive(Clone, Default)]
pub struct ComparisonSettings {
    pub rules: Rules,
    pub checker: Option<CommandLine>,
    pub strict_stderr: bool,
    pub ignore_exit_code: bool,
}

/// All that can change which cases are valid, and whether they are enough.
#[derive(Clone)]
pub struct SuiteSettings {
    /// With none, the built-in game that fits.
    pub oracle: Option<CommandLine>,
    pub max_fixture: u64,
    pub min_cases: Option<usize>,
}

/// All else that can change a mark.
#[derive(Clone, Default)]
pub struct ClassSettings {
    pub assignment: Option<String>,
    /// Only these teams are graded, if there are any.
    pub only_teams: Vec<String>,
    pub staff: Staff,
}

impl ExecutionSettings {
    pub fn limits(&self) -> Limits {
        Limits { timeout: self.timeout, max_output: self.max_output }
    }

    /// The staff's own programs, an oracle or a checker, have the limits on time and output alone.
    pub fn for_trusted_programs(&self) -> Self {
        let environment = Environment::inherited();
        Self { memory: None, feed: Feed::Verbatim, sandbox: None, environment, ..self.clone() }
    }
}

impl SuiteSettings {
    /// Unlike a built-in game, such an oracle may itself be what is wrong.
    pub fn has_external_oracle(&self) -> bool {
        self.oracle.as_ref().is_some_and(|oracle| !oracle.is_built_in())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            execution: ExecutionSettings {
                driver: None,
                timeout: Duration::from_secs(10),
                max_output: 16 << 20,
                memory: None,
                feed: Feed::Verbatim,
                build_timeout: Duration::from_secs(300),
                sandbox: None,
                environment: Environment::inherited(),
            },
            comparison: ComparisonSettings::default(),
            suite: SuiteSettings { oracle: None, max_fixture: 16 << 20, min_cases: None },
            class: ClassSettings::default(),
        }
    }
}

/// A program as the user named it.
#[derive(Clone)]
pub struct CommandLine {
    pub text: String,
    /// Where it starts.
    pub folder: PathBuf,
}

/// What a built-in driver's name starts with.
pub const BUILT_IN: &str = "builtin:";

impl CommandLine {
    /// One that starts in the current directory.
    pub fn here(text: String) -> Self {
        Self { text, folder: ".".into() }
    }

    /// The built-in game that it names, if it does.
    pub fn game(&self) -> Option<&'static dyn Game> {
        games::named(self.text.strip_prefix(BUILT_IN)?)
    }

    pub fn is_built_in(&self) -> bool {
        self.text.starts_with(BUILT_IN)
    }
}

/// How an input is presented to a driver.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

impl Settings {
    /// Stamps a report with all that can change its verdicts, so that `merge` can tell a stranger.
    pub fn stamp(&self, report: &mut crate::outcome::Report, more: impl std::fmt::Debug) {
        let Self { execution, comparison, suite, .. } = self;
        let checker = comparison.checker.as_ref().map(|checker| &checker.text);
        let how = (
            &comparison.rules,
            checker,
            execution.limits(),
            execution.feed,
            comparison.strict_stderr,
            comparison.ignore_exit_code,
            suite.max_fixture,
        );
        let all = format!(
            "{:?}",
            (
                how,
                &report.identity.settings,
                &report.driver,
                &report.oracle,
                report.gates.min_cases,
                more
            )
        );
        report.identity.settings = blake3::hash(all.as_bytes()).to_hex()[..32].into();
    }
}
