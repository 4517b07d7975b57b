use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::Config;
use super::console::{Bar, Stream};
use super::flags::{AssignmentFlag, VerifyingFlags};
use crate::author::{self, Added};
use crate::report::finding;
use crate::report::page::{Page, Tone};
use crate::suite::Case;

/// Verify an input, and add it as a folder's next pair, with the oracle's output
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest new Deliverables/3/3.1 --input draft.json
  echo '[1, 2]' | testfest new tests --oracle 'python3 reference.py'")]
pub struct NewCommand {
    /// The folder to add the pair to
    dir: PathBuf,
    /// Take the input from this file, not from stdin
    #[arg(long, value_name = "FILE", help_heading = "Cases")]
    input: Option<PathBuf>,
    #[command(flatten)]
    assignment: AssignmentFlag,
    #[command(flatten)]
    verifying: VerifyingFlags,
}

impl NewCommand {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let added = self.add(config)?;
        Stream::Out.show(&Page::of(|page| show(page, &added)))?;
        Ok(matches!(added, Added::Stored { .. }))
    }

    fn add(&self, config: &Config) -> Result<Added> {
        let source = self.input.as_deref().unwrap_or(Path::new("-"));
        if self.input.is_none() && std::io::stdin().is_terminal() {
            Stream::Err.show(&Page::of(|page| {
                page.line(Tone::Dim, "Type or paste the input, then press Ctrl-D.")
            }))?;
        }
        let settings = self.verifying.settings(config);
        let compare = settings.comparison.compare.unwrap_or_default();
        let input = super::diff::read_named(source, compare.into(), settings.suite.max_fixture)?;
        let bar = Bar::new();
        let engine = self.verifying.engine.start(&settings, &bar)?;
        let mut case =
            Case::lone(if source == Path::new("-") { Path::new("<stdin>") } else { source });
        case.compare_as(compare);
        match input {
            Ok(input) => author::add(&engine, &self.dir, &case, input),
            Err(problem) => Ok(Added::Refused(vec![problem.finding(&case, case.file())])),
        }
    }
}

fn show(page: &mut Page, added: &Added) {
    match added {
        Added::Refused(errors) => {
            for error in errors {
                finding::show(page, error);
                page.gap();
            }
            page.line(Tone::Bad, "nothing was written");
        }
        Added::Stored { pair, replies, oracle, warning } => {
            if let Some(warning) = warning {
                finding::show(page, warning);
                page.gap();
            }
            let [input, output] = pair.each_ref().map(text::of_name);
            page.line(Tone::Good, format!("wrote {input} and {output}"));
            page.quote(&format!("{oracle} replied"), &replies.text(), 12);
        }
    }
}
