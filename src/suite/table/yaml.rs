//! YAML 1.2 with its core schema and merge keys, as a stream of JSON.

use std::collections::HashMap;

use compare::json::{MAX_NESTING, Place};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Tag};

use super::formats::{decimal, quoted};
use super::{LARGEST_TABLE, TableError};

#[derive(Default)]
struct Writer {
    json: String,
    open: Vec<Collection>,
    anchors: HashMap<usize, String>,
    /// The bytes that were put aside in `anchors` and for merges.
    kept: usize,
}

#[derive(Default)]
struct Collection {
    is_mapping: bool,
    anchor: usize,
    start: usize,
    /// Keys count too.
    nodes: usize,
    /// Where in `json` the key `<<` begins, until its value has ended.
    merge_start: Option<usize>,
    /// The members of each mapping that is merged in, without the braces.
    merged: Vec<String>,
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
                let before = self.json.len();
                let is_key = self.begin_node();
                let start = self.json.len();
                self.json +=
                    &if is_key { quoted(&text) } else { scalar(&text, style, tag.as_deref()) };
                self.end_node(anchor, start, false)?;
                if let Some(parent) = self
                    .open
                    .last_mut()
                    .filter(|_| is_key && text == "<<" && style == ScalarStyle::Plain)
                {
                    parent.merge_start = Some(before);
                }
            }
            Event::Alias(anchor) => {
                let is_key = self.begin_node();
                let value = self.anchors.get(&anchor).ok_or("this value holds itself")?;
                if is_key && !value.starts_with('"') {
                    return Err(ODD_KEY.into());
                }
                let start = self.json.len();
                self.json += value;
                self.end_node(0, start, false)?;
            }
            Event::SequenceStart(anchor, _) => self.open(false, anchor)?,
            Event::MappingStart(anchor, _) => self.open(true, anchor)?,
            Event::SequenceEnd | Event::MappingEnd => self.close()?,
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
        self.open.push(Collection {
            is_mapping,
            anchor,
            start: self.json.len(),
            ..Collection::default()
        });
        self.json.push(if is_mapping { '{' } else { '[' });
        Ok(())
    }

    fn close(&mut self) -> Result<(), String> {
        let Some(Collection { is_mapping, anchor, start, merged, .. }) = self.open.pop() else {
            return Ok(());
        };
        if !merged.is_empty() {
            // Of equal keys in a table, the last counts.
            let own = self.json.split_off(start + 1);
            let parts = merged.into_iter().rev().chain([own]).filter(|part| !part.is_empty());
            self.json += &Vec::from_iter(parts).join(",");
        }
        self.json.push(if is_mapping { '}' } else { ']' });
        self.end_node(anchor, start, !is_mapping)
    }

    fn end_node(&mut self, anchor: usize, start: usize, is_sequence: bool) -> Result<(), String> {
        let node = &self.json[start..];
        if anchor != 0 {
            self.kept += node.len();
            self.anchors.insert(anchor, node.into());
        }
        let merging = match &mut self.open[..] {
            [.., parent] if parent.is_mapping => Some(parent).filter(|_| !is_sequence),
            [.., mapping, _] => Some(mapping),
            _ => None,
        };
        if let Some(mapping) = merging.filter(|mapping| mapping.merge_start.is_some()) {
            let members = node.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
            mapping.merged.push(members.ok_or("only mappings can be merged with <<")?.into());
            self.kept += node.len();
        }
        if let Some(parent) = self.open.last_mut()
            && let Some(merge_start) = parent.merge_start.take()
        {
            self.json.truncate(merge_start);
            parent.nodes -= 2;
        }
        if self.json.len().max(self.kept) as u64 > LARGEST_TABLE {
            return Err(format!(
                "with its aliases the table is larger than the limit of {}",
                text::size(LARGEST_TABLE)
            ));
        }
        Ok(())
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
