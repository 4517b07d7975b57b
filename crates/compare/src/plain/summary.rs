//! The first difference in one line.

use super::align::ChangedUnit;
use super::split::{self, Character};
use super::{Mode, visible};
use crate::json::Number;

/// In bytes. A longer text is cut around where the two sides part.
const LONGEST_WHOLE: usize = 40;
const LEAD: usize = 12;

pub fn of(mode: Mode, sides: [&[u8]; 2], change: &ChangedUnit) -> String {
    let units = [0, 1].map(|side| &sides[side][change[side].clone()]);
    let [expected, actual] = shown(mode, units);
    // What is extra has a place only in the actual output.
    let side = if units[0].is_empty() { 1 } else { 0 };
    let mut place = format!("line {}", split::line_number(sides[side], change[side].start));
    if mode == Mode::Tokens {
        let earlier = split::tokens(&sides[side][..change[side].start]).count();
        place = format!("token {}, {place}", earlier + 1);
    }
    match units {
        _ if sides[1].is_empty() && !split::text_and_break(units[0]).0.is_empty() => {
            format!("{place}: expected {expected}, got nothing")
        }
        [_, []] => format!("{place}: missing {expected}"),
        [[], _] => format!("{place}: extra {actual}"),
        _ => format!("{place}: expected {expected}, got {actual}"),
    }
}

fn shown(mode: Mode, units: [&[u8]; 2]) -> [String; 2] {
    let [(a, a_break), (b, b_break)] = units.map(split::text_and_break);
    let is_pair = units.iter().all(|unit| !unit.is_empty());
    let breaks_differ = mode == Mode::Exact && is_pair && a_break != b_break;
    let texts = if breaks_differ { units } else { [a, b] };
    let mut start = 0;
    if texts.iter().any(|text| text.len() > LONGEST_WHOLE) {
        let parting = split::common_start(texts[0], texts[1]);
        start = split::character_start(texts[0], parting.saturating_sub(LEAD));
    }
    texts.map(|text| {
        if text.is_empty() && !is_pair {
            "empty line".into()
        } else if mode == Mode::Tokens && is_number(text) {
            escaped(text, start)
        } else {
            format!("\"{}\"", escaped(text, start))
        }
    })
}

/// Only decides on quotes, so the start of a huge token will do.
fn is_number(token: &[u8]) -> bool {
    Number::from_plain_text(&token[..token.len().min(1000)]).is_some()
}

/// As in a string literal, from `start` on and cut to size.
fn escaped(text: &[u8], start: usize) -> String {
    let mut shown = String::from(if start > 0 { "…" } else { "" });
    for (index, character) in split::characters(&text[start..]).enumerate() {
        if index == LONGEST_WHOLE {
            shown.push('…');
            break;
        }
        match character {
            Character::Invalid(byte) => shown += &format!("\\x{byte:02x}"),
            Character::Valid(c) if c == '"' || c == '\\' || visible::is_hidden(c) => {
                shown.extend(c.escape_default());
            }
            Character::Valid(c) => shown.push(c),
        }
    }
    shown
}
