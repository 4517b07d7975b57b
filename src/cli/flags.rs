//! The groups of flags that several commands share. [`super::settings`] resolves them.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueHint};
use compare::json::{Number, Pattern};

use super::values;
use crate::settings::{Compare, Due, Feed, TableFormat, Unpaired, Zone, limits};

#[derive(Args)]
#[command(next_help_heading = "Cases")]
pub struct CaseFlags {
    /// Folders to search, or files of single cases [default: .]
    #[arg(value_name = "PATH", help_heading = "Arguments")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    assignment: AssignmentFlag,
    /// Only cases whose id holds this text. Repeat it for those that hold any of several
    #[arg(long, value_name = "TEXT")]
    pub filter: Vec<String>,
    #[command(flatten)]
    pub suites: SuiteChoiceFlags,
}

/// Only the configuration reads it.
#[derive(Args)]
pub struct AssignmentFlag {
    /// Obey this table of [assignments] in testfest.toml [default: the one that the path lies in]
    #[arg(long, value_name = "NAME", help_heading = "Cases")]
    assignment: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Class")]
pub struct ClassFlags {
    /// A folder of team checkouts, or one checkout
    #[arg(help_heading = "Arguments")]
    pub root: PathBuf,
    /// Which assignment, such as 3.1 for Deliverables/3/3.1
    #[arg(long, value_name = "NAME")]
    pub assignment: Option<String>,
    /// Take each team's tests from its last commit by this time, such as 2021-04-13T23:59:00-05:00 [default: --code-due]
    #[arg(long, value_name = "TIME")]
    pub tests_due: Option<Due>,
    /// Take each team's driver from its last commit by this time
    #[arg(long, value_name = "TIME")]
    pub code_due: Option<Due>,
    /// Deadlines may then be local times, and a late day is a day on that clock, such as America/Chicago
    #[arg(long, value_name = "ZONE")]
    pub time_zone: Option<Zone>,
    /// Add a staff suite or a flat pool, whose authors get no marks
    #[arg(long, value_name = "PATH")]
    pub cases: Vec<PathBuf>,
    /// As --cases, but a team learns only how many of these it passed
    #[arg(long, value_name = "PATH")]
    pub hidden: Vec<PathBuf>,
    /// Only cases whose id holds this text. Repeat it for those that hold any of several
    #[arg(long, value_name = "TEXT")]
    pub filter: Vec<String>,
    #[command(flatten)]
    pub suites: SuiteChoiceFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Suites")]
pub struct SuiteChoiceFlags {
    /// Take this [suite.NAME] of testfest.toml [default: all of them, if no PATH is given]
    #[arg(long, value_name = "NAME")]
    pub suite: Vec<String>,
    #[command(flatten)]
    pub layout: LayoutFlags,
}

/// The keys of a `[suite.NAME]`.
#[derive(Args)]
pub struct SuiteKeys {
    #[command(flatten)]
    pub layout: LayoutFlags,
    #[command(flatten)]
    pub comparing: ComparingFlags,
    #[arg(long)]
    pub strict_stderr: bool,
    #[arg(long)]
    pub ignore_exit_code: bool,
    #[arg(long)]
    pub driver: Option<String>,
    #[arg(long)]
    pub cwd: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Suites")]
pub struct LayoutFlags {
    /// Each file that this glob matches is a case, and reaches the driver untouched
    #[arg(long, value_name = "GLOB")]
    pub files: Option<String>,
    /// The expected output, named from the input's folder, such as '{stem}.ans'
    #[arg(long, value_name = "NAME")]
    pub expect: Option<String>,
    /// A jq filter that turns each file into cases, such as '.[] | {name, input, expect}'
    #[arg(long, value_name = "FILTER")]
    pub each: Option<String>,
    /// How a file is read before --each [default: by its extension, or json]
    #[arg(long, value_name = "FORMAT")]
    pub table: Option<TableFormat>,
    /// The driver must reject the cases whose ids this glob matches
    #[arg(long, value_name = "GLOB")]
    pub must_reject: Vec<String>,
    /// The driver must reject a case that has this file, named as for --expect
    #[arg(long, value_name = "NAME")]
    pub must_reject_if: Option<String>,
    /// Leave out the cases whose ids this glob matches
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Keep only the ids that this file lists, written from its own folder
    #[arg(long, value_name = "FILE")]
    pub only: Option<PathBuf>,
    /// What becomes of an input with no expected output
    #[arg(long, value_name = "WHAT", default_value = "error")]
    pub unpaired: Unpaired,
    /// Start each execution in a new empty folder; {root} in a command is the usual one
    #[arg(long)]
    pub fresh_folder: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct ReadingFlags {
    /// How many things to do at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Refuse a fixture that is larger
    #[arg(long, value_name = "BYTES", default_value = "16M", value_parser = limits::bytes)]
    pub max_fixture: u64,
}

#[derive(Args)]
#[command(next_help_heading = "Comparing")]
pub struct EqualityFlags {
    /// As JSON; as text, but for line ends; as tokens between white space; byte for byte; or as JSON that may have more keys [default: json]
    #[arg(long, value_name = "HOW")]
    pub compare: Option<Compare>,
    /// Letter case does not count in text or tokens
    #[arg(long)]
    pub ignore_case: bool,
    /// Numbers at any depth may differ by this much
    #[arg(long, value_name = "X", value_parser = values::tolerance)]
    pub tolerance: Option<Number>,
    /// Numbers may differ by this share of the expected one. With --tolerance, either is enough
    #[arg(long, value_name = "X", value_parser = values::share)]
    pub relative_tolerance: Option<Number>,
    /// The order of the array at this JSON Pointer does not count ('' is the whole reply, * any step)
    #[arg(long, value_name = "POINTER")]
    pub unordered: Vec<Pattern>,
    /// A jq filter that is applied to each expected and actual value, or text, before they are compared
    #[arg(long, value_name = "FILTER")]
    pub normalize: Option<String>,
}

#[derive(Args)]
pub struct ComparingFlags {
    #[command(flatten)]
    pub equality: EqualityFlags,
    /// Decides instead of the diff. It gets the input, expected and actual files, and exits 0 or 1
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Comparing")]
    pub checker: Option<String>,
    /// The exit code by which a driver rejects an input [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..), help_heading = "Comparing")]
    pub reject_code: Option<u8>,
}

/// For every command that starts programs and compares their replies.
#[derive(Args)]
pub struct EngineFlags {
    #[command(flatten)]
    pub comparing: ComparingFlags,
    /// Says whether a case is valid. It gets the input on stdin and any output file, and exits 0 or 1
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Comparing")]
    pub validator: Option<String>,
    #[command(flatten)]
    pub reading: ReadingFlags,
    /// Stop a program that takes longer on one case
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = limits::seconds, help_heading = "Limits")]
    pub timeout: Duration,
    /// Stop a program that prints more
    #[arg(long, value_name = "BYTES", default_value = "16M", value_parser = limits::bytes, help_heading = "Limits")]
    pub max_output: u64,
    /// Start each driver, oracle and validator once, and fork it for each case
    #[arg(long, help_heading = "Limits")]
    pub warm: bool,
}

/// For every command that needs to know which fixtures are valid.
#[derive(Args)]
pub struct VerifyingFlags {
    /// A driver that is trusted, or builtin:GAME [default: the built-in game that fits]
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Comparing")]
    pub oracle: Option<String>,
    #[command(flatten)]
    pub engine: EngineFlags,
}

/// What is asked of a driver under test.
#[derive(Args)]
#[command(next_help_heading = "Driver")]
pub struct DriverFlags {
    /// How the input is laid out and delivered
    #[arg(long, value_name = "HOW", default_value = "verbatim")]
    pub feed: Feed,
    /// Fail a case on which the driver writes to stderr
    #[arg(long)]
    pub strict_stderr: bool,
    /// Judge the replies of a driver that exits with a code other than 0
    #[arg(long)]
    pub ignore_exit_code: bool,
    /// Stop a driver whose processes use more together, such as 512M or unlimited [default: 2G under fest]
    #[arg(long, value_name = "BYTES", value_parser = limits::room, help_heading = "Limits")]
    pub memory: Option<u64>,
    /// Stop a driver that has more processes and threads at once [default: 512 under fest]
    #[arg(long, value_name = "N", value_parser = limits::processes, help_heading = "Limits")]
    pub processes: Option<u64>,
}

#[derive(Args)]
#[command(next_help_heading = "Gates")]
pub struct KnownFailureFlags {
    /// Cases that are expected to fail: one id or glob a line. One that passes fails the run
    #[arg(long, value_name = "FILE")]
    pub known_failures: Option<PathBuf>,
    /// Rewrite that list to match this run
    #[arg(long)]
    pub update_known_failures: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Referee")]
pub struct RefereeFlags {
    /// Talks with the driver, and exits 42 to accept or 43 to reject. It gets the input file, the expected output and a folder for messages
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString)]
    pub referee: Option<String>,
    /// Once the referee accepts, stop a driver that still runs, and let it pass
    #[arg(long)]
    pub stop_driver: bool,
    /// Give the driver and its referee a network of their own, with only 127.0.0.1
    #[arg(long)]
    pub loopback: bool,
    /// The referee's own time for one case [default: --timeout and 10 more]
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds)]
    pub referee_timeout: Option<Duration>,
}

/// For the commands that start no referee.
#[derive(Args)]
pub struct RefereedCaseFlags {
    /// The cases are this referee's, and so need no outputs
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Comparing")]
    pub referee: Option<String>,
}
