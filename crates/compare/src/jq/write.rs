//! jaq's values to JSON text.
//!
//! jaq's own writer cannot be stopped, prints NaN, and spells `4 / 2` and U+007F in ways that would
//! change the inputs of a table and the hashes in its ids.

use std::io::{self, Write};

use jaq_json::{Num, Val};

use super::limits;

const BRIEF_LENGTH: usize = 60;
/// From here on jq, too, prints a whole float with an exponent.
const LARGEST_PLAIN_FLOAT: f64 = 1e17;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Compact,
    SortedKeys,
    /// Writes something for what JSON cannot hold.
    Lenient,
}

pub fn to_text(val: &Val, style: Style) -> Result<String, String> {
    let mut out = Vec::with_capacity(128);
    write(&mut out, val, style).map_err(|error| error.to_string())?;
    String::from_utf8(out).map_err(|error| error.to_string())
}

pub fn brief(val: &Val) -> String {
    let mut out = io::Cursor::new([0; (BRIEF_LENGTH + 1) * size_of::<char>()]);
    // It fails once the buffer is full, however large the value is.
    let _ = write(&mut out, val, Style::Lenient);
    text::clip(&String::from_utf8_lossy(&out.get_ref()[..out.position() as usize]), BRIEF_LENGTH)
}

pub fn text_of(val: &Val) -> Result<&str, &'static str> {
    let (Val::TStr(bytes) | Val::BStr(bytes)) = val else { return Err("a key is not a string") };
    str::from_utf8(bytes).map_err(|_| "a string that is not UTF-8 is not JSON")
}

fn write(out: &mut impl Write, val: &Val, style: Style) -> io::Result<()> {
    limits::step();
    match val {
        Val::Null => out.write_all(b"null"),
        Val::Bool(truth) => write!(out, "{truth}"),
        Val::Num(Num::Int(integer)) => Ok(serde_json::to_writer(out, integer)?),
        Val::Num(Num::Float(float)) if !float.is_finite() && style != Style::Lenient => {
            Err(io::Error::other(format!("{val} is not a JSON number")))
        }
        Val::Num(Num::Float(float))
            if float.fract() == 0.0 && float.abs() < LARGEST_PLAIN_FLOAT =>
        {
            write!(out, "{float}")
        }
        Val::Num(number) => write!(out, "{number}"),
        Val::TStr(bytes) | Val::BStr(bytes) if style == Style::Lenient => {
            Ok(serde_json::to_writer(out, &String::from_utf8_lossy(bytes))?)
        }
        Val::TStr(_) | Val::BStr(_) => {
            Ok(serde_json::to_writer(out, text_of(val).map_err(io::Error::other)?)?)
        }
        Val::Arr(items) => list(out, b"[]", items.iter().map(|item| (None, item)), style),
        Val::Obj(members) => {
            let members = members.iter().map(|(key, value)| (Some(key), value));
            if style != Style::SortedKeys {
                return list(out, b"{}", members, style);
            }
            let mut members: Vec<_> = members.collect();
            members.sort_by_key(|&(key, _)| key);
            list(out, b"{}", members.into_iter(), style)
        }
    }
}

/// The values of an array, or those of an object with their keys.
fn list<'a>(
    out: &mut impl Write,
    &[opener, closer]: &[u8; 2],
    entries: impl Iterator<Item = (Option<&'a Val>, &'a Val)>,
    style: Style,
) -> io::Result<()> {
    out.write_all(&[opener])?;
    for (index, (key, value)) in entries.enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        if let Some(key) = key {
            write(out, key, style)?;
            out.write_all(b":")?;
        }
        write(out, value, style)?;
    }
    out.write_all(&[closer])
}
