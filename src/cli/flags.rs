//! The groups of flags that several commands share, and their values.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum, ValueHint};

use super::config::Config;
use crate::check::Judge;
use crate::driver::{Feed, Kind};
use crate::games::{self, GAMES, Game};
use crate::interrupt;
use crate::jobs::known_failures::KnownFailures;
use crate::json::{Number, Pattern, Rules};
use crate::outcome::{Report, Shard};
use crate::process;
use crate::suite::{self, Suite};
use crate::{files, text};

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0 && *seconds <= 1e8);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds above 0, such as 10 or 0.5".into())
}

pub fn bytes(text: &str) -> Result<u64, String> {
    let (digits, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.trim().to_lowercase().as_str() {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let size = digits
        .parse::<u64>()
        .ok()
        .zip(shift)
        .and_then(|(number, shift)| number.checked_mul(1 << shift));
    size.filter(|&size| size > 0)
        .ok_or("expected a size above 0, such as 65536, 512K, 16M or 1G".into())
}

fn memory(text: &str) -> Result<u64, String> {
    // A forgotten unit would otherwise fail every driver.
    Some(bytes(text)?)
        .filter(|&size| size >= 1 << 20)
        .ok_or(format!("that is too little for any program; did you mean {text}M?"))
}

pub fn shard(text: &str) -> Result<Shard, String> {
    let numbers =
        text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    let shard = numbers
        .map(|(index, count)| Shard { index, count })
        .filter(|shard| (1..=shard.count).contains(&shard.index));
    shard.ok_or("expected I/N with I from 1 to N, such as 1/4".into())
}

fn tolerance(text: &str) -> Result<Number, String> {
    let text = if text.starts_with('.') { format!("0{text}") } else { text.into() };
    Some(text.parse()?)
        .filter(|number| *number >= Number::Plain(0))
        .ok_or("a tolerance cannot be negative".into())
}

pub fn game() -> impl clap::builder::TypedValueParser<Value = &'static dyn Game> {
    let names = clap::builder::PossibleValuesParser::new(GAMES.map(|game| game.name()));
    clap::builder::TypedValueParser::map(names, |name| {
        games::named(&name).expect("clap checked the name")
    })
}

impl ValueEnum for Feed {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Verbatim, Self::Pretty, Self::Compact, Self::Padded, Self::Dribble]
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(clap::builder::PossibleValue::new(self.name()))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Cases")]
pub struct Cases {
    /// Folders to search, or files of single cases
    #[arg(value_name = "PATH", default_value = ".", help_heading = "Arguments")]
    paths: Vec<PathBuf>,
    /// Only cases whose id holds this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
}

impl Cases {
    pub fn find(&self) -> Result<Suite> {
        let mut suite = find(&self.paths)?;
        if let Some(filter) = &self.filter {
            let found = suite.cases.len();
            suite.retain(|case| case.id.contains(filter));
            suite.empty_teams.clear();
            ensure!(
                !suite.cases.is_empty(),
                "no cases found: --filter {filter} matches none of the {found}; `testfest list` shows their ids"
            );
        }
        Ok(suite)
    }
}

pub fn find(paths: &[PathBuf]) -> Result<Suite> {
    let suite = suite::discover(paths)?;
    let places = text::some_of(&paths.iter().map(text::of_name).collect::<Vec<_>>(), 3);
    let passed_over =
        suite.notices.first().map(|notice| format!(" ({notice})")).unwrap_or_default();
    ensure!(
        !suite.cases.is_empty(),
        "no cases found in {places}{passed_over}; a case is a pair of files such as input1.json and output1.json"
    );
    Ok(suite)
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct Reading {
    /// How many things to do at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Refuse a fixture that is larger
    #[arg(long, value_name = "BYTES", default_value = "16M", value_parser = bytes)]
    pub max_fixture: u64,
}

impl Reading {
    pub fn start_threads(&self) -> Result<()> {
        let jobs = self
            .jobs
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get);
        rayon::ThreadPoolBuilder::new()
            .num_threads(jobs.min(process::most_children()))
            .build_global()
            .context("cannot start threads")
    }
}

#[derive(Args)]
#[command(next_help_heading = "Comparing")]
pub struct Equality {
    /// Numbers at any depth may differ by this much
    #[arg(long, value_name = "X", value_parser = tolerance)]
    tolerance: Option<Number>,
    /// The order of the array at this JSON Pointer does not count ('' is the whole reply, * any step)
    #[arg(long, value_name = "POINTER")]
    unordered: Vec<Pattern>,
}

impl Equality {
    pub fn rules(&self) -> Rules {
        Rules { tolerance: self.tolerance.clone(), unordered: self.unordered.clone() }
    }
}

/// For every command that starts programs and compares their replies.
#[derive(Args)]
pub struct Judging {
    #[command(flatten)]
    equality: Equality,
    /// Decides instead of the diff. It gets the input, expected and actual files, and exits 0 or 1
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Comparing")]
    checker: Option<String>,
    #[command(flatten)]
    pub reading: Reading,
    /// Stop a program that takes longer on one case
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds, help_heading = "Limits")]
    timeout: Duration,
    /// Stop a program that prints more
    #[arg(long, value_name = "BYTES", default_value = "16M", value_parser = bytes, help_heading = "Limits")]
    max_output: u64,
}

