//! The command line: one file a command, and the only place that knows clap.

mod bless;
mod config;
mod console;
mod diff;
mod driver;
mod fest;
mod flags;
mod fuzz;
mod gradebook;
mod list;
mod live;
mod manual;
mod merge;
mod new;
mod out_folder;
mod pool;
mod publish;
mod run;
mod settings;
mod short_help;
mod suites;
mod team_flags;
mod term;
mod values;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};
use config::Config;
use console::Stream;
use exec::interrupt;

use crate::report::page::Page;

/// Run JSON drivers on inputN/outputN fixtures, and say exactly what differs
#[derive(Parser)]
#[command(
    name = "testfest",
    version = env!("TESTFEST_VERSION"),
    max_term_width = 100,
    after_help = "\
Exit codes:
  0  all is well
  1  a case failed, a fixture has an error, or files differ
  2  the job could not be done
  130, 143  interrupted or terminated

Examples:
  testfest run tests --driver ./run
  testfest verify Deliverables/3/3.1
  testfest fest class --out fest-report"
)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
    /// When to colour the output
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "General"
    )]
    color: ColorChoice,
    /// Take defaults from this file, not from the nearest testfest.toml
    #[arg(long, global = true, value_name = "FILE", help_heading = "General")]
    config: Option<PathBuf>,
    /// Read no testfest.toml
    #[arg(long, global = true, conflicts_with = "config", help_heading = "General")]
    no_config: bool,
}

#[derive(Subcommand)]
enum CliCommand {
    Run(Box<run::RunCommand>),
    Verify(Box<verify::VerifyCommand>),
    Fest(Box<fest::FestCommand>),
    Term(term::TermCommand),
    List(list::ListCommand),
    Diff(diff::DiffCommand),
    Driver(driver::DriverCommand),
    New(new::NewCommand),
    Bless(bless::BlessCommand),
    Pool(Box<pool::PoolCommand>),
    Merge(merge::MergeCommand),
    Gradebook(gradebook::GradebookCommand),
    Fuzz(fuzz::FuzzCommand),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Runs the `testfest` command with this process's arguments, and gives its exit code.
///
/// It takes over the process: it installs signal handlers, sizes rayon's global pool, and exits
/// directly on `--help` or bad usage. Call it once, from `main`.
pub fn main() -> ExitCode {
    let outcome = dispatch();
    match &outcome {
        Ok(_) => {}
        Err(_) if interrupt::happened() => console::complain("interrupted".into()),
        Err(error) => console::explain(error),
    }
    match (interrupt::signal(), outcome) {
        (Some(signal), _) => ExitCode::from(128 + signal),
        (None, Ok(true)) => ExitCode::SUCCESS,
        (None, Ok(false)) => ExitCode::from(1),
        (None, Err(_)) => ExitCode::from(2),
    }
}

impl Cli {
    fn config_file(&self) -> Option<PathBuf> {
        let takes_none = matches!(
            self.command,
            CliCommand::Driver(_) | CliCommand::Completions(_) | CliCommand::Man(_)
        );
        if takes_none || self.no_config {
            return None;
        }
        self.config.clone().or_else(crate::settings::nearest_file)
    }
}

/// The command line, with the defaults that a configuration file gives.
fn parse_arguments() -> Result<(Cli, Config)> {
    let matches = short_help::shorten(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches)?;
    // Chosen now too, for an error in the file.
    console::choose_colour(cli.color);
    let Some(path) = cli.config_file() else { return Ok((cli, Config::default())) };

    let arguments = Vec::from_iter(std::env::args_os());
    let (config, with_defaults) = Config::load(&path, Cli::command(), &arguments)?;
    let cli = Cli::from_arg_matches(&with_defaults)?;
    console::choose_colour(cli.color);
    Ok((cli, config))
}

fn dispatch() -> Result<bool> {
    let (cli, config) = parse_arguments()?;
    // A fest keeps them in its report.
    if !matches!(cli.command, CliCommand::Fest(_) | CliCommand::Pool(_)) {
        Stream::Err.show(&Page::of(|page| page.warnings(&config.warnings)))?;
    }
    let outcome = match cli.command {
        CliCommand::Run(args) => args.run(&config),
        CliCommand::Verify(args) => args.run(&config),
        CliCommand::Fest(args) => args.run(&config),
        CliCommand::Term(args) => args.run(&config),
        CliCommand::List(args) => args.run(&config),
        CliCommand::Diff(args) => args.run(),
        CliCommand::Driver(args) => args.run(),
        CliCommand::New(args) => args.run(&config),
        CliCommand::Bless(args) => args.run(&config),
        CliCommand::Pool(args) => args.run(&config),
        CliCommand::Merge(args) => args.run(&config),
        CliCommand::Gradebook(args) => args.run(),
        CliCommand::Fuzz(args) => args.run(&config),
        CliCommand::Completions(args) => args.run(Cli::command()),
        CliCommand::Man(args) => args.run(Cli::command()),
    };
    outcome.map_err(|error| config.place(error))
}

#[test]
fn flag_definitions_are_consistent() {
    Cli::command().debug_assert();
}
