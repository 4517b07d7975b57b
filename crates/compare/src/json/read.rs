//! Text to values, through serde_json.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::{Number, SyntaxError, Value, value::quoted};

/// With `arbitrary_precision`, serde_json passes most numbers as a map with this one key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

/// Reads a stream of zero or more values, up to its first error.
pub fn parse(text: &str) -> Result<Vec<Value>, Box<SyntaxError>> {
    let values: Result<_, _> = serde_json::Deserializer::from_str(text).into_iter().collect();
    values.map_err(|error| Box::new(SyntaxError::explain(text, &error)))
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueBuilder(&mut false))
    }
}

/// Builds a value, and sets the flag if it arrived as a number's text. That is how a number is
/// told from a real object with [`NUMBER_KEY`].
struct ValueBuilder<'a>(&'a mut bool);

impl<'de> serde::de::DeserializeSeed<'de> for ValueBuilder<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueBuilder<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Value, E> {
        Ok(truth.into())
    }

    fn visit_i64<E>(self, integer: i64) -> Result<Value, E> {
        Ok(integer.into())
    }

    fn visit_u64<E: Error>(self, integer: u64) -> Result<Value, E> {
        match i64::try_from(integer) {
            Ok(integer) => Ok(integer.into()),
            Err(_) => Number::from_token(integer.to_string()).map(Value::Number).map_err(E::custom),
        }
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    /// serde_json lends the strings of a document, and gives away only a number's text.
    fn visit_string<E: Error>(self, token: String) -> Result<Value, E> {
        *self.0 = true;
        Number::from_token(token).map(Value::Number).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element()? {
            items.push(item);
        }
        Ok(Value::Array(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut members = BTreeMap::new();
        while let Some(key) = map.next_key::<Box<str>>()? {
            let slot = match members.entry(key) {
                Entry::Vacant(slot) => slot,
                Entry::Occupied(taken) => {
                    let key = text::clip(&quoted(taken.key()), 60);
                    return Err(A::Error::custom(format!("the key {key} is repeated")));
                }
            };
            let mut is_number = false;
            let value = map.next_value_seed(ValueBuilder(&mut is_number))?;
            if is_number && &**slot.key() == NUMBER_KEY {
                return Ok(value);
            }
            slot.insert(value);
        }
        Ok(Value::Object(members.into_iter().collect()))
    }
}
