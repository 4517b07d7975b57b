//! Each format of table as a stream of JSON, in which numbers and the order of keys stay as they are.

use std::borrow::Cow;
use std::fmt::Write;

use compare::json::Place;
use toml::de::{DeTable, DeValue};

use super::{TableError, yaml};
use crate::settings::TableFormat;

pub fn as_json(
    text: &str,
    format: TableFormat,
    has_tabs: bool,
) -> Result<Cow<'_, str>, TableError> {
    Ok(match format {
        TableFormat::Json => text.into(),
        TableFormat::Yaml => yaml::as_json(text)?.into(),
        TableFormat::Toml => from_toml(&text.replace("\r\n", "\n"))?.into(),
        TableFormat::Csv => from_csv(&with_unix_breaks(text), has_tabs)?.into(),
        TableFormat::Text => quoted(&with_unix_breaks(text)).into(),
    })
}

/// A file that has any LF alone means its CRs.
pub fn with_unix_breaks(text: &str) -> Cow<'_, str> {
    let breaks = text.matches("\r\n").count();
    if breaks > 0 && breaks == text.matches('\n').count() {
        text.replace("\r\n", "\n").into()
    } else {
        text.into()
    }
}

pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// In JSON's spelling. `None` unless it is a sign, digits around any point, and any exponent.
pub fn decimal(text: &str) -> Option<String> {
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let power =
        exponent.get(1..).map_or("0", |power| power.strip_prefix(['-', '+']).unwrap_or(power));
    let are_digits =
        [whole, fraction, power].iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
    if !are_digits || power.is_empty() || (whole.is_empty() && fraction.is_empty()) {
        return None;
    }
    let whole =
        Some(whole.trim_start_matches('0')).filter(|whole| !whole.is_empty()).unwrap_or("0");
    let point = if fraction.is_empty() { "" } else { "." };
    Some(format!("{sign}{whole}{point}{fraction}{exponent}"))
}

fn from_csv(text: &str, has_tabs: bool) -> Result<String, TableError> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true);
    if has_tabs {
        reader.delimiter(b'\t').quoting(false);
    } else if text.lines().next().is_some_and(|row| !row.contains(',') && row.contains([';', '\t']))
    {
        let message = "the first row has no comma; save it with commas, or with tabs as .tsv, or give --table text";
        return Err(TableError { message: message.into(), place: Some(Place::of(text, 0..0)) });
    }
    // The reader takes all that follows an open quote for one cell, and says nothing.
    let ended = format!("{text}\n\0");
    let mut rows =
        reader.from_reader(ended.as_bytes()).into_records().map_while(Result::ok).peekable();
    let mut json = String::new();
    while let Some(row) = rows.next() {
        if row.len() == 1 && row[0].trim().is_empty() {
            continue;
        } else if rows.peek().is_some() {
            let _ = writeln!(json, "{}", serde_json::Value::from_iter(&row));
        } else if row.as_slice() != "\0" {
            let start = row.position().map_or(0, |position| position.byte() as usize);
            let place = Some(Place::of(text, start..start));
            return Err(TableError { message: "a quote in this row is not closed".into(), place });
        }
    }
    Ok(json)
}

fn from_toml(text: &str) -> Result<String, TableError> {
    let table = DeTable::parse(text).map_err(|error| TableError {
        message: format!("this is not TOML: {}", error.message()),
        place: Some(Place::of(text, error.span().unwrap_or_default())),
    })?;
    Ok(toml_value(&DeValue::Table(table.into_inner())))
}

/// What JSON lacks becomes a string: a date, `inf` and `nan`.
fn toml_value(value: &DeValue) -> String {
    let number = |text: &str| decimal(text).unwrap_or_else(|| quoted(text));
    match value {
        DeValue::String(text) => quoted(text),
        DeValue::Integer(integer) => {
            match u128::from_str_radix(integer.as_str(), integer.radix()) {
                Ok(value) => value.to_string(),
                Err(_) => number(&integer.to_string()),
            }
        }
        DeValue::Float(float) => number(float.as_str()),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Datetime(time) => quoted(&time.to_string()),
        DeValue::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| toml_value(item.get_ref())).collect();
            format!("[{}]", items.join(","))
        }
        DeValue::Table(table) => {
            let mut members = Vec::from_iter(table);
            members.sort_by_key(|(key, _)| key.span().start);
            let members = members.iter().map(|(key, value)| {
                format!("{}:{}", quoted(key.get_ref()), toml_value(value.get_ref()))
            });
            format!("{{{}}}", members.collect::<Vec<_>>().join(","))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use TableFormat::*;

    #[test]
    fn each_format_keeps_its_numbers_and_its_order() {
        for (format, text, json) in [
            (
                Yaml,
                "z: no\na: [~, True, '1', !!str 2, 0x1F, 0o17, 010, +.50, 1e400, 1_0, .inf]\nb:",
                r#"{"z":"no","a":[null,true,"1","2",31,15,10,0.50,1e400,"1_0",".inf"],"b":null}"#,
            ),
            (
                Yaml,
                "- &a {1: 12345678901234567890123.10}\n- *a\n---\n|\r\n  x\r\n",
                "[{\"1\":12345678901234567890123.10},{\"1\":12345678901234567890123.10}]\n\"x\\n\"",
            ),
            (
                Toml,
                "z = [0xff, -1_000, +1_0.10e+2, -inf, 2021-04-13]\n[[a]]\nb = '''\r\nx\r\n'''",
                r#"{"z":[255,-1000,10.10e+2,"-inf","2021-04-13"],"a":[{"b":"x\n"}]}"#,
            ),
            (Csv, "a,\"b,\r\n\"\"\"\r\n\r\n007", "[\"a\",\"b,\\n\\\"\"]\n[\"007\"]"),
            (Text, "a\r\nb\r\n", r#""a\nb\n""#),
            (Text, "a\r\nb\n", r#""a\r\nb\n""#),
        ] {
            assert_eq!(as_json(text, format, false).unwrap().trim_end(), json);
        }
    }

    #[test]
    fn a_fault_has_its_line() {
        let laughs = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1));
        let laughs = format!("a0: &a0 ha\n{}", String::from_iter(laughs));
        for (format, text, line, complaint) in [
            (Yaml, "é: 1\nb: [1\nc: 2", 3, "not YAML"),
            (Yaml, "a: 1\n[b]: 2", 2, "a key must be"),
            (Yaml, "a: &a [*a]", 1, "holds itself"),
            (Yaml, &laughs, 17, "larger than"),
            (Yaml, &"[".repeat(200), 1, "nested"),
            (Toml, "a = 1\na = 2", 2, "not TOML"),
            (Csv, "a;1\nb;2,5", 1, "no comma"),
            (Csv, "a\nb,\"c\nd", 2, "not closed"),
        ] {
            let error = as_json(text, format, false).unwrap_err();
            assert_eq!(error.place.unwrap().line, line, "{}", error.message);
            assert!(error.message.contains(complaint), "{}", error.message);
        }
    }
}
