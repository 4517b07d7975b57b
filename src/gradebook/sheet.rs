//! Reads the students' file as a spreadsheet saves it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::dialect::{self, Dialect};
use super::{BYTE_ORDER_MARK, TEAM};

/// It has a character for every byte, so a file in any code page comes back from it unchanged.
const AS_BYTES: &Encoding = WINDOWS_1252;

#[derive(Clone, Copy)]
pub struct StudentsFile<'a> {
    pub path: &'a Path,
    /// For a file that is not Unicode.
    pub encoding: Option<&'static Encoding>,
}

impl StudentsFile<'_> {
    pub fn check(self) -> Result<()> {
        let context = || format!("cannot use {}", text::of_name(self.path));
        Sheet::read(self, &mut Vec::new()).map(drop).with_context(context)
    }
}

/// Every row has a cell for each heading.
pub struct Sheet {
    pub headings: Vec<String>,
    pub rows: Vec<SheetRow>,
    pub team_column: usize,
    /// The one to write it in.
    pub dialect: Dialect,
    /// Its code page is not known, so its cells are passed through as bytes.
    is_bytes: bool,
}

pub struct SheetRow {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Sheet {
    pub fn read(file: StudentsFile, warnings: &mut Vec<String>) -> Result<Self> {
        let bytes = std::fs::read(file.path)?;
        let code_page = if text::decode(&bytes).is_ok() { Some(UTF_8) } else { file.encoding };
        let (content, encoding, has_bad_bytes) = code_page.unwrap_or(AS_BYTES).decode(&bytes);
        ensure!(!has_bad_bytes, "it is not valid {}; save it as \"CSV UTF-8\"", encoding.name());
        let content = content.replace("\r\n", "\n").replace('\r', "\n");
        for separator in [b',', b';', b'\t'] {
            let mut rows = split(&content, separator)?;
            let Some(start) = rows.iter().position(|row| row.cells.iter().any(|c| is_team(c)))
            else {
                continue;
            };
            let below = rows.split_off(start + 1);
            let headings = rows.remove(start);
            if !rows.is_empty() {
                warnings.push(format!(
                    "the lines above the headings on line {} are left out, since importers need the headings first",
                    headings.line
                ));
            }
            ensure_quotes_close(&content, &below)?;
            return Self::new(headings.cells, below, separator, code_page.is_none());
        }
        bail!(
            "it has no column called {TEAM}; add one, and save it as CSV, with commas, semicolons or tabs"
        )
    }

    fn new(
        headings: Vec<String>,
        mut rows: Vec<SheetRow>,
        separator: u8,
        is_bytes: bool,
    ) -> Result<Self> {
        let team_columns: Vec<usize> =
            (0..headings.len()).filter(|&column| is_team(&headings[column])).collect();
        let [team_column] = team_columns[..] else {
            bail!("it has {} columns called {TEAM}; keep one", team_columns.len());
        };
        for row in &mut rows {
            ensure!(
                row.cells.iter().skip(headings.len()).all(|cell| cell.trim().is_empty()),
                "line {} has more cells than there are headings; quote a cell that holds the separator",
                row.line
            );
            row.cells.resize(headings.len(), String::new());
        }
        let dialect = dialect_for(&rows, separator);
        let mut sheet = Self { headings, rows, team_column, dialect, is_bytes };
        sheet.drop_empty_columns();
        Ok(sheet)
    }

    /// Spreadsheets save margins, and Canvas would find its columns out of place.
    fn drop_empty_columns(&mut self) {
        for column in (0..self.headings.len()).rev() {
            let has_no_cells = self.rows.iter().all(|row| row.cells[column].trim().is_empty());
            if has_no_cells && self.headings[column].trim().is_empty() {
                self.headings.remove(column);
                for row in &mut self.rows {
                    row.cells.remove(column);
                }
                if column < self.team_column {
                    self.team_column -= 1;
                }
            }
        }
    }

    pub fn insert_column(&mut self, column: usize, heading: &str) {
        self.headings.insert(column, heading.into());
        for row in &mut self.rows {
            row.cells.insert(column, String::new());
        }
        if column <= self.team_column {
            self.team_column += 1;
        }
    }

