use std::collections::HashSet;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{CommandFactory, FromArgMatches};
use exec::interrupt;

use super::config::Config;
use super::console::Stream;
use super::gradebook::StudentFlags;
use super::{Cli, CliCommand};
use crate::destinations::Destinations;
use crate::files::{self, cannot_write};
use crate::gradebook;
use crate::manifest::Manifest;
use crate::report::folder::{INDEX, REPORT};
use crate::report::page::{Page, Tone};
use crate::report::term::{self, Assignment, GRADEBOOK};

/// Grade every assignment of testfest.toml that is due, and write the gradebook
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest term class --out marks
  testfest term class --out marks --students canvas.csv --cache cache")]
pub struct TermCommand {
    /// A folder of team checkouts
    root: PathBuf,
    /// Write gradebook.csv, index.html and a folder for each assignment here (required)
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    students: StudentFlags,
    /// Reuse the executions of teams that have not changed
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// How many things to do at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Start each driver, oracle and validator once, and fork it for each case
    #[arg(long)]
    warm: bool,
    /// Run builds and drivers with your own rights and environment
    #[arg(long, conflicts_with = "require_sandbox")]
    no_sandbox: bool,
    /// Stop if this system cannot enforce all of the sandbox
    #[arg(long)]
    require_sandbox: bool,
}

impl TermCommand {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let out = self.out.as_deref().context("name the folder for the marks with --out DIR")?;
        let file = config.path.as_deref().filter(|_| !config.assignments.is_empty());
        let file = file.context(
            "describe each assignment in testfest.toml, in a table such as [assignments.\"3.1\"]",
        )?;
        self.prepare(out)?;
        let mut assignments = Vec::new();
        let mut failed = Vec::new();
        let mut taken = HashSet::from([INDEX.into(), GRADEBOOK.into()]);
        for (number, name) in (1..).zip(&config.assignments) {
            let progress = format!("[{number}/{}] {name}", config.assignments.len());
            Stream::Err.show(&Page::of(|page| page.line(Tone::Dim, progress)))?;
            let folder = files::safe_name(name, &mut taken);
            let graded = self.grade(file, name, out, &folder, config);
            ensure!(!interrupt::happened(), "interrupted");
            assignments.push(graded.unwrap_or_else(|error| {
                failed.push(name);
                ungraded(name, out, folder, &error)
            }));
        }

