use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::console::Stream;
use super::flags::EqualityFlags;
use super::values;
use crate::check::Explanation;
use crate::games::GAMES;
use crate::report::page::{Page, Tone};
use crate::report::{differences, finding};
use crate::suite::{Case, Document, Unusable};
use crate::text;

/// Compare two files of JSON values structurally
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest diff output1.json mine.json
  ./run < input1.json | testfest diff output1.json -
  testfest diff a.json b.json --tolerance 1e-9 --unordered /moves")]
pub struct Args {
    /// The right replies; - is stdin
    expected: PathBuf,
    /// The replies to check; - is stdin
    actual: PathBuf,
    #[command(flatten)]
    equality: EqualityFlags,
    /// Refuse a file that is larger
    #[arg(long, value_name = "BYTES", default_value = "16M", value_parser = values::bytes, help_heading = "Limits")]
    max_fixture: u64,
}

/// A file that the user named, or stdin for `-`. One that cannot be opened ends the command.
pub fn read_named(path: &Path, max_size: u64) -> Result<Result<Document, Unusable>> {
    if path == Path::new("-") {
        return Ok(Document::read_stream(std::io::stdin().lock(), max_size));
    }
    let file = std::fs::File::open(path)
        .with_context(|| format!("cannot read {}", text::of_name(path)))?;
    Ok(Document::read_stream(file, max_size))
}

impl Args {
    pub fn run(&self) -> Result<bool> {
        ensure!(
            [&self.expected, &self.actual] != [Path::new("-"); 2],
            "only one of the two can be stdin"
        );
        let expected = self.read(&self.expected)?.values;
        let actual = self.read(&self.actual)?.values;
        let rules = self.equality.rules();
        if rules.equal(&expected, &actual) {
            return Ok(true);
        }
        // With no request to go by, a board is drawn only if it is a valid one.
        let game = GAMES.into_iter().find(|game| expected.iter().any(|value| game.is_board(value)));
        let Explanation { differences, more, drawing, help, .. } =
            Explanation::of(&rules, game, &expected, &actual);
        let mut page = Page::default();
        page.line(Tone::Good, format!("--- {}", text::of_name(&self.expected)));
        page.line(Tone::Bad, format!("+++ {}", text::of_name(&self.actual)));
        differences::show(&mut page, &differences, more, drawing.as_ref(), ["expected", "actual"]);
        page.field("help", help);
        Stream::Out.show_data(&page)?;
        Ok(false)
    }

    fn read(&self, path: &Path) -> Result<Document> {
        match read_named(path, self.max_fixture)? {
            Ok(document) => Ok(document),
            Err(problem) => {
                let found = problem.finding(&Case::lone(path), path);
                Stream::Err.show(&Page::of(|page| finding::show(page, &found)))?;
                bail!("cannot compare {}", text::of_name(path))
            }
        }
    }
}
