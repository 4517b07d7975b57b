use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueHint;

use super::config::Config;
use super::console::{Bar, Stream};
use super::flags::{DriverFlags, EngineFlags};
use super::values;
use crate::check::Judge;
use crate::driver::Driver;
use crate::games::Game;
use crate::interrupt;
use crate::jobs::author;
use crate::jobs::fuzz::{Found, Fuzz, Source};
use crate::report::failure;
use crate::report::page::{Page, Tone};
use crate::suite::fixture::Document;
use crate::{files, json, text};

/// Look for an input on which a driver and the oracle disagree, and shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest fuzz --driver ./run --game backgammon --save Deliverables/3/3.1
  testfest fuzz --driver ./run --game santorini --time 60 --seed 7
  testfest fuzz --driver ./run --oracle 'python3 reference.py' --from tests")]
pub struct Args {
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
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, help_heading = "Limits")]
    time: Option<Duration>,
}

impl Args {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let started = Instant::now();
        let mut settings = self.engine.settings(config, self.oracle.as_deref());
        self.driving.apply_to(&mut settings);
        settings.execution.driver =
            super::settings::driver(config, self.driver.as_deref(), self.cwd.as_deref())?;
        let driver = crate::driver::under_test(&settings)?;
        let driver = driver.context("name the program to test with --driver CMD")?;
        let oracle = crate::driver::oracle(&settings)?.or(self
            .game
            .map(|game| Box::new(crate::driver::BuiltInDriver::of(game)) as Box<dyn Driver>));
        let oracle = oracle
            .context("name a built-in game with --game, or give --oracle CMD and --from PATH")?;
        if let Some(folder) = &self.save {
            files::prepare_folder(folder)
                .with_context(|| format!("cannot write to {}", text::of_name(folder)))?;
        }
        let judge = Judge::new(&settings)?;
        self.engine.start()?;
        let (source, seed) =
            (self.source(&*oracle)?, self.seed.unwrap_or_else(|| fastrand::u32(..).into()));
        let cases = self
            .cases
            .map_or(if self.time.is_some() { usize::MAX } else { 1000 }, NonZeroUsize::get);
        let outcome = Fuzz {
            driver: &*driver,
            oracle: &*oracle,
            source,
            judge: &judge,
            seed,
            cases,
            time: self.time,
            progress: &Bar::new(),
        }
        .search()?;
        ensure!(
            outcome.tried > 0,
            "no case was tried: {} accepted none of the inputs in time",
            oracle.name()
        );

        let (mut page, mut saved) = (Page::default(), Ok(()));
        let how = format!(
            "in {:.2} s with {} against {}; --seed {seed} repeats this run",
            started.elapsed().as_secs_f64(),
            driver.name(),
            oracle.name()
        );
        if let Some(found) = &outcome.found {
            show(&mut page, found);
            saved = self.save(&mut page, found, &*driver, &settings);
            page.gap();
            page.line(Tone::Bad, format!("case {} disagreed, {how}", found.number));
        } else {
            let stopped = if interrupt::happened() { "INCOMPLETE, stopped early: " } else { "" };
            page.line(
                Tone::Good,
                format!("{stopped}no disagreement on {} {how}", text::count(outcome.tried, "case")),
            );
        }
        Stream::Out.show(&page).and(saved).map(|()| outcome.found.is_none())
    }

    fn source(&self, oracle: &dyn Driver) -> Result<Source> {
        if self.from.is_empty() {
            return self.game.or(oracle.name().strip_prefix(crate::settings::BUILT_IN).and_then(crate::games::named)).map(Source::Game).context(
                "name some inputs to start from with --from PATH, or a built-in game with --game",
            );
        }
        let cases = crate::suite::find(&self.from, None)?.cases;
        let inputs: Vec<Document> = cases
            .iter()
            .filter_map(|case| {
                Document::read(case.input.as_ref()?, self.engine.reading.max_fixture).ok()
            })
            .collect();
        Source::seeds(&inputs, oracle).with_context(|| {
            format!(
                "{} accepts none of the inputs to start from; `testfest verify` says why",
                oracle.name()
            )
        })
    }

    fn save(
        &self,
        page: &mut Page,
        found: &Found,
        driver: &dyn Driver,
        settings: &crate::settings::Settings,
    ) -> Result<()> {
        let Some(folder) = &self.save else {
            page.field("help", "--save DIR stores this as the next inputN and outputN");
            return Ok(());
        };
        let [input, output] =
            author::store_pair(folder, &found.smallest.input.text, &found.smallest.expected)?;
        page.field("saved", format!("{} and {}", text::of_name(&input), text::of_name(&output)));
        page.field(
            "rerun",
            crate::engine::rerun_line(
                driver,
                &crate::suite::fixture::LoadedCase {
                    case: crate::suite::Case::lone(&input),
                    input: found.smallest.input.clone(),
                    expected: Document::of(Vec::new()),
                },
                settings,
            ),
        );
        Ok(())
    }
}

fn show(page: &mut Page, found: &Found) {
    let smallest = &found.smallest;
    let size = if found.is_minimal {
        "the smallest failing input found"
    } else {
        "a failing input, which may not be the smallest"
    };
    page.put(Tone::Bad, "FAIL")
        .plain("  ")
        .put(Tone::Strong, size)
        .plain("  ")
        .line(Tone::Bad, smallest.result.verdict.to_string());
    page.line(Tone::Dim, "  input:");
    smallest.input.text.lines().for_each(|line| page.line(Tone::Plain, format!("    {line}")));
    failure::body(page, &smallest.result);
    if smallest.result.differences.is_empty() {
        page.quote("expected", &json::lines(&smallest.expected), 12);
    }
    if !found.repeats {
        page.field(
            "note",
            "the driver passed this input when it was run again, so it is not deterministic",
        );
    }
}
