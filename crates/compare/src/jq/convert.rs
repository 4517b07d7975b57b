//! Between testfest's values and jaq's.

use jaq_json::{Map, Num, Val};

use super::datum::{Datum, number_as_written};
use super::limits::{self, MAX_NESTING, Stop};
use super::write::{number_text, text_of};
use crate::json::Value;

pub fn from_json(value: &Value) -> Datum {
    let mut deepest = 0;
    let val = to_val(value, 0, &mut deepest);
    Datum::new(val, deepest + 1)
}

fn to_val(value: &Value, depth: usize, deepest: &mut usize) -> Val {
    if depth > MAX_NESTING {
        limits::stop(Stop::Nesting);
    }
    *deepest = depth.max(*deepest);
    match value {
        Value::Null => Val::Null,
        Value::Bool(truth) => Val::Bool(*truth),
        Value::Number(number) => match value.as_plain_integer() {
            Some(integer) => Val::Num(Num::from_integral(integer)),
            None => number_as_written(&number.to_string()),
        },
        Value::String(text) => Val::utf8_str(text.to_string()),
        Value::Array(items) => items.iter().map(|item| to_val(item, depth + 1, deepest)).collect(),
        Value::Object(members) => {
            let mut map = Map::default();
            map.reserve(members.len());
            for (key, value) in members {
                map.insert(Val::utf8_str(key.to_string()), to_val(value, depth + 1, deepest));
            }
            Val::obj(map)
        }
    }
}

pub fn to_json(val: &Val) -> Result<Value, String> {
    limits::step();
    Ok(match val {
        Val::Null => Value::Null,
        Val::Bool(truth) => Value::Bool(*truth),
        Val::Num(Num::Int(integer)) => Value::from(*integer as i64),
        Val::Num(number) => {
            let text = number_text(number)?;
            match text.parse::<i64>() {
                Ok(integer) if text != "-0" => Value::from(integer),
                _ => Value::Number(text.parse()?),
            }
        }
        Val::TStr(_) | Val::BStr(_) => Value::from(text_of(val)?),
        Val::Arr(items) => Value::Array(items.iter().map(to_json).collect::<Result<_, _>>()?),
        Val::Obj(members) => {
            let mut converted = Vec::with_capacity(members.len());
            for (key, value) in members.iter() {
                converted.push((text_of(key)?, to_json(value)?));
            }
            Value::object(converted)
        }
    })
}
