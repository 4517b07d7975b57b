//! JSON text to jaq's values, with keys in their order and numbers as they are written.
//!
//! jaq's own reader has no limit on depth, drops the sign of `-0` and takes quadratic time on a
//! long integer, and serde_json respells numbers. So serde_json only checks the syntax.

use bytes::Bytes;
use jaq_json::{Map, Rc, Val};
use serde::de::IgnoredAny;

use super::datum::{Datum, number_as_written};
use crate::json::{self, LocatedError, MAX_NESTING, Place, Tokens};

pub fn single(text: &str) -> Result<Datum, String> {
    serde_json::from_str::<IgnoredAny>(text).map_err(|_| "it is not one JSON value")?;
    let val = Reader::new(text).next_value(0).map_err(|error| error.message)?;
    Ok(Datum::new(val.unwrap_or_default(), MAX_NESTING))
}

pub fn stream(
    text: &str,
) -> Result<impl Iterator<Item = Result<Datum, LocatedError>>, LocatedError> {
    for value in serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>() {
        value.map_err(|error| explain(text, &error))?;
    }
    let mut reader = Reader::new(text);
    let vals = std::iter::from_fn(move || reader.next_value(0).transpose());
    Ok(vals.map(|val| Ok(Datum::new(val?, MAX_NESTING))))
}

/// Reads a text whose syntax has been checked.
struct Reader<'a> {
    text: &'a str,
    tokens: Tokens<'a>,
    /// A copy that strings share, so that each needs no buffer of its own.
    bytes: Bytes,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, tokens: Tokens::new(text), bytes: Bytes::copy_from_slice(text.as_bytes()) }
    }

    /// `None` at the end of the text, or of the enclosing array or object.
    fn next_value(&mut self, depth: usize) -> Result<Option<Val>, LocatedError> {
        let Some(token) = self.tokens.find(|token| !matches!(token.as_bytes(), [b',' | b':']))
        else {
            return Ok(None);
        };
        let start = token.as_ptr().addr() - self.text.as_ptr().addr();
        let end = start + token.len();
        let error = |message| LocatedError { message, place: Place::of(self.text, start..end) };
        Ok(Some(match token.as_bytes()[0] {
            b']' | b'}' => return Ok(None),
            b'[' | b'{' if depth == MAX_NESTING => {
                let message = format!("values may be nested at most {MAX_NESTING} levels deep");
                return Err(error(message));
            }
            b'[' => {
                let mut items = Vec::new();
                while let Some(item) = self.next_value(depth + 1)? {
                    items.push(item);
                }
                Val::Arr(Rc::new(items))
            }
            b'{' => {
                let mut members = Map::default();
                while let Some(key) = self.next_value(depth + 1)? {
                    members.insert(key, self.next_value(depth + 1)?.unwrap_or_default());
                }
                Val::obj(members)
            }
            b'"' if !token.contains('\\') => Val::utf8_str(self.bytes.slice(start + 1..end - 1)),
            // The check of the syntax lets only this one fault through.
            b'"' => match serde_json::from_str::<String>(token) {
                Ok(text) => Val::utf8_str(text),
                Err(_) => return Err(error("this string holds half a surrogate pair".into())),
            },
            b'n' => Val::Null,
            b't' | b'f' => Val::Bool(token == "true"),
            _ => number_as_written(token),
        }))
    }
}

fn explain(text: &str, error: &serde_json::Error) -> LocatedError {
    // The usual reader words it better, unless it stops early at a key, which may repeat here.
    if let Err(usual) = json::parse(text)
        && !usual.message.contains("is repeated")
    {
        return LocatedError { message: usual.message, place: usual.place };
    }
    let (complaint, at) = json::complaint_and_offset(text, error);
    let message = format!("this is not JSON: {complaint}");
    LocatedError { message, place: Place::of(text, at..at + 1) }
}