    /// `team`, and those such as `team 3.1`.
    pub fn team_columns(&self) -> Vec<usize> {
        let is_of_teams = |&column: &usize| {
            column == self.team_column || assignment_in(&self.headings[column]).is_some()
        };
        (0..self.headings.len()).filter(is_of_teams).collect()
    }

    /// The column that says who was in which team for this assignment alone.
    pub fn team_column_for(&self, assignment: &str) -> Result<Option<usize>> {
        let is_named = |name: &str| name.eq_ignore_ascii_case(assignment);
        let mut found = (0..self.headings.len())
            .filter(|&column| assignment_in(&self.headings[column]).is_some_and(is_named));
        let first = found.next();
        ensure!(found.next().is_none(), "it has two columns called {TEAM} {assignment}; keep one");
        Ok(first)
    }

    pub fn move_last(&mut self, column: usize) {
        self.headings[column..].rotate_left(1);
        for row in &mut self.rows {
            row.cells[column..].rotate_left(1);
        }
        if self.team_column == column {
            self.team_column = self.headings.len() - 1;
        } else if self.team_column > column {
            self.team_column -= 1;
        }
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        // Canvas would take the mark for a part of this heading, which it needs exactly.
        let start = if self.headings[0] == "LastName" { "" } else { BYTE_ORDER_MARK };
        let mut rows = vec![self.headings];
        rows.extend(self.rows.into_iter().map(|row| row.cells));
        let csv = dialect::csv(&rows, self.dialect);
        if !self.is_bytes {
            return Ok(format!("{start}{csv}").into());
        }
        let (bytes, _, has_unmappable) = AS_BYTES.encode(&csv);
        ensure!(
            !has_unmappable,
            "an assignment's name needs UTF-8; name the file's code page with --encoding"
        );
        Ok(bytes.into())
    }
}

fn is_team(heading: &str) -> bool {
    heading.trim().eq_ignore_ascii_case(TEAM)
}

/// `3.1` for `team 3.1`, `teams3.1`, `team (3.1)` and `3.1 team`.
pub fn assignment_in(heading: &str) -> Option<&str> {
    let is_separator = |c: char| !c.is_alphanumeric();
    let heading = heading.trim();
    let names_team = |word: &str| is_team(word.strip_suffix(['s', 'S']).unwrap_or(word));
    let (first, rest) = heading.split_at(heading.find(|c: char| !c.is_alphabetic())?);
    let (start, last) = heading.split_at(heading.trim_end_matches(char::is_alphabetic).len());
    let name = match first {
        _ if names_team(first) => rest,
        "" if names_team(last) => start,
        _ => return None,
    };
    Some(name.trim_matches(is_separator))
}

/// The rows that hold anything.
fn split(content: &str, separator: u8) -> Result<Vec<SheetRow>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(content.as_bytes());
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record?;
        let Some(position) = record.position() else { continue };
        // The position is that of the empty lines before the record.
        let rest = content.bytes().skip(position.byte() as usize);
        let line = position.line() as usize + rest.take_while(|&byte| byte == b'\n').count();
        if record.iter().any(|cell| !cell.trim().is_empty()) {
            rows.push(SheetRow { line, cells: record.iter().map(String::from).collect() });
        }
    }
    Ok(rows)
}

/// The reader takes all that follows an open quote for one cell, and says nothing.
fn ensure_quotes_close(content: &str, rows: &[SheetRow]) -> Result<()> {
    if !content.matches('"').count().is_multiple_of(2)
        && let Some(row) = rows.iter().rfind(|row| row.cells.iter().any(|cell| cell.contains('\n')))
    {
        bail!("a quote on line {} is not closed", row.line);
    }
    Ok(())
}

/// Semicolons come with decimal commas, unless the file shows otherwise. Canvas reads no tabs.
fn dialect_for(rows: &[SheetRow], separator: u8) -> Dialect {
    if separator != b';' {
        return Dialect::PLAIN;
    }
    let has_decimals = |mark: char| {
        let mut parts = rows.iter().flat_map(|row| &row.cells).filter_map(|c| c.split_once(mark));
        parts.any(|(whole, part)| whole.parse::<i64>().is_ok() && part.parse::<u64>().is_ok())
    };
    let decimal_mark = if has_decimals('.') && !has_decimals(',') { '.' } else { ',' };
    Dialect { separator: ';', decimal_mark }
}
