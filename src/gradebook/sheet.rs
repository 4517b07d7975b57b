//! Reads the students' file as a spreadsheet saves it.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use encoding_rs::{Encoding, WINDOWS_1252};

use super::TEAM;
use crate::report::gradebook::Dialect;

#[derive(Clone, Copy)]
pub struct StudentsFile<'a> {
    pub path: &'a Path,
    /// For a file that is not Unicode.
    pub encoding: Option<&'static Encoding>,
}

/// Every row has a cell for each heading.
pub struct Sheet {
    pub headings: Vec<String>,
    pub rows: Vec<SheetRow>,
    pub team_column: usize,
    /// The one to write it in.
    pub dialect: Dialect,
}

pub struct SheetRow {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Sheet {
    pub fn read(file: StudentsFile, warnings: &mut Vec<String>) -> Result<Self> {
        let content = decode(file, warnings)?;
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
            return Self::new(headings.cells, below, separator);
        }
        bail!(
            "it has no column called {TEAM}; add one, and separate the columns with commas, semicolons or tabs"
        )
    }

    fn new(headings: Vec<String>, mut rows: Vec<SheetRow>, separator: u8) -> Result<Self> {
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
        let mut sheet = Self { headings, rows, team_column, dialect };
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

    pub fn move_team_column_last(&mut self) {
        self.headings[self.team_column..].rotate_left(1);
        for row in &mut self.rows {
            row.cells[self.team_column..].rotate_left(1);
        }
        self.team_column = self.headings.len() - 1;
    }

    pub fn into_rows(self) -> Vec<Vec<String>> {
        let mut rows = vec![self.headings];
        rows.extend(self.rows.into_iter().map(|row| row.cells));
        rows
    }
}

fn is_team(heading: &str) -> bool {
    heading.trim().eq_ignore_ascii_case(TEAM)
}

fn decode(file: StudentsFile, warnings: &mut Vec<String>) -> Result<String> {
    let bytes = std::fs::read(file.path)?;
    ensure!(!bytes.starts_with(b"PK\x03\x04"), "it is a workbook; save it as \"CSV UTF-8\"");
    let content = match text::decode(&bytes) {
        Ok(content) => content,
        Err(_) => {
            let (content, encoding, has_bad_bytes) =
                file.encoding.unwrap_or(WINDOWS_1252).decode(&bytes);
            ensure!(
                !has_bad_bytes,
                "it is not valid {}; save it as \"CSV UTF-8\"",
                encoding.name()
            );
            if file.encoding.is_none() {
                let sample = content.lines().find(|line| !line.is_ascii()).unwrap_or_default();
                warnings.push(format!(
                    "{} is not UTF-8, and was read as Western European; give --encoding if this looks wrong: {}",
                    text::of_name(file.path),
                    text::clip(sample, 60)
                ));
            }
            content
        }
    };
    ensure!(!content.contains('\0'), "it is not text that can be read; save it as \"CSV UTF-8\"");
    Ok(content.into_owned())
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
