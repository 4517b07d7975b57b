use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::Config;
use super::console::Stream;
use super::flags::VerifyingFlags;
use crate::jobs::author;
use crate::report::finding;
use crate::report::page::{Page, Tone};
use crate::{json, text};

/// Verify an input, and add it as a folder's next pair, with the oracle's output
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest new Deliverables/3/3.1 --input draft.json
  echo '[1, 2]' | testfest new tests --oracle 'python3 reference.py'")]
pub struct Args {
    /// The folder to add the pair to
    dir: PathBuf,
    /// Take the input from this file, not from stdin
    #[arg(long, value_name = "FILE", help_heading = "Cases")]
    input: Option<PathBuf>,
    #[command(flatten)]
    verifying: VerifyingFlags,
}

impl Args {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let source = self.input.as_deref().unwrap_or(Path::new("-"));
        if self.input.is_none() && std::io::stdin().is_terminal() {
            Stream::Err.show(&Page::of(|page| {
                page.line(Tone::Dim, "Type or paste the input, then press Ctrl-D.")
            }))?;
        }
        let input = super::diff::read_named(source, self.verifying.engine.reading.max_fixture)?;
        let name = if source == Path::new("-") { Path::new("<stdin>") } else { source };
        let settings = self.verifying.settings(config);
        self.verifying.engine.start()?;
        let added = crate::jobs::verify::with_examiner(
            &settings,
            &super::console::Bar::new(),
            |examiner| author::add(&self.dir, name, input, examiner),
        )?;
        Stream::Out.show(&Page::of(|page| {
            for found in &added.findings {
                finding::show(page, found);
                page.gap();
            }
            let Some([input, output]) = &added.pair else {
                return page.line(Tone::Bad, "nothing was written");
            };
            page.line(
                Tone::Good,
                format!("wrote {} and {}", text::of_name(input), text::of_name(output)),
            );
            page.quote(&format!("{} replied", added.oracle), &json::lines(&added.replies), 12);
        }))?;
        Ok(added.pair.is_some())
    }
}
