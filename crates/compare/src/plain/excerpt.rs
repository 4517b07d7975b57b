//! The part of one line that is shown: cut around a focus, with the marks made visible.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::Span;
use super::split::{self, Character};
use super::visible::Legend;

/// In columns.
const WIDTH: usize = 88;
/// The bytes kept before the focus of a line that is cut.
const LEAD: usize = 24;

/// `text` has no line break. The byte at `focus` is always shown.
pub fn spans(text: &[u8], marks: &[Range<usize>], focus: usize, legend: &mut Legend) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut offset = start(text, focus);
    if offset > 0 {
        push(&mut spans, "…", false);
    }
    let marks = joined(text, marks);
    let mut width = 0;
    for character in split::characters(&text[offset..]) {
        let end = offset + character.len();
        let mark = marks.iter().find(|mark| mark.start < end && offset < mark.end);
        if width >= WIDTH && offset > focus {
            push(&mut spans, "…", marks.last().is_some_and(|last| last.end > offset));
            break;
        }
        let shown = match mark {
            Some(mark) if !is_plain_space(text, mark, offset) => legend.reveal(character),
            _ => legend.show(character),
        };
        push(&mut spans, &shown, mark.is_some());
        // Characters with no width must not make a line endless.
        width += shown.width().max(1);
        offset = end;
    }
    spans
}

/// Depends only on what comes before the focus, so both sides of a row are cut alike.
fn start(text: &[u8], focus: usize) -> usize {
    let before = split::characters(&text[..focus]);
    let columns = |character| if matches!(character, Character::Valid('\t')) { 4 } else { 1 };
    if before.take(WIDTH).map(columns).sum::<usize>() <= WIDTH - LEAD {
        return 0;
    }
    split::character_start(text, focus.saturating_sub(LEAD))
}

/// Changed words with only a space between them read better as one mark.
fn joined(text: &[u8], marks: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for mark in marks.iter().filter(|mark| !mark.is_empty()) {
        match joined.last_mut() {
            Some(last) if matches!(&text[last.end..mark.start], b"" | b" ") => last.end = mark.end,
            _ => joined.push(mark.clone()),
        }
    }
    joined
}

/// A single space among changed words is not what differs, and a symbol for it is only noise.
fn is_plain_space(text: &[u8], mark: &Range<usize>, offset: usize) -> bool {
    let is_ink = |byte: Option<&u8>| byte.is_some_and(|byte| !split::is_space(byte));
    text[offset] == b' '
        && mark.len() > 1
        && is_ink(text[..offset].last())
        && is_ink(text.get(offset + 1))
}

pub fn push(spans: &mut Vec<Span>, text: &str, changed: bool) {
    match spans.last_mut() {
        Some(last) if last.changed == changed => last.text.push_str(text),
        _ => spans.push(Span { text: text.into(), changed }),
    }
}
