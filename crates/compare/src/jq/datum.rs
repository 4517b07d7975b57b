//! The value that filters work on: jaq's own, with a bound on its depth.
//!
//! Dropping or comparing a value recurses where no limit is checked, so a value that is too deep,
//! as `def f: [.] | f; f` would build, must never come to exist. jaq's `Val` has no place for that
//! bound, and jaq has no hook in its operators, so this wraps it and forwards to it.

use std::cmp::Ordering;
use std::fmt;

use jaq_core::val::Range;
use jaq_json::{Num, Rc, Val};
use jaq_std::ValT as _;

use super::exact_order;
use super::limits::{self, MAX_NESTING, Stop};
use super::write::{self, Style};

pub type Error = jaq_core::Error<Datum>;

/// Longer integers are kept as text, because reading one takes quadratic time.
pub const MAX_INTEGER_DIGITS: usize = 10_000;

#[derive(Clone, Default)]
pub struct Datum {
    pub(super) val: Val,
    /// At least the real depth. It is measured only when it seems to pass the limit.
    pub(super) depth: usize,
}

impl Datum {
    pub(super) fn new(val: Val, mut depth: usize) -> Self {
        limits::step();
        if !matches!(val, Val::Arr(_) | Val::Obj(_)) {
            return Self::scalar(val);
        }
        if depth > MAX_NESTING {
            depth = measure_depth(&val);
        }
        if depth > MAX_NESTING {
            limits::stop(Stop::Nesting);
        }
        Self { val, depth }
    }

    pub(super) fn scalar(val: Val) -> Self {
        Self { val, depth: 0 }
    }

    /// Every key must be a string.
    pub(super) fn object(members: impl IntoIterator<Item = (Val, Self)>) -> Self {
        let mut deepest = 0;
        let members = members.into_iter().inspect(|(_, value)| deepest = deepest.max(value.depth));
        let val = Val::obj(members.map(|(key, value)| (key, value.val)).collect());
        Self::new(val, deepest + 1)
    }

    /// An element or member of a value of this depth.
    pub(super) fn child(val: Val, parent_depth: usize) -> Self {
        Self::new(val, parent_depth.saturating_sub(1))
    }

    /// jq's name for the type.
    pub(super) fn kind(&self) -> &'static str {
        match self.val {
            Val::Null => "null",
            Val::Bool(_) => "boolean",
            Val::Num(_) => "number",
            Val::TStr(_) | Val::BStr(_) => "string",
            Val::Arr(_) => "array",
            Val::Obj(_) => "object",
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.val, Val::Null)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.val, Val::Num(_))
    }

    pub fn as_boolean(&self) -> Option<bool> {
        if let Val::Bool(truth) = self.val { Some(truth) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        write::text_of(&self.val).ok()
    }

    pub fn elements(&self) -> Option<impl Iterator<Item = Self>> {
        let Val::Arr(items) = &self.val else { return None };
        Some(items.iter().map(|item| Self::child(item.clone(), self.depth)))
    }

    pub fn keys(&self) -> Option<impl Iterator<Item = &str>> {
        let Val::Obj(members) = &self.val else { return None };
        Some(members.keys().map(|key| write::text_of(key).unwrap_or("\u{fffd}")))
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        let Val::Obj(members) = &self.val else { return None };
        // To look a key up by its hash, it would first have to be made into a value.
        let (_, value) =
            members.iter().find(|(other, _)| other.as_bytes() == Some(key.as_bytes()))?;
        Some(Self::child(value.clone(), self.depth))
    }

    /// Compact JSON, with keys in their own order.
    pub fn to_json(&self) -> Result<String, String> {
        write::to_text(&self.val, Style::Compact)
    }

    /// For `tojson` and `tostring`, which cannot fail.
    pub(super) fn to_json_string(&self) -> Self {
        write::to_text(&self.val, Style::Lenient).unwrap_or_default().into()
    }
}

fn measure_depth(val: &Val) -> usize {
    limits::step();
    match val {
        Val::Arr(items) => 1 + items.iter().map(measure_depth).max().unwrap_or(0),
        Val::Obj(members) => 1 + members.values().map(measure_depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// A number that prints as `token`, which has JSON's syntax.
pub fn number_as_written(token: &str) -> Val {
    // An integer has no negative zero.
    if token != "-0"
        && !token.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E'))
        && token.len() <= MAX_INTEGER_DIGITS
        && let Some(integer) = Num::from_str_radix(token, 10)
    {
        return Val::Num(integer);
    }
    Val::Num(Num::Dec(Rc::new(token.into())))
}

/// Only the start of a large value: jaq puts this into its error messages.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&write::brief(&self.val))
    }
}

impl PartialEq for Datum {
    fn eq(&self, other: &Self) -> bool {
        self.val == other.val && exact_order::of_ties(&self.val, &other.val).is_eq()
    }
}

impl Eq for Datum {}

impl PartialOrd for Datum {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Datum {
    fn cmp(&self, other: &Self) -> Ordering {
        limits::step();
        self.val.cmp(&other.val).then_with(|| exact_order::of_ties(&self.val, &other.val))
    }
}

macro_rules! from_scalars {
    ($($scalar:ty),*) => {$(
        impl From<$scalar> for Datum {
            fn from(scalar: $scalar) -> Self {
                Self::scalar(scalar.into())
            }
        }
    )*};
}

from_scalars!(bool, isize, usize, f64);

impl From<String> for Datum {
    fn from(text: String) -> Self {
        Self::scalar(Val::utf8_str(text))
    }
}

/// A slice as a step of a path.
impl From<Range<Self>> for Datum {
    fn from(range: Range<Self>) -> Self {
        let ends = [("start", range.start), ("end", range.end)];
        Self::object(ends.map(|(key, end)| (Val::utf8_str(key), end.unwrap_or_default())))
    }
}

impl FromIterator<Self> for Datum {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        let mut deepest = 0;
        let mut vals = Vec::new();
        for item in items {
            deepest = deepest.max(item.depth);
            vals.push(item.val);
        }
        Self::new(Val::Arr(Rc::new(vals)), deepest + 1)
    }
}

impl jaq_std::ValT for Datum {
    fn into_seq<S: FromIterator<Self>>(self) -> Result<S, Self> {
        let items = self.elements().map(Iterator::collect);
        items.ok_or(self)
    }

    fn is_int(&self) -> bool {
        self.val.is_int()
    }

    fn as_isize(&self) -> Option<isize> {
        if self.is_int() {
            return self.val.as_isize();
        }
        // To jq, `4 / 2` is as good an integer as `2`.
        let float = self.as_f64()?;
        let integer = float as isize;
        if integer as f64 == float { Some(integer) } else { None }
    }

    fn as_f64(&self) -> Option<f64> {
        self.val.as_f64()
    }

    fn is_utf8_str(&self) -> bool {
        self.val.is_utf8_str()
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        self.val.as_bytes()
    }

    fn as_sub_str(&self, part: &[u8]) -> Self {
        Self::scalar(self.val.as_sub_str(part))
    }

    fn from_utf8_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self::scalar(Val::from_utf8_bytes(bytes))
    }
}
