//! One object that a filter yielded, checked and turned into a row.

use compare::jq::Datum;

use super::{Effects, Extras, RowExpect, TableRow};

const KEYS: [&str; 8] = [
    "name",
    "input",
    "input_text",
    "expect",
    "expect_any",
    "expect_replies",
    "must_reject",
    "skip",
];

fn keys() -> impl Iterator<Item = &'static str> {
    KEYS.into_iter().chain(Extras::KEYS)
}

/// The row's name is empty if the case has none, and may not be unique yet.
pub fn row(case: &Datum, answers_are_text: bool) -> Result<TableRow, String> {
    let Some(mut own_keys) = case.keys() else {
        return Err(format!("a case must be an object, not {case}"));
    };
    let name = name(case)?;
    let skip = is_skipped(case)?;
    let mut extras = Extras::of(case);
    let has_effects = matches!(&extras, Ok(Some(extras)) if extras.effects != Effects::default());
    let mut input = input(case);
    let mut expect = expectation(case, answers_are_text, has_effects);
    if skip {
        // What is valid is kept, so that skipping a case does not change the hash in its name.
        input = Ok(input.unwrap_or_default());
        expect = Ok(expect.unwrap_or(RowExpect::Unstated));
        extras = Ok(extras.unwrap_or_default());
    } else if let Some(key) = own_keys.find(|key| keys().all(|known| known != *key)) {
        return Err(unknown_key(key));
    }
    let (input, input_is_json) = input?;
    Ok(TableRow { name, input, input_is_json, expect: expect?, extras: extras?, skip })
}

/// jq gives null for what a table leaves out. Only an input or an answer can really be null.
pub fn stated(case: &Datum, key: &str) -> Option<Datum> {
    case.get(key).filter(|value| !value.is_null())
}

pub fn name(case: &Datum) -> Result<String, String> {
    let Some(name) = stated(case, "name") else { return Ok(String::new()) };
    if name.is_number() {
        return json("name", &name);
    }
    let Some(name) = name.as_str() else {
        return Err(format!("name must be a string or a number, not {name}"));
    };
    let breaks_line = |c: char| c.is_control() || c == '\u{2028}' || c == '\u{2029}';
    Ok(name.trim_matches(|c| breaks_line(c) || c.is_whitespace()).replace(breaks_line, " "))
}

/// Tables often give the reason in place of `true`.
fn is_skipped(case: &Datum) -> Result<bool, String> {
    let Some(skip) = stated(case, "skip") else { return Ok(false) };
    if let Some(reason) = skip.as_str() {
        return Ok(!reason.is_empty());
    }
    skip.as_boolean().ok_or_else(|| format!("skip must be true, false or a reason, not {skip}"))
}

fn must_reject(case: &Datum) -> Result<bool, String> {
    let Some(value) = stated(case, "must_reject") else { return Ok(false) };
    value.as_boolean().ok_or_else(|| format!("must_reject must be true or false, not {value}"))
}

/// The text to send, and whether it is JSON.
fn input(case: &Datum) -> Result<(Box<str>, bool), String> {
    match (case.get("input"), stated(case, "input_text")) {
        (Some(value), None) => Ok(((json("input", &value)? + "\n").as_str().into(), true)),
        (None, Some(value)) => match value.as_str() {
            Some(text) => Ok((text.into(), false)),
            None => Err(format!("input_text must be a string of UTF-8, not {value}")),
        },
        (Some(_), Some(_)) => Err("it has both input and input_text; keep one".into()),
        (None, None) if ["args", "files"].iter().any(|key| stated(case, key).is_some()) => {
            Ok(Default::default())
        }
        (None, None) => Err("it has no input; give it input or input_text".into()),
    }
}

fn expectation(
    case: &Datum,
    answers_are_text: bool,
    has_effects: bool,
) -> Result<RowExpect, String> {
    let must_reject = must_reject(case)?;
    let both = |one, other| Err(format!("it has both {one} and {other}; keep one"));
    // Null is no text, so there it can only mean that stdout is left open.
    let expect =
        if answers_are_text && has_effects { stated(case, "expect") } else { case.get("expect") };
    let has_answer = expect.as_ref().is_some_and(|answer| !answer.is_null());
    if must_reject && stated(case, "expect_exit").is_some() {
        return both("expect_exit", "must_reject");
    }
    if let Some(replies) = stated(case, "expect_replies") {
        let is_stated =
            |key: &&str| stated(case, key).is_some() && (*key != "must_reject" || must_reject);
        return match ["expect", "expect_any", "must_reject"].into_iter().find(is_stated) {
            Some(other) => both(other, "expect_replies"),
            None => all_of(&replies, answers_are_text),
        };
    }
    match (expect, stated(case, "expect_any")) {
        (_, Some(_)) if has_answer => both("expect", "expect_any"),
        (_, Some(_)) if must_reject => both("expect_any", "must_reject"),
        _ if must_reject && has_answer => both("expect", "must_reject"),
        _ if must_reject => Ok(RowExpect::Rejection),
        (_, Some(answers)) => any_of(&answers, answers_are_text),
        (Some(value), None) => {
            Ok(RowExpect::AnyOf([answer("expect", &value, answers_are_text)?].into()))
        }
        (None, None) => Ok(RowExpect::Unstated),
    }
}

/// A reply a line.
fn all_of(replies: &Datum, answers_are_text: bool) -> Result<RowExpect, String> {
    let Some(values) = replies.elements() else {
        return Err(format!("expect_replies must be an array of replies, not {replies}"));
    };
    let line =
        |value| Ok(format!("{}\n", answer("a reply in expect_replies", &value, answers_are_text)?));
    Ok(RowExpect::AnyOf([values.map(line).collect::<Result<String, String>>()?.into()].into()))
}

fn any_of(answers: &Datum, answers_are_text: bool) -> Result<RowExpect, String> {
    let Some(values) = answers.elements() else {
        return Err(format!("expect_any must be an array of answers, not {answers}"));
    };
    let answers = values.map(|value| answer("an answer in expect_any", &value, answers_are_text));
    let answers: Box<[_]> = answers.collect::<Result<_, _>>()?;
    if answers.is_empty() {
        return Err("expect_any is empty, so no answer could be right".into());
    }
    Ok(RowExpect::AnyOf(answers))
}

fn answer(field: &str, value: &Datum, is_text: bool) -> Result<Box<str>, String> {
    if !is_text {
        return Ok(json(field, value)?.as_str().into());
    }
    match value.as_str() {
        Some(text) => Ok(text.into()),
        None => Err(format!("{field} must be a string unless compare is json, not {value}")),
    }
}

fn json(field: &str, value: &Datum) -> Result<String, String> {
    value.to_json().map_err(|problem| format!("in {field}, {problem}"))
}

fn unknown_key(key: &str) -> String {
    let clipped = text::clip(key, 60);
    let shown = text::printable(&clipped);
    match text::closest(key, keys()) {
        Some(known) => format!("unknown key \"{shown}\"; did you mean {known}?"),
        None => {
            format!("unknown key \"{shown}\"; the keys are {}", Vec::from_iter(keys()).join(", "))
        }
    }
}
