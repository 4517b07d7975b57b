//! A JSON value kept as text, to be written into a report and read back unchanged.
//!
//! serde_json's `RawValue` does this job, but refuses any object whose first key is
//! [`RAW_VALUE_KEY`], and a driver may print one. A tree will not do either: inside a report, the
//! deepest values would pass the limit on nesting. So this speaks `RawValue`'s protocol itself.

use std::fmt;

use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Value;

/// serde_json passes raw text as a struct of this name, with one field of this name.
const RAW_VALUE_KEY: &str = "$serde_json::private::RawValue";

/// Always one well-formed value.
#[derive(Clone, Debug)]
pub struct Verbatim(String);

impl From<&Value> for Verbatim {
    fn from(value: &Value) -> Self {
        Self(value.to_string())
    }
}

impl Serialize for Verbatim {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut raw = serializer.serialize_struct(RAW_VALUE_KEY, 1)?;
        raw.serialize_field(RAW_VALUE_KEY, &self.0)?;
        raw.end()
    }
}

impl<'de> Deserialize<'de> for Verbatim {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(RAW_VALUE_KEY, VerbatimVisitor)
    }
}

struct VerbatimVisitor;

impl<'de> Visitor<'de> for VerbatimVisitor {
    type Value = Verbatim;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Verbatim, A::Error> {
        match map.next_entry::<IgnoredAny, String>()? {
            Some((_, text)) => Ok(Verbatim(text)),
            None => Err(A::Error::missing_field(RAW_VALUE_KEY)),
        }
    }
}
