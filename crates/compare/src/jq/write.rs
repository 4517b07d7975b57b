//! jaq's values to JSON text. jaq's own writer also prints what is not JSON, and cannot be stopped.

use std::borrow::Cow;

use jaq_json::{Num, Val};

use super::limits;

const BRIEF_LENGTH: usize = 60;
/// From here on jq, too, prints a whole float with an exponent.
const LARGEST_PLAIN_FLOAT: f64 = 1e17;

#[derive(Default)]
struct Writer {
    out: Vec<u8>,
    sorts_keys: bool,
    /// Writes something for what JSON cannot hold.
    is_lenient: bool,
    /// Leaves out what would come well after this many bytes.
    cut_after: Option<usize>,
}

pub fn compact(val: &Val) -> Result<String, String> {
    Writer::default().finish(val)
}

pub fn with_sorted_keys(val: &Val) -> Result<String, String> {
    Writer { sorts_keys: true, ..Writer::default() }.finish(val)
}

/// For `tostring`, which cannot fail.
pub fn lenient(val: &Val) -> String {
    Writer { is_lenient: true, ..Writer::default() }.finish(val).unwrap_or_default()
}

pub fn brief(val: &Val) -> String {
    let cut_after = Some((BRIEF_LENGTH + 1) * size_of::<char>());
    let writer = Writer { is_lenient: true, cut_after, ..Writer::default() };
    text::clip(&writer.finish(val).unwrap_or_default(), BRIEF_LENGTH)
}

pub fn text_of(val: &Val) -> Result<&str, &'static str> {
    let (Val::TStr(bytes) | Val::BStr(bytes)) = val else { return Err("a key is not a string") };
    str::from_utf8(bytes).map_err(|_| "a string that is not UTF-8 is not JSON")
}

pub fn number_text(number: &Num) -> Result<Cow<'_, str>, String> {
    match *number {
        Num::Dec(ref written) => Ok(written.as_str().into()),
        Num::Float(float) if !float.is_finite() => Err(format!("{number} is not a JSON number")),
        Num::Float(float) if float.fract() == 0.0 && float.abs() < LARGEST_PLAIN_FLOAT => {
            Ok(float.to_string().into())
        }
        _ => Ok(number.to_string().into()),
    }
}

impl Writer {
    fn finish(mut self, val: &Val) -> Result<String, String> {
        self.out.reserve(128);
        self.value(val)?;
        String::from_utf8(self.out).map_err(|error| error.to_string())
    }

    fn is_full(&self) -> bool {
        self.cut_after.is_some_and(|limit| self.out.len() > limit)
    }

    fn value(&mut self, val: &Val) -> Result<(), String> {
        limits::step();
        match val {
            Val::Null => self.out.extend(b"null"),
            Val::Bool(true) => self.out.extend(b"true"),
            Val::Bool(false) => self.out.extend(b"false"),
            Val::Num(number) => match number_text(number) {
                Ok(text) => self.out.extend(text.as_bytes()),
                Err(_) if self.is_lenient => self.out.extend(number.to_string().as_bytes()),
                Err(message) => return Err(message),
            },
            Val::TStr(bytes) | Val::BStr(bytes) if self.is_lenient => {
                let kept = bytes.len().min(self.cut_after.unwrap_or(usize::MAX));
                self.string(&String::from_utf8_lossy(&bytes[..kept]))?;
            }
            Val::TStr(_) | Val::BStr(_) => self.string(text_of(val)?)?,
            Val::Arr(items) => self.array(items)?,
            Val::Obj(members) if self.sorts_keys => {
                let mut members: Vec<_> = members.iter().collect();
                members.sort_by_key(|&(key, _)| key);
                self.object(members.into_iter())?;
            }
            Val::Obj(members) => self.object(members.iter())?,
        }
        Ok(())
    }

    fn string(&mut self, text: &str) -> Result<(), String> {
        serde_json::to_writer(&mut self.out, text).map_err(|error| error.to_string())
    }

    fn array(&mut self, items: &[Val]) -> Result<(), String> {
        self.out.push(b'[');
        for (index, item) in items.iter().enumerate() {
            if self.is_full() {
                break;
            }
            if index > 0 {
                self.out.push(b',');
            }
            self.value(item)?;
        }
        self.out.push(b']');
        Ok(())
    }

    fn object<'a>(
        &mut self,
        members: impl Iterator<Item = (&'a Val, &'a Val)>,
    ) -> Result<(), String> {
        self.out.push(b'{');
        for (index, (key, value)) in members.enumerate() {
            if self.is_full() {
                break;
            }
            if index > 0 {
                self.out.push(b',');
            }
            self.value(key)?;
            self.out.push(b':');
            self.value(value)?;
        }
        self.out.push(b'}');
        Ok(())
    }
}
