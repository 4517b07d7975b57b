//! The JSON tree. `==` is equality as JSON: key order and number spelling do not count.

use std::fmt::{self, Write};

use super::Number;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Null,
    Bool(bool),
    Number(Number),
    String(Box<str>),
    Array(Box<[Value]>),
    /// Sorted by key, and no key twice.
    Object(Box<[(Box<str>, Value)]>),
}

pub type Digest = [u8; 32];

impl Value {
    pub fn array<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }

    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let mut members: Box<[(Box<str>, Value)]> =
            members.into_iter().map(|(key, value)| (key.into(), value)).collect();
        members.sort_by(|a, b| a.0.cmp(&b.0));
        Self::Object(members)
    }

    pub fn as_array(&self) -> Option<&[Value]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&[(Box<str>, Value)]> {
        if let Self::Object(members) = self { Some(members) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The value of a number written as a plain integer: not `6.0`.
    pub fn as_plain_integer(&self) -> Option<i64> {
        if let Self::Number(Number::Plain(integer)) = self { Some(*integer) } else { None }
    }

    /// The value of a whole number, however it was written.
    pub fn as_integer(&self) -> Option<i64> {
        if let Self::Number(number) = self { number.as_integer() } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        let members = self.as_object()?;
        Some(&members[members.binary_search_by(|(other, _)| (**other).cmp(key)).ok()?].1)
    }

    /// The compact form cut to about `limit` bytes, at a cost that the value's size does not set.
    pub fn brief(&self, limit: usize) -> String {
        struct Bounded {
            text: String,
            limit: usize,
        }
        impl Write for Bounded {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                for c in text.chars() {
                    if self.text.len() >= self.limit {
                        self.text.push('…');
                        return Err(fmt::Error);
                    }
                    self.text.push(c);
                }
                Ok(())
            }
        }
        let mut out = Bounded { text: String::new(), limit };
        let _ = write!(out, "{self}");
        out.text
    }

    fn write_canonical(&self, out: &mut Vec<u8>) {
        fn write_text(text: &str, out: &mut Vec<u8>) {
            out.push(b'"');
            out.extend(text.as_bytes());
            out.push(0xff); // UTF-8 never holds this byte.
        }
        match self {
            Self::Null => out.push(b'n'),
            Self::Bool(truth) => out.push(if *truth { b't' } else { b'f' }),
            Self::Number(number) => number.write_canonical(out),
            Self::String(text) => write_text(text, out),
            Self::Array(items) => {
                out.push(b'[');
                for item in items {
                    item.write_canonical(out);
                }
                out.push(b']');
            }
            Self::Object(members) => {
                out.push(b'{');
                for (key, value) in members {
                    write_text(key, out);
                    value.write_canonical(out);
                }
                out.push(b'}');
            }
        }
    }
}

/// A hash that two streams share exactly when they are equal as JSON.
pub fn digest(values: &[Value]) -> Digest {
    let mut bytes = Vec::with_capacity(256);
    for value in values {
        value.write_canonical(&mut bytes);
    }
    blake3::hash(&bytes).into()
}

/// A stream as a driver prints it: one compact value a line.
pub fn lines(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::to_string(text).expect("a string always serialises")
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(truth) => truth.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::String(text) => f.write_str(&quoted(text)),
            Self::Array(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_char(']')
            }
            Self::Object(members) => {
                f.write_char('{')?;
                for (index, (key, value)) in members.iter().enumerate() {
                    write!(f, "{}{}:{value}", comma(index), quoted(key))?;
                }
                f.write_char('}')
            }
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Number(Number::Plain(integer))
    }
}

impl From<u8> for Value {
    fn from(integer: u8) -> Self {
        i64::from(integer).into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}
