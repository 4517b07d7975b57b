//! Paths into a value, and patterns that match them.

use std::str::FromStr;

use serde::Serialize;

use super::{Value, value::quoted};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Index(usize),
    Key(Box<str>),
}

impl Value {
    /// The way to `part`, which must be a reference into this very tree.
    pub fn path_to(&self, part: &Value) -> Option<Vec<Step>> {
        let (step, rest) = match self {
            _ if std::ptr::eq(self, part) => return Some(Vec::new()),
            Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| {
                item.path_to(part).map(|rest| (Step::Index(index), rest))
            })?,
            Value::Object(members) => members.iter().find_map(|(key, item)| {
                item.path_to(part).map(|rest| (Step::Key(key.clone()), rest))
            })?,
            _ => return None,
        };
        Some([vec![step], rest].concat())
    }
}

/// The path as a JSON Pointer (RFC 6901).
pub fn pointer(path: &[Step]) -> String {
    let segment = |step: &Step| match step {
        Step::Index(index) => format!("/{index}"),
        Step::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
    };
    path.iter().map(segment).collect()
}

/// The path as people write it: `.black[10]`.
pub(super) fn readable(path: &[Step]) -> String {
    let is_word = |key: &str| {
        !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
    };
    let segment = |step: &Step| match step {
        Step::Index(index) => format!("[{index}]"),
        Step::Key(key) if is_word(key) => format!(".{}", text::clip(key, 40)),
        Step::Key(key) => format!("[{}]", quoted(&text::clip(key, 40))),
    };
    text::clip_start(&path.iter().map(segment).collect::<String>(), 120)
}

/// A JSON Pointer in which a `*` segment stands for any key or index.
#[derive(Clone, Debug, Serialize)]
pub struct Pattern(pub(super) Vec<String>);

impl FromStr for Pattern {
    type Err = String;

    fn from_str(pointer: &str) -> Result<Self, String> {
        let mut segments = pointer.split('/');
        if segments.next() != Some("") {
            return Err("a JSON Pointer starts with /, as in /moves; '' is the whole reply".into());
        }
        if pointer.split('~').skip(1).any(|rest| !rest.starts_with(['0', '1'])) {
            return Err("in a JSON Pointer, write ~ as ~0 and a / within a key as ~1".into());
        }
        Ok(Self(segments.map(|segment| segment.replace("~1", "/").replace("~0", "~")).collect()))
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let steps: Vec<Step> = self.0.iter().map(|key| Step::Key(key.as_str().into())).collect();
        f.write_str(&pointer(&steps))
    }
}
