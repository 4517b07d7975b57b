//! Many cases in one file.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use compare::jq::Filter;
use rayon::prelude::*;

use super::pattern::FoundFile;
use super::table::{self, RowExpect, TableError, TableRow};
use super::{Case, Expect, Form, Origin, Suite};
use crate::located::LocatedError;
use crate::outcome::Grouping;
use crate::settings::Compare;

const LARGEST_TABLE: u64 = 256 << 20;

/// Ten seconds, and two more for each MiB of the table.
fn time_limit(size: usize) -> Duration {
    Duration::from_secs(10 + 2 * (size as u64 >> 20))
}

pub fn add(suite: &mut Suite, files: &[FoundFile], each: &Filter, compare: Compare) -> Result<()> {
    let tables: Vec<_> = files.par_iter().map(|file| read(file, each, compare)).collect();
    suite.grouping = Grouping::File;
    for (file, rows) in files.iter().zip(tables) {
        let rows = rows.with_context(|| format!("cannot take cases from {}", file.id))?;
        if rows.is_empty() {
            suite.notices.push(format!("the filter finds no case in {}", file.id));
        }
        let team: Arc<str> = file.id.as_str().into();
        suite.cases.reserve(rows.len());
        for row in rows {
            let cases = if row.skip { &mut suite.skipped } else { &mut suite.cases };
            cases.push(Case {
                team: team.clone(),
                folder: suite.folders.len(),
                compare,
                ..case(file, row)
            });
        }
        suite.folders.push(file.typed.clone());
    }
    Ok(())
}

fn read(file: &FoundFile, each: &Filter, compare: Compare) -> Result<Vec<TableRow>> {
    let metadata = file.typed.metadata()?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(
        metadata.len() <= LARGEST_TABLE,
        "it is larger than the limit of {}",
        text::size(LARGEST_TABLE)
    );
    let source = text::read_file(&file.typed)?;
    match table::read(each, &source, compare != Compare::Json, time_limit(source.len())) {
        Ok(rows) => Ok(rows),
        Err(TableError { message, place: Some(place) }) => {
            Err(anyhow!(LocatedError { message, place }))
        }
        Err(TableError { message, place: None }) => bail!(message),
    }
}

fn case(file: &FoundFile, mut row: TableRow) -> Case {
    let id = format!("{}#{}", file.id, std::mem::take(&mut row.name));
    let expect = match row.expect {
        RowExpect::Rejection => Expect::Rejection,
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
