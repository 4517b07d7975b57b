//! A gradebook as a CSV file that Canvas, Moodle and Excel all read.

use crate::outcome::Cents;

/// How a spreadsheet's language writes lists and numbers.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: char,
    pub decimal_mark: char,
}

impl Dialect {
    pub const PLAIN: Self = Self { separator: ',', decimal_mark: '.' };

    pub fn number(self, mark: Cents) -> String {
        format!("{:.2}", mark.points()).replace('.', &self.decimal_mark.to_string())
    }
}

/// Quotes only where it must: Canvas keeps the byte order mark, and rejects a quote after it.
pub fn csv(rows: &[Vec<String>], dialect: Dialect) -> String {
    let line = |row: &Vec<String>| {
        let fields: Vec<String> = row.iter().map(|text| field(text, dialect)).collect();
        fields.join(&dialect.separator.to_string()) + "\r\n"
    };
    rows.iter().map(line).collect()
}

fn field(text: &str, dialect: Dialect) -> String {
    let guard = if could_run(text) { "'" } else { "" };
    // A spreadsheet in another language splits at another separator.
    let could_split = text.contains([',', ';', '\t']) && !is_numeric(text);
    if could_split || text.contains([dialect.separator, '"', '\r', '\n']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

/// Importers need a negative mark, and Moodle's `-` for no mark, without an apostrophe.
fn could_run(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@']) && !is_numeric(text)
}

fn is_numeric(text: &str) -> bool {
    let text = text.trim();
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    unsigned.chars().all(|c| c.is_ascii_digit() || ".,% ".contains(c))
}
