use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use games::{GAMES, Game};

use super::console::Stream;
use super::flags::EqualityFlags;
use crate::check::{self, Decision, Explanation};
use crate::report::page::{Page, Tone};
use crate::report::{differences, finding, text_diff};
use crate::settings::limits;
use crate::suite::{Case, Document, Form, Unusable};

/// Compare two files as a reply is compared with the expected one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest diff output1.json mine.json
  ./run < input1.json | testfest diff output1.json -
  testfest diff a.json b.json --tolerance 1e-9 --unordered /moves")]
pub struct DiffCommand {
    /// The right replies; - is stdin
    expected: PathBuf,
    /// The replies to check; - is stdin
    actual: PathBuf,
    #[command(flatten)]
    equality: EqualityFlags,
    /// Refuse a file that is larger
    #[arg(long, value_name = "BYTES", default_value = "16M", value_parser = limits::bytes, help_heading = "Limits")]
    max_fixture: u64,
}

/// A file that the user named, or stdin for `-`. One that cannot be opened ends the command.
pub fn read_named(path: &Path, form: Form, max_size: u64) -> Result<Result<Document, Unusable>> {
    if path == Path::new("-") {
        return Ok(Document::read_stream(std::io::stdin().lock(), form, max_size));
    }
    let file = std::fs::File::open(path)
        .with_context(|| format!("cannot read {}", text::of_name(path)))?;
    Ok(Document::read_stream(file, form, max_size))
}

impl DiffCommand {
    pub fn run(&self) -> Result<bool> {
        ensure!(
            [&self.expected, &self.actual] != [Path::new("-"); 2],
            "only one of the two can be stdin"
        );
        let settings = self.equality.settings();
        let compare = settings.compare.unwrap_or_default();
        let comparison = check::comparison(compare, &settings)?;
        Stream::Err.show(&Page::of(|page| page.warnings(&settings.unused_by(compare))))?;
        let expected = self.read(&self.expected, compare.into())?;
        let actual = self.read(&self.actual, compare.into())?;
        match comparison.decide(&expected, &actual) {
            Decision::Right => return Ok(true),
            Decision::Differs => {}
            Decision::Rejected(rejection) => bail!(rejection.of("the replies").messages().0),
            Decision::Undecided { reason } => bail!(reason),
        }
        // With no request to go by, a board is drawn only if it is a valid one.
        let has_board = |game: &&dyn Game| expected.values.iter().any(|value| game.is_board(value));
        let Explanation { differences, more, drawing, text_diff, help, .. } =
            comparison.explain(GAMES.into_iter().find(has_board), &expected, &actual);
        let mut page = Page::default();
        page.line(Tone::Good, format!("--- {}", text::of_name(&self.expected)));
        page.line(Tone::Bad, format!("+++ {}", text::of_name(&self.actual)));
        differences::show(&mut page, &differences, more, drawing.as_ref(), ["expected", "actual"]);
        if let Some(diff) = &text_diff {
            text_diff::show(&mut page, diff, ["expected", "actual"]);
        }
        page.field("help", help);
        Stream::Out.show_data(&page)?;
        Ok(false)
    }

    fn read(&self, path: &Path, form: Form) -> Result<Document> {
        match read_named(path, form, self.max_fixture)? {
            Ok(document) => Ok(document),
            Err(problem) => {
                let found = problem.finding(&Case::lone(path), path);
                Stream::Err.show(&Page::of(|page| finding::show(page, &found)))?;
                bail!("cannot compare {}", text::of_name(path))
            }
        }
    }
}
