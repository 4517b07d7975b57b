//! The functions that a filter can call.

use jaq_core::load::{self, parse::Def};
use jaq_core::native::{self, Fun, bome, unary, v};
use jaq_core::{RunPtr, ValT as _};
use jaq_json::Val;
use jaq_std::ValT as _;

use super::datum::{Datum, Error};
use super::{Metered, limits, read, regex};

/// A verdict must not depend on the environment, the clock or the time zone.
pub const WITHHELD: [&str; 5] = ["env", "$ENV", "now", "localtime", "strflocaltime"];
/// jaq defines these in jq. Its `type` is slow, its `tonumber` reads only JSON, and the other two
/// divide by zero.
const MADE_NATIVE: [&str; 4] = ["type", "tonumber", "nan", "infinite"];

pub fn definitions() -> impl Iterator<Item = Def<&'static str>> {
    let ours = load::parse(include_str!("prelude.jq"), |parser| parser.defs());
    let theirs = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs());
    let theirs = theirs.filter(|definition| !MADE_NATIVE.contains(&definition.name));
    theirs.chain(ours.expect("the prelude parses"))
}

pub fn natives() -> impl Iterator<Item = Fun<Metered>> {
    // Those of jaq-json work only on its own type of value.
    let ours: [native::Filter<RunPtr<Metered>>; 11] = [
        ("type", v(0), |(_, input)| bome(Ok(input.kind().to_owned().into()))),
        ("length", v(0), |(_, input)| bome(length(input))),
        ("tojson", v(0), |(_, input)| bome(Ok(input.to_json_string()))),
        ("fromjson", v(0), |(_, input)| bome(from_json(&input))),
        ("tonumber", v(0), |(_, input)| bome(to_number(input))),
        ("nan", v(0), |_| bome(Ok(f64::NAN.into()))),
        ("infinite", v(0), |_| bome(Ok(f64::INFINITY.into()))),
        ("file", v(1), |call| {
            let read = call.0.data().1.read;
            unary(call, move |_, name| {
                Ok(read(text(&name)?).map_err(Error::str)?.map(Datum::from).unwrap_or_default())
            })
        }),
        ("has", v(1), |call| unary(call, has)),
        ("indices", v(1), |call| unary(call, indices)),
        ("contains", v(1), |call| {
            unary(call, |whole, part| {
                if whole.kind() != part.kind() {
                    return Err(Error::str(format_args!("cannot look for {part} in {whole}")));
                }
                Ok(contains(&whole.val, &part.val).into())
            })
        }),
    ];
    let theirs = jaq_core::funs().chain(jaq_std::funs());
    let ours = ours.into_iter().chain(regex::natives()).map(native::run::<Metered>);
    theirs.filter(|(name, ..)| !WITHHELD.contains(name)).chain(ours)
}

fn length(input: Datum) -> Result<Datum, Error> {
    match &input.val {
        Val::Null => Ok(0_usize.into()),
        Val::Bool(_) => Err(Error::str(format_args!("{input} has no length"))),
        Val::Num(_) if input < 0_usize.into() => -input,
        Val::Num(_) => Ok(input),
        Val::TStr(bytes) | Val::BStr(bytes) => {
            Ok(String::from_utf8_lossy(bytes).chars().count().into())
        }
        Val::Arr(items) => Ok(items.len().into()),
        Val::Obj(members) => Ok(members.len().into()),
    }
}

pub fn text(input: &Datum) -> Result<&str, Error> {
    input.as_str().ok_or_else(|| Error::typ(input.clone(), "string"))
}

fn from_json(input: &Datum) -> Result<Datum, Error> {
    read::single(text(input)?)
        .map_err(|why| Error::str(format_args!("cannot parse {input}: {why}")))
}

fn to_number(input: Datum) -> Result<Datum, Error> {
    if input.is_number() {
        return Ok(input);
    }
    let token = text(&input)?.trim();
    Datum::from_num(token.strip_prefix('+').unwrap_or(token))
        .map_err(|_| Error::str(format_args!("cannot parse {input} as a number")))
}

fn has(input: Datum, key: Datum) -> Result<Datum, Error> {
    match (&input.val, key.as_f64()) {
        (Val::Null, _) => Ok(false.into()),
        (Val::Obj(members), _) if key.is_utf8_str() => Ok(members.contains_key(&key.val).into()),
        (Val::Arr(items), Some(index)) => Ok((0.0..items.len() as f64).contains(&index).into()),
        _ => Err(Error::index(input, key)),
    }
}

fn indices(input: Datum, sought: Datum) -> Result<Datum, Error> {
    match (&input.val, &sought.val) {
        (Val::TStr(_), Val::TStr(_)) => {
            let (whole, part) = (text(&input)?, text(&sought)?);
            let mut found = Vec::new();
            for (index, (start, _)) in whole.char_indices().enumerate() {
                limits::step();
                if !part.is_empty() && whole[start..].starts_with(part) {
                    found.push(Datum::from(index));
                }
            }
            Ok(Datum::from_iter(found))
        }
        (Val::Arr(_), Val::Arr(_)) => input.index(&sought),
        _ => input.index(&Datum::from_iter([sought])),
    }
}

fn contains(whole: &Val, part: &Val) -> bool {
    limits::step();
    match (whole, part) {
        (Val::TStr(whole), Val::TStr(part)) => {
            String::from_utf8_lossy(whole).contains(&*String::from_utf8_lossy(part))
        }
        (Val::Arr(items), Val::Arr(parts)) => {
            parts.iter().all(|part| items.iter().any(|item| contains(item, part)))
        }
        (Val::Obj(members), Val::Obj(parts)) => parts
            .iter()
            .all(|(key, part)| members.get(key).is_some_and(|member| contains(member, part))),
        _ => whole == part,
    }
}
