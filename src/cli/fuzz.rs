use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueHint;
use exec::interrupt;
use games::Game;

use super::config::Config;
use super::console::{Bar, Stream};
use super::flags::{DriverFlags, EngineFlags};
use super::values;
use crate::author;
use crate::driver::{self, Driver};
use crate::engine::Rerun;
use crate::files;
use crate::fuzz::{Disagreement, Found, Fuzz, InputSource, SearchOutcome};
use crate::report::failure;
use crate::report::page::{Page, Tone};
use crate::settings::{BUILT_IN, CommandLine, Settings, limits};
use crate::suite::{self, Case};

/// Look for an input on which a driver and the oracle disagree, and shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest fuzz --driver ./run --game backgammon
  testfest fuzz --driver ./run --game backgammon --save Deliverables/3/3.1
  testfest fuzz --driver ./run --game santorini --time 60 --seed 7
  testfest fuzz --driver ./run --oracle 'python3 reference.py' --from tests")]
pub struct FuzzCommand {
    /// Make up requests of this built-in game
    #[arg(long, value_name = "GAME", value_parser = values::game(), help_heading = "Cases")]
    game: Option<&'static dyn Game>,
    /// Mutate the inputs found here instead; works for any protocol
    #[arg(long, value_name = "PATH", help_heading = "Cases")]
    from: Vec<PathBuf>,
    /// Repeat an earlier run exactly [default: random]
    #[arg(long, value_name = "N", help_heading = "Cases")]
    seed: Option<u64>,
    /// Store what is found as this folder's next pair
    #[arg(long, value_name = "DIR", help_heading = "Cases")]
    save: Option<PathBuf>,
    /// The program to test (required)
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Driver")]
    driver: Option<String>,
    /// Start the driver in this folder
    #[arg(long, value_name = "DIR", help_heading = "Driver")]
    cwd: Option<PathBuf>,
    #[command(flatten)]
    driving: DriverFlags,
    /// A driver that is trusted [default: the game's built-in one]
    #[arg(long, value_name = "CMD", value_hint = ValueHint::CommandString, help_heading = "Comparing")]
    oracle: Option<String>,
    #[command(flatten)]
    engine: EngineFlags,
    /// Stop after this many cases [default: 1000, or no limit with --time]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    cases: Option<NonZeroUsize>,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds, help_heading = "Limits")]
    time: Option<Duration>,
}

impl FuzzCommand {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let started = Instant::now();
        let settings = self.settings(config)?;
        let driver =
            driver::under_test(&settings)?.context("name the program to test with --driver CMD")?;
        let oracle = settings.suite.oracle.as_ref().context(NO_ORACLE)?;
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let outcome = self.search(&settings, &*driver, seed)?;
        ensure!(
            outcome.tried > 0,
            "no case was tried: {} accepted none of the inputs in time",
            oracle.text
        );

        let how = format!(
            "in {:.2} s with {} against {}; --seed {seed} repeats this run",
            started.elapsed().as_secs_f64(),
            driver.name(),
            oracle.text
        );
        let mut page = Page::default();
        let Some(found) = outcome.found else {
            let stopped = if interrupt::happened() { "INCOMPLETE, stopped early: " } else { "" };
            let cases = text::count(outcome.tried, "case");
            page.line(Tone::Good, format!("{stopped}no disagreement on {cases} {how}"));
            Stream::Out.show(&page)?;
            return Ok(true);
        };
        show(&mut page, &found);
        let saved = self.save(&mut page, found.smallest, &*driver, &settings);
        page.gap();
        page.line(Tone::Bad, format!("case {} disagreed, {how}", found.number));
        Stream::Out.show(&page)?;
        saved?;
        Ok(false)
    }

    fn settings(&self, config: &Config) -> Result<Settings> {
        let mut settings = self.engine.settings(config, self.oracle.as_deref());
        self.driving.apply_to(&mut settings);
        settings.execution.driver =
            super::settings::driver(config, self.driver.as_deref(), self.cwd.as_deref())?;
        if let (None, Some(game)) = (&self.oracle, self.game) {
            settings.suite.oracle = Some(CommandLine::here(format!("{BUILT_IN}{}", game.name())));
        }
        Ok(settings)
    }

    fn search(&self, settings: &Settings, driver: &dyn Driver, seed: u64) -> Result<SearchOutcome> {
        let bar = Bar::new();
        let engine = self.engine.start(settings, &bar)?;
        let oracle = engine.oracle().context(NO_ORACLE)?;
        if let Some(folder) = &self.save {
            files::prepare_folder(folder)
                .with_context(|| format!("cannot write to {}", text::of_name(folder)))?;
        }
        let source = if self.from.is_empty() {
            let oracles_game = settings.suite.oracle.as_ref().and_then(CommandLine::game);
            InputSource::Game(self.game.or(oracles_game).context(
                "name some inputs to start from with --from PATH, or a built-in game with --game",
            )?)
        } else {
            InputSource::seeds(&engine, oracle, &suite::find(&self.from, &[], settings)?.cases)?
        };
        let cases = match (self.cases, self.time) {
            (Some(cases), _) => cases.get(),
            (None, Some(_)) => usize::MAX,
            (None, None) => 1000,
        };
        let deadline = self.time.map(|time| Instant::now() + time);
        let outcome =
            Fuzz { engine: &engine, driver, oracle, source, seed, cases, deadline }.search();
        Stream::Err.show(&Page::of(|page| page.warnings(&engine.warnings())))?;
        outcome
    }

    fn save(
        &self,
        page: &mut Page,
        Disagreement { mut loaded, result }: Disagreement,
        driver: &dyn Driver,
        settings: &Settings,
    ) -> Result<()> {
        let Some(folder) = &self.save else {
            page.field("help", "--save DIR stores this as the next inputN and outputN");
            return Ok(());
        };
        let [input, output] = author::store_pair(folder, &loaded.input, &loaded.expected)?;
        page.field("saved", format!("{} and {}", text::of_name(&input), text::of_name(&output)));
        loaded.case = Case { input: Some(input), output: Some(output), ..loaded.case };
        loaded.expects_oracles_replies = false;
        page.field(
            "rerun",
            Rerun::new(settings).line(driver, &settings.execution, &loaded, &result),
        );
        Ok(())
    }
}

const NO_ORACLE: &str = "name a built-in game with --game, or give --oracle CMD and --from PATH";

fn show(page: &mut Page, found: &Found) {
    let Disagreement { loaded, result } = &found.smallest;
    let size = if found.is_minimal {
        "the smallest failing input found"
    } else {
        "a failing input, which may not be the smallest"
    };
    page.put(Tone::Bad, "FAIL")
        .plain("  ")
        .put(Tone::Strong, size)
        .plain("  ")
        .line(Tone::Bad, result.verdict.to_string());
    page.line(Tone::Dim, "  input:");
    for line in loaded.input.text().lines() {
        page.line(Tone::Plain, format!("    {line}"));
    }
    failure::body(page, result);
    if result.differences.is_empty() && result.detail().text_diff.is_none() {
        page.quote("expected", &loaded.expected.text(), 12);
    }
    if !found.repeats {
        let note = "the driver passed this input when it was run again, so it is not deterministic";
        page.field("note", note);
    }
}
