//! Cuts bytes into lines, tokens, words and characters.

use std::ops::Range;

/// As C's `isspace`, which contest validators use. Rust's own test leaves out the vertical tab.
pub fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0b
}

pub fn tokens(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(is_space).filter(|token| !token.is_empty())
}

/// A line's text, and its line break: LF, CRLF or none.
pub fn text_and_break(line: &[u8]) -> (&[u8], &[u8]) {
    let text = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
    line.split_at(text.len())
}

/// The line that holds this offset, with its line break.
pub fn line_at(bytes: &[u8], offset: usize) -> Range<usize> {
    let start = bytes[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    start..next_line(bytes, offset).map_or(offset, |rest| rest.end)
}

/// Counts from 1.
pub fn line_number(bytes: &[u8], offset: usize) -> usize {
    1 + bytes[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

/// With its line break.
pub fn next_line(bytes: &[u8], from: usize) -> Option<Range<usize>> {
    let line = bytes[from..].split_inclusive(|&byte| byte == b'\n').next()?;
    Some(from..from + line.len())
}

pub fn next_token(bytes: &[u8], from: usize) -> Option<Range<usize>> {
    let start = from + bytes[from..].iter().position(|byte| !is_space(byte))?;
    let length = bytes[start..].iter().take_while(|byte| !is_space(byte)).count();
    Some(start..start + length)
}

/// A run of letters and digits, a run of spaces and tabs, or any one other character.
pub fn next_word(bytes: &[u8], from: usize) -> Option<Range<usize>> {
    let is_blank = |c: char| c == ' ' || c == '\t';
    let mut rest = characters(&bytes[from..]);
    let first = rest.next()?;
    let mut end = from + first.len();
    for next in rest {
        let (Character::Valid(a), Character::Valid(b)) = (first, next) else { break };
        let is_same_word =
            if is_blank(a) { is_blank(b) } else { a.is_alphanumeric() && b.is_alphanumeric() };
        if !is_same_word {
            break;
        }
        end += next.len();
    }
    Some(from..end)
}

#[derive(Clone, Copy)]
pub enum Character {
    Valid(char),
    /// A byte that is not UTF-8.
    Invalid(u8),
}

impl Character {
    /// In bytes.
    pub fn len(self) -> usize {
        match self {
            Self::Valid(c) => c.len_utf8(),
            Self::Invalid(_) => 1,
        }
    }
}

/// Unlike `utf8_chunks`, this does not read ahead through what may be a huge line.
pub fn characters(mut bytes: &[u8]) -> impl Iterator<Item = Character> {
    std::iter::from_fn(move || {
        let first = *bytes.first()?;
        let character = if first.is_ascii() {
            Character::Valid(first.into())
        } else {
            let chunk = bytes[..bytes.len().min(4)].utf8_chunks().next()?;
            chunk.valid().chars().next().map_or(Character::Invalid(first), Character::Valid)
        };
        bytes = &bytes[character.len()..];
        Some(character)
    })
}

/// The start of the character that holds this offset.
pub fn character_start(bytes: &[u8], offset: usize) -> usize {
    for start in offset.saturating_sub(3)..offset {
        if characters(&bytes[start..]).next().is_some_and(|first| start + first.len() > offset) {
            return start;
        }
    }
    offset
}

/// The length of what both start with, in bytes of whole characters.
pub fn common_start(a: &[u8], b: &[u8]) -> usize {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    character_start(a, same).min(character_start(b, same))
}
