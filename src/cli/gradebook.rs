use std::path::{Path, PathBuf};

use anyhow::Result;
use encoding_rs::Encoding;

use super::console::Stream;
use crate::gradebook::{self, StudentsFile};
use crate::report::page::{Page, Tone};

/// Put the marks of several fests in one spreadsheet, to import into Canvas or Moodle
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest gradebook report-3.1 report-3.2 --csv marks.csv
  testfest gradebook report-3.1 regrade-bravo --students canvas.csv --csv upload.csv")]
pub struct GradebookCommand {
    /// A fest's JSON report, or its --out folder. Of two marks for a team, the later one stands
    #[arg(value_name = "REPORT", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    students: StudentFlags,
    /// Write the gradebook here, or to standard output with -
    #[arg(long, value_name = "FILE")]
    csv: PathBuf,
}

#[derive(clap::Args)]
pub struct StudentFlags {
    /// Add the marks to this CSV, which has a row for each student and a `team` column
    #[arg(long, value_name = "FILE")]
    students: Option<PathBuf>,
    /// The code page of the students' file if it is not Unicode, such as windows-1250
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
}

impl StudentFlags {
    pub fn path(&self) -> Option<&Path> {
        self.students.as_deref()
    }

    pub fn file(&self) -> Option<StudentsFile<'_>> {
        self.path().map(|path| StudentsFile { path, encoding: self.encoding })
    }

    pub fn check(&self) -> Result<()> {
        self.file().map_or(Ok(()), StudentsFile::check)
    }
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("expected a name such as windows-1250, macintosh or shift_jis")
}

impl GradebookCommand {
    pub fn run(&self) -> Result<bool> {
        let students = self.students.file();
        let book = gradebook::compile(&self.paths, students)?;
        let warnings = Page::of(|page| page.warnings(&book.warnings));
        if super::publish::is_stdout(&self.csv) {
            Stream::Out.send(|out| out.write_all(&book.bytes))?;
            Stream::Err.show(&warnings)?;
            return Ok(true);
        }
        let copy = gradebook::save(&self.csv, students, &book.bytes)?;
        Stream::Err.show(&warnings)?;
        let mut page = Page::default();
        page.line(Tone::Plain, format!("wrote {}: {}", text::of_name(&self.csv), book.summary));
        if let Some(copy) = copy {
            page.line(Tone::Plain, format!("the earlier file is now {}", text::of_name(&copy)));
        }
        Stream::Out.show(&page)?;
        Ok(true)
    }
}
