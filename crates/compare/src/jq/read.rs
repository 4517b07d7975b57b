//! JSON text to jaq's values, with keys in their order and numbers as they are written.
//!
//! jaq's own reader accepts much that is not JSON and has no limit on depth, and serde_json
//! respells numbers. So serde_json checks the syntax, and this builds the values.

use std::ops::Range;

use bytes::Bytes;
use jaq_json::{Map, Rc, Val};
use serde::de::IgnoredAny;

use super::datum::{Datum, number_as_written};
use crate::json::{self, LocatedError, Place};

/// As for every other JSON file.
const MAX_NESTING: usize = 127;

/// The values of a text whose syntax has been checked.
pub struct ValueStream<'a> {
    text: &'a str,
    /// A copy that strings share, so that each needs no buffer of its own.
    bytes: Bytes,
    at: usize,
}

pub fn single(text: &str) -> Result<Datum, String> {
    if serde_json::from_str::<IgnoredAny>(text).is_err() {
        return Err("it is not one JSON value".into());
    }
    ValueStream::of_checked(text).datum().map_err(|error| error.message)
}

impl<'a> ValueStream<'a> {
    pub fn new(text: &'a str) -> Result<Self, LocatedError> {
        for value in serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>() {
            value.map_err(|error| explain(text, &error))?;
        }
        Ok(Self::of_checked(text))
    }

    fn of_checked(text: &'a str) -> Self {
        Self { text, bytes: Bytes::copy_from_slice(text.as_bytes()), at: 0 }
    }

    fn datum(&mut self) -> Result<Datum, LocatedError> {
        Ok(Datum::new(self.value(0)?, MAX_NESTING))
    }

    /// The first byte of the next token. In checked text, commas and colons say nothing.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.bytes.get(self.at)? {
                b' ' | b'\t' | b'\n' | b'\r' | b',' | b':' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    fn value(&mut self, depth: usize) -> Result<Val, LocatedError> {
        match self.peek() {
            Some(b'[' | b'{') if depth == MAX_NESTING => {
                let message = format!("values may be nested at most {MAX_NESTING} levels deep");
                Err(self.error(self.at..self.at + 1, message))
            }
            Some(b'[') => self.array(depth + 1),
            Some(b'{') => self.object(depth + 1),
            Some(b'"') => self.string(),
            Some(b'n') => Ok(self.keyword("null", Val::Null)),
            Some(b't') => Ok(self.keyword("true", Val::Bool(true))),
            Some(b'f') => Ok(self.keyword("false", Val::Bool(false))),
            _ => Ok(self.number()),
        }
    }

    fn array(&mut self, depth: usize) -> Result<Val, LocatedError> {
        self.at += 1;
        let mut items = Vec::new();
        while self.peek().is_some_and(|byte| byte != b']') {
            items.push(self.value(depth)?);
        }
        self.at += 1;
        Ok(Val::Arr(Rc::new(items)))
    }

    fn object(&mut self, depth: usize) -> Result<Val, LocatedError> {
        self.at += 1;
        let mut members = Map::default();
        while self.peek() == Some(b'"') {
            members.insert(self.string()?, self.value(depth)?);
        }
        self.at += 1;
        Ok(Val::obj(members))
    }

    fn string(&mut self) -> Result<Val, LocatedError> {
        let start = self.at;
        let mut has_escape = false;
        self.at += 1;
        while let Some(&byte) = self.bytes.get(self.at)
            && byte != b'"'
        {
            if byte == b'\\' {
                has_escape = true;
                self.at += 1;
            }
            self.at += 1;
        }
        self.at += 1;
        if !has_escape {
            return Ok(Val::utf8_str(self.bytes.slice(start + 1..self.at - 1)));
        }
        // The check of the syntax lets only this one fault through.
        match serde_json::from_str::<String>(&self.text[start..self.at]) {
            Ok(text) => Ok(Val::utf8_str(text)),
            Err(_) => {
                Err(self.error(start..self.at, "this string holds half a surrogate pair".into()))
            }
        }
    }

    fn keyword(&mut self, word: &str, val: Val) -> Val {
        self.at += word.len();
        val
    }

    fn number(&mut self) -> Val {
        let start = self.at;
        while let Some(b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E') = self.bytes.get(self.at) {
            self.at += 1;
        }
        number_as_written(&self.text[start..self.at])
    }

    fn error(&self, span: Range<usize>, message: String) -> LocatedError {
        LocatedError { message, place: Place::of(self.text, span) }
    }
}

impl Iterator for ValueStream<'_> {
    type Item = Result<Datum, LocatedError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.peek()?;
        Some(self.datum())
    }
}

fn explain(text: &str, error: &serde_json::Error) -> LocatedError {
    // The usual reader words it better, unless it stops early at a key, which may repeat here.
    if let Err(usual) = json::parse(text)
        && !usual.message.contains("is repeated")
    {
        return LocatedError { message: usual.message, place: usual.place };
    }
    let earlier_lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let end = earlier_lines.map(str::len).sum::<usize>() + error.column();
    let full = error.to_string();
    let complaint = full.rsplit_once(" at line ").map_or(&*full, |(complaint, _)| complaint);
    LocatedError {
        message: format!("this is not JSON: {complaint}"),
        place: Place::of(text, end.saturating_sub(1)..end),
    }
}
