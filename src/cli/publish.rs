//! Sends a finished report to every place that was asked for.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use exec::interrupt;

use super::config::Config;
use super::console::{self, Stream};
use super::out_folder::FolderFlags;
use crate::destinations::Destinations;
use crate::files::{self, cannot_write};
use crate::outcome::{Conclusion, Report};
use crate::paths;
use crate::report::page::{Page, Tone};
use crate::report::terminal::FailurePrinter;
use crate::report::{folder, github, html, junit, terminal};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Reports")]
pub struct Reports {
    /// Write the JSON report; - is stdout, and then all else goes to stderr
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one HTML page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Under GitHub Actions, write no annotations and no job summary
    #[arg(long)]
    no_github: bool,
    /// Show every failure in full
    #[arg(short, long)]
    verbose: bool,
}

type WriteReport = fn(&Report, &mut dyn Write) -> std::io::Result<()>;

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

impl Reports {
    pub fn only_json(json: Option<PathBuf>) -> Self {
        Self { json, no_github: true, ..Self::default() }
    }

    fn wanted(&self) -> impl Iterator<Item = (&Path, WriteReport)> {
        let all: [(_, WriteReport); 3] =
            [(&self.json, Report::write), (&self.junit, junit::write), (&self.html, html::index)];
        all.into_iter().filter_map(|(path, writer)| Some((path.as_deref()?, writer)))
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.wanted().map(|(path, _)| path).filter(|path| !is_stdout(path))
    }

    /// Fails now, not after the run, if a report cannot be written or would replace a fixture.
    pub fn prepare(&self, config: &Config, out: Option<&Path>) -> Result<Destinations> {
        let to_stdout = self.wanted().filter(|(path, _)| is_stdout(path)).count();
        ensure!(to_stdout <= 1, "two reports cannot go to the same place, stdout");
        if let Some(out) = out {
            folder::prepare(out).with_context(|| cannot_write(out))?;
        }
        let files: Vec<&Path> = self.files().collect();
        for path in &files {
            files::check_writable(path).with_context(|| cannot_write(path))?;
        }
        let destinations = Destinations::new(&files, out)?;
        if let Some(path) = &config.path {
            destinations.spare(path, "the configuration")?;
        }
        Ok(destinations)
    }

    /// For a regrade.
    pub fn spare_class_marks(&self) -> Result<()> {
        match self.files().find(|file| folder::has_class_marks(file)) {
            Some(file) => bail!(
                "a regrade would replace {}, which has the whole class's marks; give it another name, as with --json regrade.json",
                text::of_name(file)
            ),
            None => Ok(()),
        }
    }

    /// Says whether all is well.
    pub fn publish(&self, report: Report, folder: Option<&FolderFlags>) -> Result<bool> {
        self.publish_rest(report, folder, self.printer())
    }

    pub fn printer(&self) -> FailurePrinter {
        FailurePrinter::new(self.verbose)
    }

    /// The stream that is left for the text that people read.
    pub fn for_people(&self) -> Stream {
        if self.wanted().any(|(path, _)| is_stdout(path)) { Stream::Err } else { Stream::Out }
    }

    /// The same, after this printer has shown some of the failures.
    pub fn publish_rest(
        &self,
        mut report: Report,
        folder: Option<&FolderFlags>,
        printer: FailurePrinter,
    ) -> Result<bool> {
        // One report that cannot be written does not cost the others, so errors wait for the end.
        let mut advice = Page::default();
        let mut written = folder.map_or(Ok(()), |folder| folder.write(&mut report, &mut advice));
        if let Some(out) = folder.and_then(|folder| folder.out.as_ref()).filter(|_| written.is_ok())
        {
            advice.line(Tone::Plain, format!("Open {}", text::of_name(&out.join(folder::INDEX))));
        }
        written = written.and(self.write_files(&report, &mut advice));
        if let Some(folder) = folder {
            folder.advise_merge(
                &report,
                self.json.as_deref().filter(|path| !is_stdout(path)),
                &mut advice,
            );
        }
        interrupt::release();

        self.write_to_stdout(&report)?;
        let stream = self.for_people();
        let mut page = terminal::page(&report, printer);
        page.append(advice);
        if report.conclusion() == Conclusion::Listed {
            stream.show_data(&page)?;
        } else {
            stream.show(&page)?;
        }
        if console::is_github() && !self.no_github {
            let annotations = github::annotations(&report, in_repository);
            stream.send(|out| out.write_all(annotations.as_bytes()))?;
            written = written.and(append_summary(&report));
        }
        let all_is_well = report.is_success();
        // The process is about to end, and freeing a large report takes noticeable time.
        std::mem::forget(report);
        written?;
        Ok(all_is_well)
    }

    /// Tries every file, and gives the first error.
    fn write_files(&self, report: &Report, advice: &mut Page) -> Result<()> {
        let mut written = Ok(());
        for (path, write) in self.wanted().filter(|(path, _)| !is_stdout(path)) {
            let result = folder::keep_other_marks(path, report).and_then(|copy| {
                if let Some(copy) = copy {
                    advice.lines(Tone::Plain, &folder::changes_of_marks(report, path));
                    let (path, copy) = (text::of_name(path), text::of_name(&copy));
                    advice.line(
                        Tone::Plain,
                        format!("The marks that were in {path} are kept as {copy}."),
                    );
                }
                files::replace(path, |file| write(report, file))
            });
            written = written.and(result.with_context(|| cannot_write(path)));
        }
        written
    }

    fn write_to_stdout(&self, report: &Report) -> Result<()> {
        for (_, write) in self.wanted().filter(|(path, _)| is_stdout(path)) {
            Stream::Out.send(|out| write(report, out))?;
        }
        Ok(())
    }
}

fn in_repository(file: &str) -> String {
    let root =
        std::env::var_os("GITHUB_WORKSPACE").and_then(|root| Path::new(&root).canonicalize().ok());
    match (root, paths::real(file.as_ref())) {
        (Some(root), Some(file)) if file.starts_with(&root) => {
            text::of_name(&paths::relative(&file, &root)).into()
        }
        _ => file.into(),
    }
}

fn append_summary(report: &Report) -> Result<()> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let append = || {
        let mut file = std::fs::File::options().append(true).create(true).open(&path)?;
        let room = github::SUMMARY_LIMIT.saturating_sub(file.metadata()?.len() as usize);
        file.write_all(github::summary(report, room).as_bytes())
    };
    append().with_context(|| cannot_write(path.as_ref()))
}
