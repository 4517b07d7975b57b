//! YAML 1.2 with its core schema, as a stream of JSON.

use std::collections::HashMap;
use std::ops::Range;

use compare::json::{MAX_NESTING, Place};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Tag};

use super::formats::{decimal, quoted};
use super::{LARGEST_TABLE, TableError};

#[derive(Default)]
struct Writer {
    json: String,
    open: Vec<Collection>,
    /// Where in `json` each anchor's value is.
    anchors: HashMap<usize, Range<usize>>,
}

struct Collection {
    is_mapping: bool,
    anchor: usize,
    start: usize,
    /// Keys count too.
    nodes: usize,
}

pub fn as_json(text: &str) -> Result<String, TableError> {
    let fault = |message: String, at: &Marker| {
        let line: usize =
            text.split_inclusive('\n').take(at.line().saturating_sub(1)).map(str::len).sum();
        let start = line + text[line..].chars().take(at.col()).map(char::len_utf8).sum::<usize>();
        TableError { message, place: Some(Place::of(text, start..start)) }
    };
    let mut writer = Writer::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            fault(format!("this is not YAML: {}", error.info()), error.marker())
        })?;
        writer.take(event).map_err(|message| fault(message, &span.start))?;
    }
    Ok(writer.json)
}

impl Writer {
    fn take(&mut self, event: Event) -> Result<(), String> {
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_key = self.begin_node();
                let start = self.json.len();
                self.json +=
                    &if is_key { quoted(&text) } else { scalar(&text, style, tag.as_deref()) };
                self.note_anchor(anchor, start);
            }
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor).ok_or("this value holds itself")?.clone();
                if self.begin_node() && !self.json[value.clone()].starts_with('"') {
                    return Err(ODD_KEY.into());
                }
                if (self.json.len() + value.len()) as u64 > LARGEST_TABLE {
                    return Err(format!(
                        "with this alias the table is larger than the limit of {}",
                        text::size(LARGEST_TABLE)
                    ));
                }
                self.json.extend_from_within(value);
            }
            Event::SequenceStart(anchor, _) => self.open(false, anchor)?,
            Event::MappingStart(anchor, _) => self.open(true, anchor)?,
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Collection { is_mapping, anchor, start, .. }) = self.open.pop() else {
                    return Ok(());
                };
                self.json.push(if is_mapping { '}' } else { ']' });
                self.note_anchor(anchor, start);
            }
            Event::DocumentEnd => self.json.push('\n'),
            _ => {}
        }
        Ok(())
    }

    /// Writes what parts it from the one before, and says whether it is a key.
    fn begin_node(&mut self) -> bool {
        let Some(parent) = self.open.last_mut() else { return false };
        let is_key = parent.is_mapping && parent.nodes.is_multiple_of(2);
        if parent.nodes > 0 {
            self.json.push(if parent.is_mapping && !is_key { ':' } else { ',' });
        }
        parent.nodes += 1;
        is_key
    }

    fn open(&mut self, is_mapping: bool, anchor: usize) -> Result<(), String> {
        if self.begin_node() {
            return Err(ODD_KEY.into());
        }
        if self.open.len() == MAX_NESTING {
            return Err(format!("values may be nested at most {MAX_NESTING} levels deep"));
        }
        self.open.push(Collection { is_mapping, anchor, start: self.json.len(), nodes: 0 });
        self.json.push(if is_mapping { '{' } else { '[' });
        Ok(())
    }

    fn note_anchor(&mut self, anchor: usize, start: usize) {
        if anchor != 0 {
            self.anchors.insert(anchor, start..self.json.len());
        }
    }
}

const ODD_KEY: &str = "a key must be a string or a number, as jq has no other";

/// `.inf` and `.nan` stay strings, since JSON lacks them.
fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> String {
    let is_string = match tag {
        Some(tag) if tag.is_yaml_core_schema() => {
            !["null", "bool", "int", "float"].contains(&&*tag.suffix)
        }
        Some(_) => true,
        None => style != ScalarStyle::Plain,
    };
    let in_base = |prefix, radix| {
        let digits = text.strip_prefix(prefix).filter(|digits| !digits.starts_with('+'))?;
        Some(u128::from_str_radix(digits, radix).ok()?.to_string())
    };
    match text {
        _ if is_string => quoted(text),
        "" | "~" | "null" | "Null" | "NULL" => "null".into(),
        "true" | "True" | "TRUE" => "true".into(),
        "false" | "False" | "FALSE" => "false".into(),
        _ => {
            decimal(text).or(in_base("0x", 16)).or(in_base("0o", 8)).unwrap_or_else(|| quoted(text))
        }
    }
}
