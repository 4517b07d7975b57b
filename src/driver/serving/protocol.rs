//! The lines that a serving driver reads and prints.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

pub const EXAMPLE: &str = r#"a serving driver answers each line such as {"seq": 1, "input": "…"} with one line such as {"seq": 1, "output": "…"}, and flushes it; all else goes to stderr"#;

#[derive(Serialize, Deserialize)]
pub struct RequestLine<'a> {
    pub seq: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_base64: Option<String>,
}

impl<'a> RequestLine<'a> {
    pub fn new(seq: u64, input: &'a [u8]) -> Self {
        match str::from_utf8(input) {
            Ok(text) => Self { seq, input: Some(text.into()), input_base64: None },
            Err(_) => Self { seq, input: None, input_base64: Some(STANDARD.encode(input)) },
        }
    }

    pub fn input(&self) -> Option<Vec<u8>> {
        match &self.input {
            Some(text) => Some(text.as_bytes().to_vec()),
            None => STANDARD.decode(self.input_base64.as_ref()?).ok(),
        }
    }
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Output(String),
    Rejected(String),
    Error(String),
}

#[derive(Serialize)]
pub struct ReplyLine {
    pub seq: u64,
    #[serde(flatten)]
    pub reply: Reply,
}

/// A null counts as absent, since some languages write every field.
#[derive(Deserialize)]
struct ReplyFields {
    seq: u64,
    output: Option<String>,
    rejected: Option<Reason>,
    error: Option<Reason>,
}

/// A parser's error may quote half a surrogate pair. Such a string keeps its escapes.
#[derive(Deserialize)]
#[serde(try_from = "Box<RawValue>")]
struct Reason(String);

impl TryFrom<Box<RawValue>> for Reason {
    type Error = &'static str;

    fn try_from(raw: Box<RawValue>) -> Result<Self, Self::Error> {
        let quoted = raw.get().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let escaped = quoted.ok_or("not a string")?;
        Ok(Self(serde_json::from_str(raw.get()).unwrap_or_else(|_| escaped.into())))
    }
}

pub fn to_line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_string(message).expect("a message always serialises");
    if !line.is_ascii() {
        // Some readers end a line at these, such as Java's Scanner.
        for (raw, escaped) in
            [('\u{85}', r"\u0085"), ('\u{2028}', r"\u2028"), ('\u{2029}', r"\u2029")]
        {
            line = line.replace(raw, escaped);
        }
    }
    line.push('\n');
    line.into_bytes()
}

/// Reads what was printed in answer to request `seq`. The error completes "a line that …".
pub fn read_reply(printed: &[u8], seq: u64) -> Result<Reply, String> {
    let end = printed.iter().position(|&byte| byte == b'\n').map_or(printed.len(), |at| at + 1);
    let (line, rest) = printed.split_at(end);
    if !line.trim_ascii_start().starts_with(b"{") {
        return Err("is not a JSON object".into());
    }
    let fields: ReplyFields = serde_json::from_slice(line).map_err(|_| flaw(line))?;
    if fields.seq != seq {
        return Err("has another request's seq".into());
    }
    if !rest.is_empty() {
        return Err(AFTER_ANSWER.into());
    }
    match (fields.output, fields.rejected, fields.error) {
        (Some(output), None, None) => Ok(Reply::Output(output)),
        (None, Some(Reason(why)), None) => Ok(Reply::Rejected(why)),
        (None, None, Some(Reason(why))) => Ok(Reply::Error(why)),
        _ => Err("does not have exactly one of output, rejected and error".into()),
    }
}

/// Why a line cannot be read as `ReplyFields`.
fn flaw(line: &[u8]) -> &'static str {
    let Ok(object) = serde_json::from_slice::<Value>(line) else {
        // A raw value is checked for all but its pairs.
        return match serde_json::from_slice::<&RawValue>(line) {
            Ok(_) if line.to_ascii_lowercase().windows(3).any(|start| start == br"\ud") => {
                "holds half a surrogate pair"
            }
            _ => "is not one whole JSON object",
        };
    };
    let is_mistyped = |key| !object[key].is_string() && !object[key].is_null();
    if !object["seq"].is_u64() {
        "lacks a number in seq"
    } else if is_mistyped("output") {
        "has an output that is not a string"
    } else if is_mistyped("rejected") || is_mistyped("error") {
        "gives a reason that is not a string"
    } else {
        "repeats a key"
    }
}

pub const AFTER_ANSWER: &str = "follows its answer";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_are_not_text_travel_as_base64() {
        assert_eq!(to_line(&RequestLine::new(1, b"a\n")), b"{\"seq\":1,\"input\":\"a\\n\"}\n");
        assert_eq!(
            to_line(&RequestLine::new(2, b"\xff")),
            b"{\"seq\":2,\"input_base64\":\"/w==\"}\n"
        );
    }

    #[test]
    fn half_a_surrogate_pair_spoils_only_an_output() {
        let read = |key| read_reply(format!(r#"{{"seq": 1, "{key}": "a \ud83d"}}"#).as_bytes(), 1);
        assert_eq!(read("rejected"), Ok(Reply::Rejected(r"a \ud83d".into())));
        assert_eq!(read("error"), Ok(Reply::Error(r"a \ud83d".into())));
        assert_eq!(read("output"), Err("holds half a surrogate pair".into()));
    }

    #[test]
    fn only_one_line_with_the_seq_and_one_answer_is_a_reply() {
        let read = |printed: &str| read_reply(printed.as_bytes(), 7);
        let padded = "{\"output\": \"a\", \"error\": null, \"ms\": 3, \"seq\": 7}\r\n";
        assert_eq!(read(padded), Ok(Reply::Output("a".into())));
        for printed in [
            "\n",
            "[7, \"a\", null, null]\n",
            "{\"seq\": 6, \"output\": \"a\"}\n",
            "{\"seq\": \"7\", \"output\": \"a\"}\n",
            "{\"seq\": 7, \"output\": 1}\n",
            "{\"seq\": 7}\n",
            "{\"seq\": 7, \"output\": \"a\", \"rejected\": \"b\"}\n",
            "{\"seq\": 7, \"output\": \"a\"}\nmore",
        ] {
            assert!(read(printed).is_err(), "{printed}");
        }
    }
}