/// What is asked of a driver under test.
#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Driver")]
pub struct Conduct {
    /// How the input is laid out and delivered
    #[arg(long, value_name = "HOW", default_value = "verbatim")]
    pub feed: Feed,
    /// Fail a case on which the driver writes to stderr
    #[arg(long)]
    strict_stderr: bool,
    /// Judge the replies of a driver that exits with a code other than 0
    #[arg(long)]
    ignore_exit_code: bool,
    /// Limit the memory of each of the driver's processes, such as 512M
    #[arg(long, value_name = "BYTES", value_parser = memory, help_heading = "Limits")]
    pub memory: Option<u64>,
}

impl Judging {
    /// Also starts the threads, and the watch for signals.
    pub fn start(&self, conduct: &Conduct, config: &Config) -> Result<Judge> {
        let checker = match config
            .program("checker", self.checker.as_deref(), None, None)?
            .map(|checker| checker.kind)
        {
            Some(Kind::BuiltIn(_)) => {
                bail!("a built-in driver is no checker; use it with --oracle")
            }
            Some(Kind::External(program)) => Some(program),
            None => None,
        };
        self.reading.start_threads()?;
        interrupt::watch()?;
        let (limits, Conduct { feed, strict_stderr, ignore_exit_code, .. }) =
            (process::Limits { timeout: self.timeout, max_output: self.max_output }, *conduct);
        Ok(Judge {
            rules: self.equality.rules(),
            checker,
            limits,
            feed,
            strict_stderr,
            ignore_exit_code,
        })
    }

    /// Stamps a report with all that can change its verdicts, so that `merge` can tell a stranger.
    pub fn stamp(&self, judge: &Judge, report: &mut Report, more: impl std::fmt::Debug) {
        let how = (
            &judge.rules,
            &self.checker,
            judge.limits,
            judge.feed,
            judge.strict_stderr,
            judge.ignore_exit_code,
            self.reading.max_fixture,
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

#[derive(Args)]
#[command(next_help_heading = "Gates")]
pub struct Known {
    /// Cases that are expected to fail: one id or glob a line. One that passes fails the run
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Rewrite that list to match this run
    #[arg(long)]
    pub update_known_failures: bool,
}

impl Known {
    pub fn read(&self, suite: &Suite, config: &Config) -> Result<Option<KnownFailures>> {
        if self.update_known_failures {
            let path = self
                .known_failures
                .as_ref()
                .context("--update-known-failures needs --known-failures FILE")?;
            files::check_writable(path)
                .with_context(|| format!("cannot write {}", text::of_name(path)))?;
        }
        self.known_failures
            .as_ref()
            .map(|path| {
                KnownFailures::read(
                    path,
                    config.home_of("known-failures"),
                    suite,
                    self.update_known_failures,
                )
            })
            .transpose()
    }

    pub fn apply(
        &self,
        list: Option<&KnownFailures>,
        suite: &Suite,
        config: &Config,
        report: &mut Report,
    ) -> Result<()> {
        let Some(list) = list else { return Ok(()) };
        if !self.update_known_failures || !report.complete {
            list.apply(report);
            return Ok(());
        }
        let (text, name) = (list.updated(report), text::of_name(&list.path));
        files::replace(&list.path, |file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {name}"))?;
        report.notices.push(format!("{name} was rewritten to match this run"));
        self.read(suite, config).map(|fresh| fresh.iter().for_each(|list| list.apply(report)))
    }
}
