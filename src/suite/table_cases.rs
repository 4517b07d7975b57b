//! Many cases in one file.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use compare::jq::{Filter, Source};
use rayon::prelude::*;

use super::pattern::FoundFile;
use super::table::{
    self, Effects, LARGEST_TABLE, RowExpect, SourceFile, TableError, TableRow, formats,
};
use super::{Case, Expect, Form, Origin, Suite};
use crate::located::LocatedError;
use crate::outcome::Grouping;
use crate::paths;
use crate::settings::{Compare, TableFormat};

/// How the tables of one suite are read. The paths are canonical.
pub struct TableReader {
    pub each: Filter,
    pub format: Option<TableFormat>,
    pub compare: Compare,
    /// Where `$file` starts.
    pub driver_folder: PathBuf,
    /// The filter reads no file outside these.
    pub roots: Vec<PathBuf>,
}

/// Ten seconds, and two more for each MiB of the table.
fn time_limit(size: usize) -> Duration {
    Duration::from_secs(10 + 2 * (size as u64 >> 20))
}

pub fn add(suite: &mut Suite, files: &[FoundFile], reader: &TableReader) -> Result<()> {
    let read = |file: &FoundFile| {
        reader.read(file).with_context(|| format!("cannot take cases from {}", file.id))
    };
    let tables: Vec<_> = files.par_iter().map(read).collect();
    let tables = tables.into_iter().collect::<Result<Vec<_>>>()?;
    let are_files_cases =
        tables.iter().all(|rows| matches!(&rows[..], [row] if row.name.is_empty()));
    suite.grouping = if are_files_cases { Grouping::Folder } else { Grouping::File };
    for (file, rows) in files.iter().zip(tables) {
        if rows.is_empty() {
            suite.notices.push(format!("the filter finds no case in {}", file.id));
        }
        let (team, group): (Arc<str>, _) = if are_files_cases {
            (file.folder_in_id().into(), paths::tidy(paths::folder_of(&file.typed)))
        } else {
            (file.id.as_str().into(), file.typed.clone())
        };
        if suite.folders.last() != Some(&group) {
            suite.folders.push(group);
        }
        suite.cases.reserve(rows.len());
        for row in rows {
            let cases = if row.skip { &mut suite.skipped } else { &mut suite.cases };
            cases.push(Case {
                team: team.clone(),
                folder: suite.folders.len() - 1,
                compare: reader.compare,
                ..case(file, row)
            });
        }
    }
    Ok(())
}

impl TableReader {
    fn read(&self, file: &FoundFile) -> Result<Vec<TableRow>> {
        let located = |TableError { message, place }| match place {
            Some(place) => anyhow!(LocatedError { message, place }),
            None => anyhow!(message),
        };
        let text = read_text(&file.typed)?;
        let format = self.format.unwrap_or(TableFormat::of(&file.typed));
        let has_tabs = file.typed.extension().is_some_and(|own| own.eq_ignore_ascii_case("tsv"));
        let json = formats::as_json(&text, format, has_tabs).map_err(located)?;
        let path = paths::relative(&file.real, &self.driver_folder);
        let read = |name: &str| {
            let found = self.read_beside(&file.real, name);
            found.map_err(|error| format!("cannot read {name}: {error}"))
        };
        let source = Source { path: &text::of_name(&path), read: &read };
        let (are_text, is_text) = (!self.compare.is_json(), format == TableFormat::Text);
        let mut rows =
            table::read(&self.each, &json, source, are_text, is_text, time_limit(json.len()))
                .map_err(|error| {
                    let hint = "; if it is plain text, give --table text";
                    match error.place {
                        Some(_) if format != TableFormat::Json => anyhow!(error.message),
                        Some(_)
                            if self.format.is_none()
                                && !text.trim_start().starts_with(['{', '[']) =>
                        {
                            located(TableError { message: error.message + hint, ..error })
                        }
                        _ => located(error),
                    }
                })?;
        let mut setups =
            rows.iter_mut().filter_map(|row| Some(&mut row.extras.as_mut()?.setup)).peekable();
        if setups.peek().is_some() {
            let own = SourceFile {
                path: source.path.into(),
                digest: blake3::hash(text.as_bytes()).into(),
            };
            setups.for_each(|setup| setup.note_source(&own));
        }
        Ok(rows)
    }

    fn read_beside(&self, table: &Path, name: &str) -> Result<Option<String>> {
        let path = paths::folder_of(table).join(name);
        let real = path.canonicalize().unwrap_or_else(|_| paths::resolve_dots(&path));
        ensure!(
            self.roots.iter().any(|root| real.starts_with(root)),
            "it lies outside the suite's folder"
        );
        if !path.exists() {
            return Ok(None);
        }
        Ok(Some(formats::with_unix_breaks(&read_text(&real)?).into_owned()))
    }
}

fn read_text(file: &Path) -> Result<String> {
    let metadata = file.metadata()?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(
        metadata.len() <= LARGEST_TABLE,
        "it is larger than the limit of {}",
        text::size(LARGEST_TABLE)
    );
    Ok(text::read_file(file)?)
}

fn case(file: &FoundFile, mut row: TableRow) -> Case {
    let name = std::mem::take(&mut row.name);
    let id = if name.is_empty() { file.id.clone() } else { format!("{}#{name}", file.id) };
    let expect = match row.expect {
        RowExpect::Rejection => Expect::Rejection,
        RowExpect::Unstated
            if row.extras.as_ref().is_some_and(|extras| extras.effects != Effects::default()) =>
        {
            Expect::Effects
        }
        RowExpect::AnyOf(_) | RowExpect::Unstated => Expect::Output,
    };
    let is_json = row.input_is_json && expect != Expect::Rejection;
    Case {
        input: Some(file.typed.clone()),
        input_form: if is_json { Form::Json } else { Form::Bytes },
        expect,
        origin: Origin::Table(Arc::new(row)),
        ..Case::new(id.into())
    }
}
