//! Between testfest's values and jaq's.

use jaq_json::{Num, Val};

use super::datum::{Datum, number_as_written};
use super::limits;
use super::write::{self, Style, text_of};
use crate::json::{Number, Value};

pub fn from_json(value: &Value) -> Datum {
    limits::step();
    match value {
        Value::Null => Datum::default(),
        Value::Bool(truth) => (*truth).into(),
        Value::Number(Number::Plain(integer)) => {
            Datum::scalar(Val::Num(Num::from_integral(*integer)))
        }
        Value::Number(number) => Datum::scalar(number_as_written(&number.to_string())),
        Value::String(text) => text.to_string().into(),
        Value::Array(items) => items.iter().map(from_json).collect(),
        Value::Object(members) => Datum::object(
            members.iter().map(|(key, value)| (Val::utf8_str(key.to_string()), from_json(value))),
        ),
    }
}

pub fn to_json(val: &Val) -> Result<Value, String> {
    limits::step();
    Ok(match val {
        Val::Null => Value::Null,
        Val::Bool(truth) => Value::Bool(*truth),
        Val::Num(Num::Int(integer)) => Value::from(*integer as i64),
        Val::Num(_) => {
            let text = write::to_text(val, Style::Compact)?;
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
