//! Turns a parser's complaint into the mistake that a person made, and its fix.

use std::ops::Range;

use super::Place;
use super::locate::{char_start, string_start};

/// serde_json refuses anything deeper.
pub const MAX_NESTING: usize = 127;
const KEYWORDS: [&str; 3] = ["true", "false", "null"];

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub message: String,
    pub help: String,
    pub place: Place,
    /// The line starts with words, as a banner or a debug print does.
    pub is_prose: bool,
}

struct Hint {
    span: Range<usize>,
    message: String,
    help: String,
}

fn hint(span: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Option<Hint> {
    Some(Hint { span, message: message.into(), help: help.into() })
}

impl SyntaxError {
    /// `marked` has U+FFFD for the bytes that did not decode.
    pub fn undecodable(marked: &str) -> Box<Self> {
        let at = marked.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        Box::new(Self {
            message: "these bytes are not UTF-8".into(),
            help: "write the text as UTF-8, not in a legacy encoding such as Windows-1252".into(),
            place: Place::of(marked, at..at + char::REPLACEMENT_CHARACTER.len_utf8()),
            is_prose: false,
        })
    }

    pub(super) fn explain(text: &str, error: &serde_json::Error) -> Self {
        let (complaint, at) = complaint_and_offset(text, error);
        let failure = ParseFailure { text, at, complaint: &complaint, at_end: error.is_eof() };
        let known = failure
            .limit_or_key()
            .or_else(|| failure.half_surrogate())
            .or_else(|| failure.in_string())
            .or_else(|| failure.foreign_syntax())
            .or_else(|| failure.invisible_character())
            .or_else(|| failure.foreign_word())
            .or_else(|| failure.unfinished())
            .or_else(|| failure.punctuation());
        let is_prose = known.is_none() && failure.is_prose();
        let Hint { span, message, help } = known.or_else(|| failure.bare_word()).unwrap_or(Hint {
            span: failure.here(),
            message: format!("this is not JSON: {complaint}"),
            help: "write a string, a number, true, false, null, an array or an object here".into(),
        });
        Self { message, help, place: Place::of(text, span), is_prose }
    }
}

/// serde_json gives a line, and a column that counts bytes up to and including the culprit.
pub fn complaint_and_offset(text: &str, error: &serde_json::Error) -> (String, usize) {
    let full = error.to_string();
    let complaint = full.rsplit_once(" at line ").map_or(&*full, |(complaint, _)| complaint);
    let earlier = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let at = (earlier.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
    (complaint.into(), char_start(text, at))
}

/// The length of `\u` and four hex digits.
const ESCAPE_LENGTH: usize = 6;

fn escaped_unit(text: &str, at: usize) -> Option<u16> {
    let digits = text.get(at..at + ESCAPE_LENGTH)?.strip_prefix("\\u")?;
    u16::from_str_radix(digits, 16).ok()
}

/// The first escape from `at` on that is a surrogate without its partner.
fn first_half_surrogate(text: &str, mut at: usize) -> Option<Range<usize>> {
    loop {
        at += text.get(at..)?.find('\\')?;
        match (escaped_unit(text, at), escaped_unit(text, at + ESCAPE_LENGTH)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => at += 2 * ESCAPE_LENGTH,
            (Some(0xd800..=0xdfff), _) => return Some(at..at + ESCAPE_LENGTH),
            // The escaped character may be a backslash itself.
            _ => at += 2,
        }
    }
}

/// Where parsing stopped, and why.
struct ParseFailure<'a> {
    text: &'a str,
    at: usize,
    complaint: &'a str,
    at_end: bool,
}

impl ParseFailure<'_> {
    fn culprit(&self) -> char {
        self.text[self.at..].chars().next().unwrap_or(' ')
    }

    fn here(&self) -> Range<usize> {
        self.at..self.text.len().min(self.at + self.culprit().len_utf8())
    }

    /// The last character before the culprit that is not white space.
    fn previous(&self) -> Range<usize> {
        let before = self.text[..self.at].trim_end();
        before.char_indices().next_back().map_or(0, |(at, _)| at)..before.len()
    }

    /// The run of word characters at the culprit or just before it.
    fn word(&self) -> Range<usize> {
        let in_word = |c: char| c.is_alphanumeric() || "_-+.?".contains(c);
        let start = self.text[..self.at].trim_end_matches(in_word).len();
        start..self.text.len() - self.text[self.at..].trim_start_matches(in_word).len()
    }

    /// The brackets, and perhaps the quote, that are open at `end`.
    fn open_before(&self, end: usize) -> Vec<usize> {
        let mut open = Vec::new();
        let mut in_string = false;
        let mut bytes = self.text.bytes().enumerate().take(end);
        while let Some((at, byte)) = bytes.next() {
            match (in_string, byte) {
                (true, b'\\') => drop(bytes.next()),
                (true, b'"') | (false, b']' | b'}') => drop(open.pop()),
                (false, b'"' | b'[' | b'{') => open.push(at),
                _ => {}
            }
            in_string ^= byte == b'"';
        }
        open
    }

    fn limit_or_key(&self) -> Option<Hint> {
        if self.complaint.starts_with("recursion limit") {
            let message = format!("values are nested more than {MAX_NESTING} deep");
            return hint(self.here(), message, "nest arrays and objects less deeply");
        }
        if self.complaint.starts_with("a number's exponent") {
            return hint(self.word(), self.complaint, "write a smaller exponent");
        }
        if !self.complaint.starts_with("the key ") {
            return None;
        }
        let end = self.text[..self.here().end].rfind('"')? + 1;
        hint(string_start(self.text, end)..end, self.complaint, "keep one of the two")
    }

    /// JSON's grammar allows one, but it is no character, so a Rust string cannot hold it.
    fn half_surrogate(&self) -> Option<Hint> {
        // serde_json has these two complaints for it, and uses them for nothing else.
        let complaints = ["lone leading surrogate in hex escape", "unexpected end of hex escape"];
        if !complaints.contains(&self.complaint) {
            return None;
        }
        let string = *self.open_before(self.at).last()?;
        let span = first_half_surrogate(self.text, string)?;
        let message = format!("{} is half of a surrogate pair", &self.text[span.clone()]);
        let help = "write both halves, as in \\ud83d\\ude00, or the character itself; \
                    a string may have been cut in the middle of one";
        hint(span, message, help)
    }

    fn in_string(&self) -> Option<Hint> {
        let start = *self.open_before(self.at + usize::from(self.at_end)).last()?;
        if !self.text[start..].starts_with('"') {
            return None;
        }
        if self.at_end || matches!(self.culprit(), '\n' | '\r') {
            let help = "add the closing \" (a line break inside a string is written \\n)";
            return self.unclosed_string(start).or_else(|| {
                hint(start..self.here().end, "this string is not closed on its line", help)
            });
        }
        if self.culprit() < ' ' {
            let help = format!("write it as \\u{:04x}", self.culprit() as u32);
            return hint(self.here(), "a string cannot hold a raw tab or control character", help);
        }
        let escape = self.text[..self.here().end].rfind('\\').unwrap_or(self.at);
        let help = "write a backslash as \\\\, and a character as \\u and four hex digits \
                    (two such for one beyond U+FFFF)";
        hint(escape..self.here().end, "this is not an escape that JSON knows", help)
    }

    /// A string such as `"home],[` swallows punctuation because its closing quote is missing.
    fn unclosed_string(&self, start: usize) -> Option<Hint> {
        let content = self.text[start + 1..self.at.max(start + 1)].split('"').next()?;
        let word = &content[..content.find([',', ']', '}', ':', '”', '\''])?];
        if word.is_empty() || word.contains(' ') {
            return None;
        }
        let span = start..start + 1 + word.len();
        let help =
            format!("write \"{}\", with a straight double quote at each end", text::clip(word, 40));
        hint(span, "this string lacks its closing quote", help)
    }

    /// Quotes, comments and the like from other languages.
    fn foreign_syntax(&self) -> Option<Hint> {
        let c = self.culprit();
        let rest = &self.text[self.at..];
        let onwards = self.at..self.text.len();
        match c {
            '\'' => {
                let end = rest[1..].find(['\'', '\n']).map_or(1, |at| at + 2);
                let message = "JSON strings take double quotes, not single quotes";
                let help = "replace each ' with \" (in Python, write JSON with json.dumps)";
                hint(self.at..self.at + end, message, help)
            }
            '“' | '”' | '‘' | '’' | '„' => {
                let help =
                    "replace each with a straight \", and turn off smart quotes in your editor";
                hint(self.here(), format!("{c} is a curly quote, which JSON does not take"), help)
            }
            _ if c == '#' || rest.starts_with("//") || rest.starts_with("/*") => {
                hint(onwards, "JSON has no comments", "delete the comment")
            }
            '`' if rest.starts_with("```") => {
                let help = "delete the ``` lines around the JSON";
                hint(onwards, "a Markdown fence is not JSON", help)
            }
            '(' | ')' => {
                hint(self.here(), "JSON has no tuples or parentheses", "write an array in [ and ]")
            }
            _ => None,
        }
    }

    fn invisible_character(&self) -> Option<Hint> {
        let c = self.culprit();
        let name = match c {
            '\0' => {
                let help = "if this is UTF-16 with no byte order mark, save it as UTF-8";
                return hint(self.here(), "a NUL byte is not JSON", help);
            }
            '\x1b' => {
                let help = "turn coloured output off";
                return hint(self.here(), "a terminal escape code is not JSON", help);
            }
            '\u{a0}' | '\u{202f}' => "a no-break space",
            '\u{feff}' => "a byte order mark past the start",
            '\u{200b}'..='\u{200d}' | '\u{2060}' => "a zero-width character",
            _ if c.is_control() && !matches!(c, '\t' | '\n' | '\r') => "a control character",
            _ if c.is_whitespace() && !c.is_ascii() => "a Unicode space",
            _ => return None,
        };
        let help = match self.text.matches(c).count() {
            1 => "replace it with a plain space".into(),
            count => format!(
                "replace all {count} of them with plain spaces; they often come with text pasted from a page"
            ),
        };
        hint(self.here(), format!("{name} (U+{:04X}) is not white space in JSON", c as u32), help)
    }

    fn foreign_word(&self) -> Option<Hint> {
        let word = &self.text[self.word()];
        let (origin, right) = match word {
            "True" => ("Python", "true"),
            "False" => ("Python", "false"),
            "None" => ("Python", "null"),
            "undefined" => ("JavaScript", "null"),
            "nil" | "NULL" | "Null" => ("not JSON", "null"),
            "TRUE" => ("not JSON", "true"),
            "FALSE" => ("not JSON", "false"),
            "NaN" | "nan" | "Infinity" | "-Infinity" | "inf" | "-inf" => {
                return hint(self.word(), format!("JSON has no {word}"), "write a finite number");
            }
            _ => return None,
        };
        let tip = if origin == "Python" { " (in Python, write JSON with json.dumps)" } else { "" };
        let message = format!("{word} is {origin}; JSON spells it {right}");
        hint(self.word(), message, format!("write {right}{tip}"))
    }

    fn unfinished(&self) -> Option<Hint> {
        if !self.at_end {
            return None;
        }
        let open = self.open_before(self.text.len()).pop()?;
        let (opener, closer) = self.brackets_at(open);
        let message = format!("this {opener} is never closed");
        hint(
            open..open + 1,
            message,
            format!("add the missing {closer}, or the part that was cut off"),
        )
    }

    fn brackets_at(&self, open: usize) -> (char, char) {
        if self.text[open..].starts_with('[') { ('[', ']') } else { ('{', '}') }
    }

    fn punctuation(&self) -> Option<Hint> {
        let c = self.culprit();
        let previous = self.previous();
        let open = self.open_before(self.at).pop();
        if self.complaint == "trailing comma" {
            return hint(
                previous,
                format!("a trailing comma may not stand before {c}"),
                "delete the comma",
            );
        }
        if self.complaint == "expected ident" || self.complaint == "invalid number" || self.at_end {
            return None;
        }
        let after_value = self.complaint.starts_with("expected `");
        match (c, open) {
            (']' | '}', None) => hint(
                self.here(),
                format!("this stray {c} closes nothing"),
                "delete it, or add the bracket that opens it",
            ),
            (']' | '}', Some(open)) if self.brackets_at(open).1 != c => {
                let (opener, closer) = self.brackets_at(open);
                let place = Place::of(self.text, open..open);
                let message = format!(
                    "this {c} does not match the {opener} at line {}, column {}",
                    place.line, place.column
                );
                hint(
                    self.here(),
                    message,
                    format!("add the missing {closer} before it, or delete it if it is stray"),
                )
            }
            (',', None) => {
                let help = "delete the comma and put each value on its own line, or look for a bracket that closes too early";
                hint(self.here(), "a comma cannot stand between whole values", help)
            }
            (',', Some(_)) if !after_value => hint(
                self.here(),
                "a value is missing before this comma",
                "delete the comma, or add the value",
            ),
            _ if after_value => self.missing_separator(),
            _ => None,
        }
    }

    /// Something other than a comma, a colon or a bracket follows a value or a key.
    fn missing_separator(&self) -> Option<Hint> {
        let c = self.culprit();
        let previous = self.previous();
        if previous.end == self.at
            && self.text[previous.clone()] == *"\""
            && c != '"'
            && let Some(unclosed) = self.unclosed_string(string_start(self.text, self.at))
        {
            return Some(unclosed);
        }
        if self.complaint == "expected `:`" {
            return hint(previous, "a colon is missing after this key", "write \"key\": value");
        }
        let starts_value = "\"[{-".contains(c)
            || c.is_ascii_digit()
            || KEYWORDS.contains(&&self.text[self.word()]);
        if !starts_value {
            return None;
        }
        let help = "add a comma here, and between any other two elements that lack one";
        hint(previous, "a comma is missing after this value", help)
    }

    /// Whether words stand outside any value. A log line's `[INFO]` or date counts, `tru` does not.
    fn is_prose(&self) -> bool {
        let (before, rest) = self.text.split_at(self.word().start);
        let line = rest.lines().next().unwrap_or_default().trim();
        let is_value = text::closest(line, KEYWORDS).is_some()
            || (line.starts_with(|c: char| c.is_ascii_digit())
                && !line.contains(char::is_alphabetic));
        !is_value && self.open_before(before.trim_end_matches([' ', '[']).len()).is_empty()
    }

    fn bare_word(&self) -> Option<Hint> {
        let word = text::clip(&self.text[self.word()], 40);
        if word.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit()) {
            let help = "write it like 7, -0.5 or 1e9: no leading zero or +, and digits on both sides of a point";
            return hint(self.word(), format!("{word} is not a JSON number"), help);
        }
        if !word.starts_with(char::is_alphabetic) {
            return None;
        }
        let is_key = self.complaint == "key must be a string";
        let help = match text::closest(&word, KEYWORDS) {
            Some(meant) if !is_key => format!("did you mean {meant}?"),
            _ => {
                format!("put a string or a key in double quotes, \"{word}\", and delete other text")
            }
        };
        hint(self.word(), format!("{word} is not JSON"), help)
    }
}