        let book = self.write_gradebook(&assignments, out);
        let warnings = book.as_ref().map_or(&[][..], |book| book.as_deref().unwrap_or_default());
        let has_gradebook = matches!(book, Ok(Some(_)));
        let index = out.join(INDEX);
        files::replace(&index, |page| term::html(&assignments, warnings, has_gradebook, page))
            .and_then(|()| Manifest::of(out).record([INDEX.into()]))
            .with_context(|| cannot_write(&index))?;
        let mut page = Page::of(|page| term::show(page, &assignments, warnings));
        let also = format!("; the marks are in {}", text::of_name(&out.join(GRADEBOOK)));
        page.line(
            Tone::Plain,
            format!("Open {}{}", text::of_name(&index), if has_gradebook { &also } else { "" }),
        );
        Stream::Out.show(&page)?;
        book.context("there is no new gradebook")?;
        ensure!(failed.is_empty(), "could not grade {}", text::some_of(&failed, 10));
        Ok(true)
    }

    /// What would stop the gradebook or the page is better known before the fests.
    fn prepare(&self, out: &Path) -> Result<()> {
        ensure!(self.root.is_dir(), "{} is not a folder", text::of_name(&self.root));
        self.students.check()?;
        files::prepare_folder(out).with_context(|| cannot_write(out))?;
        let manifest = Manifest::of(out);
        if manifest.is_edited(INDEX) || out.join(REPORT).exists() {
            bail!(
                "{} has an {INDEX} that is not a term's; name another folder",
                text::of_name(out)
            );
        }
        Destinations::new(&[&out.join(INDEX), &out.join(GRADEBOOK)], None)?;
        manifest.record([]).with_context(|| cannot_write(out))
    }

    fn grade(
        &self,
        file: &Path,
        name: &str,
        out: &Path,
        folder: &str,
        own: &Config,
    ) -> Result<Assignment> {
        let arguments = self.fest_arguments(name, &out.join(folder), own);
        let (config, matches) = Config::load(file, Cli::command(), &arguments)?;
        let CliCommand::Fest(fest) = Cli::from_arg_matches(&matches)?.command else {
            unreachable!("the arguments are a fest's")
        };
        let class = fest.settings(&config).map_err(|error| config.place(error))?.class;
        if let Some(due) = class.deadlines.last().filter(|due| due.is_to_come()) {
            return Ok(Assignment::without_marks(name, format!("due {}", String::from(due))));
        }
        let private: Vec<PathBuf> =
            [out].into_iter().chain(self.students.path()).map(PathBuf::from).collect();
        let mut report = fest.report(&config, &private).map_err(|error| config.place(error))?;
        if let Some(reason) = report.not_final() {
            bail!("its marks would be {reason}");
        }
        let mut changes = Page::default();
        fest.folder.write(&mut report, &mut changes)?;
        let mut graded = Assignment::graded(name, folder, &report);
        graded.notes.extend(changes.text().lines().map(String::from));
        if class.can_still_change() {
            graded.notes.push("its late days or extensions are not over".into());
        }
        Ok(graded)
    }

    /// A key that `own` took from the top of the file is left to the fest, so that an assignment's wins.
    fn fest_arguments(&self, name: &str, folder: &Path, own: &Config) -> Vec<OsString> {
        let flag = |key: &str, value: &std::ffi::OsStr| {
            OsString::from_iter([format!("--{key}=").as_ref(), value])
        };
        let mut arguments = vec![
            "testfest".into(),
            "fest".into(),
            flag("assignment", name.as_ref()),
            flag("out", folder.as_ref()),
        ];
        let switch = |key, is_on: bool| (key, is_on.then(|| format!("--{key}").into()));
        let given = [
            ("cache", self.cache.as_ref().map(|cache| flag("cache", cache.as_ref()))),
            ("jobs", self.jobs.map(|jobs| flag("jobs", jobs.to_string().as_ref()))),
            switch("warm", self.warm),
            switch("no-sandbox", self.no_sandbox),
            switch("require-sandbox", self.require_sandbox),
        ];
        arguments.extend(
            given
                .into_iter()
                .filter(|(key, _)| !own.supplies_from_top(key))
                .filter_map(|(_, flag)| flag),
        );
        arguments.extend(["--".into(), self.root.clone().into()]);
        arguments
    }

    /// Gives its warnings, or `None` if no assignment has marks.
    fn write_gradebook(
        &self,
        assignments: &[Assignment],
        out: &Path,
    ) -> Result<Option<Vec<String>>> {
        let folders = assignments.iter().filter_map(|assignment| assignment.folder.as_ref());
        let reports: Vec<PathBuf> = folders.map(|folder| out.join(folder)).collect();
        if reports.is_empty() {
            return Ok(None);
        }
        let book = gradebook::compile(&reports, self.students.file())?;
        gradebook::save(&out.join(GRADEBOOK), self.students.file(), &book.bytes)?;
        Ok(Some(book.warnings))
    }
}

fn ungraded(name: &str, out: &Path, folder: String, error: &anyhow::Error) -> Assignment {
    let has_marks = out.join(&folder).join(REPORT).is_file();
    let state = if has_marks { "NOT GRADED; its earlier marks stand" } else { "NOT GRADED" };
    let mut assignment = Assignment::without_marks(name, state.into());
    assignment.folder = has_marks.then_some(folder);
    assignment.notes.push(format!("{error:#}"));
    assignment
}
