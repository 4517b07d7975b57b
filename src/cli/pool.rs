use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::config::Config;
use super::console::Stream;
use super::flags::ClassFlags;
use super::flags::VerifyingFlags;
use crate::class::selection::Selection;
use crate::class::teams::Class;
use crate::interrupt;
use crate::jobs::pool;
use crate::report::page::{Page, Tone};
use crate::{suite, text};

/// Export a class's valid, distinct cases, a folder for each team
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest pool class --assignment 3.1 --out pool
  testfest pool submitted-tests --oracle ./reference --out pool")]
pub struct Args {
    #[command(flatten)]
    class: ClassFlags,
    /// The folder to fill, which must be new or empty (required)
    #[arg(long, value_name = "DIR", help_heading = "Class")]
    out: Option<PathBuf>,
    #[command(flatten)]
    verifying: VerifyingFlags,
}

impl Args {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let out = self.out.as_ref().context("name the folder to export to with --out DIR")?;
        let name = text::of_name(out);
        ensure!(
            !out.read_dir().is_ok_and(|mut entries| entries.next().is_some()),
            "{name} is not empty, and old cases would mix with the new; remove it, or name another"
        );
        std::fs::create_dir_all(out).with_context(|| format!("cannot write to {name}"))?;
        let ClassFlags { root, assignment, cases, filter } = &self.class;
        let mut settings = self.verifying.settings(config);
        settings.class.staff = config.staff.clone();
        self.verifying.engine.start()?;
        let selection = {
            let bar = super::console::Bar::new();
            let engine = &crate::engine::Engine::new(&settings, &bar)?;
            let others: Vec<_> =
                cases.iter().chain([out]).filter_map(|path| path.canonicalize().ok()).collect();
            let (mut class, mut added) =
                (Class::find(root, assignment.as_deref(), &[], &others)?, cases.clone());
            if class.is_plain && suite::holds_cases(root) {
                class = Class::default();
                added.insert(0, root.clone());
            }
            Selection::make(engine, &class, &added, filter.as_deref())?
        };
        ensure!(!interrupt::happened(), "interrupted");
        let counts = pool::export(&selection, out)?;
        Stream::Out.show(&Page::of(|page| {
            page.warnings(&selection.standings.notices);
            let (kept, found) = (selection.standings.counted.len(), text::count(selection.standings.cases.len(), "case"));
            page.line(Tone::Good, format!("wrote {kept} of {found} to {name}, in {}", text::count(counts.len(), "folder")));
            if kept < selection.standings.cases.len() {
                page.line(Tone::Plain, "the rest are invalid, repeated or ruled out; `testfest verify` shows what is wrong with them");
            }
        }))?;
        Ok(true)
    }
}
