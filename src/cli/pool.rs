use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::config::Config;
use super::console::{Bar, Stream};
use super::flags::{ClassFlags, RefereedCaseFlags, VerifyingFlags};
use super::team_flags::TeamFlags;
use crate::destinations::Destinations;
use crate::jobs::fest::{Fest, Venue};
use crate::jobs::pool::{self, Exported};
use crate::report::page::{Page, Tone};

/// Export a class's valid, distinct cases, a folder for each team
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest pool class --out pool
  testfest pool submitted-tests --oracle ./reference --out pool")]
pub struct PoolCommand {
    #[command(flatten)]
    class: ClassFlags,
    /// The folder to fill, which must be new or empty (required)
    #[arg(long, value_name = "DIR", help_heading = "Class")]
    out: Option<PathBuf>,
    #[command(flatten)]
    verifying: VerifyingFlags,
    #[command(flatten)]
    refereed: RefereedCaseFlags,
    #[command(flatten)]
    teams: TeamFlags,
}

impl PoolCommand {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let out = self.out.as_ref().context("name the folder to export to with --out DIR")?;
        let name = text::of_name(out);
        ensure!(
            !out.read_dir().is_ok_and(|mut entries| entries.next().is_some()),
            "{name} is not empty, and old cases would mix with the new; remove it, or name another"
        );
        std::fs::create_dir_all(out).with_context(|| format!("cannot write to {name}"))?;
        let Exported { found, written, folders, notices } = self.export(config, out)?;

        let mut page = Page::default();
        page.warnings(&config.warnings);
        page.warnings(&notices);
        let (cases, folders) = (text::count(found, "case"), text::count(folders, "folder"));
        page.line(Tone::Good, format!("wrote {written} of {cases} to {name}, in {folders}"));
        if written < found {
            page.line(Tone::Plain, "the rest are invalid, repeated, disputed or ruled out; `testfest verify` shows what is wrong with them");
        }
        Stream::Out.show(&page)?;
        Ok(true)
    }

    fn export(&self, config: &Config, out: &Path) -> Result<Exported> {
        let mut settings = self.verifying.settings(config);
        self.teams.apply_to(&mut settings)?;
        settings.suite.is_refereed = self.refereed.referee.is_some();
        settings.class = self.class.settings(config)?;
        self.class.suites.apply_to(&mut settings, config, false)?;
        let bar = Bar::new();
        let engine = self.verifying.engine.start(&settings, &bar)?;
        let venue = Venue {
            cache: None,
            keep_copies: false,
            require_sandbox: self.teams.require_sandbox,
            private: config.path.iter().cloned().collect(),
            config_folder: config.path.as_ref().map(|_| config.folder()),
            destinations: &Destinations::new(&[], None)?,
        };
        pool::export(
            &Fest { engine: &engine, source: self.class.source(), venue, shard: None },
            out,
        )
    }
}
