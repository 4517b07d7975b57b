//! Turns changes into rows: an expected line and its actual one, with what differs marked.

use std::ops::Range;

use super::align::{self, ChangedUnit, Unit};
use super::split;

/// In a longer word or token, the mark starts where the two sides part.
const LONGEST_MARKED_WHOLE: usize = 30;
/// The bytes of a line that are compared word by word, around where the two sides part. Less than
/// that is ever shown.
const COMPARED_BEFORE: usize = 100;
const COMPARED_AFTER: usize = 4000;

pub struct DiffRow {
    /// Expected, then actual. A line that is missing or extra stands alone.
    pub lines: [Option<MarkedLine>; 2],
    /// The whole lines of the expected output that the row stands for. It may be empty.
    pub place: Range<usize>,
    /// How many changes it holds.
    pub changes: usize,
}

pub struct MarkedLine {
    /// Within the output, with the line break.
    pub range: Range<usize>,
    /// Within the line, in order. An empty one is where the other side has more.
    pub marks: Vec<Range<usize>>,
}

pub fn of_line(sides: [&[u8]; 2], change: &ChangedUnit) -> DiffRow {
    let texts = [0, 1].map(|side| split::text_and_break(&sides[side][change[side].clone()]).0);
    let mut words = Vec::new();
    if change.iter().all(|line| !line.is_empty()) {
        words = changed_words(texts);
    }
    let lines = [0, 1].map(|side| {
        if change[side].is_empty() {
            return None;
        }
        let mut marks: Vec<_> = words.iter().map(|word| word[side].clone()).collect();
        if change[1 - side].is_empty() {
            marks.push(0..texts[side].len());
        }
        Some(MarkedLine { range: change[side].clone(), marks })
    });
    DiffRow { lines, place: change[0].clone(), changes: 1 }
}

fn changed_words(texts: [&[u8]; 2]) -> Vec<ChangedUnit> {
    // Spaces at the end of a line must not pair up with spaces within the other, and go unseen.
    let bodies = texts.map(<[u8]>::trim_ascii_end);
    let parting = split::common_start(bodies[0], bodies[1]);
    let start = split::character_start(bodies[0], parting.saturating_sub(COMPARED_BEFORE));
    let parts = bodies.map(|body| &body[start..body.len().min(parting + COMPARED_AFTER)]);
    let is_cut = bodies.iter().any(|body| body.len() > parting + COMPARED_AFTER);
    let mut words = Vec::new();
    for word in align::changes(Unit::Word, parts).found {
        // Near the cut, a word may only seem to have no partner.
        if is_cut && word[0].start.max(word[1].start) > COMPARED_AFTER / 2 {
            break;
        }
        words.push(narrowed(parts, &word).map(|range| start + range.start..start + range.end));
    }
    let ends = [0, 1].map(|side| bodies[side].len()..texts[side].len());
    if texts[0][ends[0].clone()] != texts[1][ends[1].clone()] {
        words.push(narrowed(texts, &ends));
    }
    words
}

/// The row of the first changed token, with the later ones that are on the same lines.
pub fn of_tokens(sides: [&[u8]; 2], changes: &[ChangedUnit]) -> Option<DiffRow> {
    let first = changes.first()?;
    let offsets = [0, 1].map(|side| offset_to_show(sides, first, side));
    let ranges = [0, 1].map(|side| split::line_at(sides[side], offsets[side]));
    let fits = |change: &&ChangedUnit| {
        (0..2).all(|side| change[side].is_empty() || change[side].end <= ranges[side].end)
    };
    let held: Vec<&ChangedUnit> = changes.iter().take_while(fits).collect();

    let lines = [0, 1].map(|side| {
        let range = ranges[side].clone();
        let tokens = held.iter().filter(|change| !change[side].is_empty());
        let mut marks: Vec<_> =
            tokens.map(|change| narrowed(sides, change)[side].clone()).collect();
        if marks.is_empty() {
            // A whole line that is missing or extra has no counterpart.
            let other_line = &sides[1 - side][ranges[1 - side].clone()];
            if split::tokens(other_line).take(held.len() + 1).count() <= held.len() {
                return None;
            }
            marks.push(offsets[side]..offsets[side]);
        }
        let marks =
            marks.iter().map(|mark| mark.start - range.start..mark.end - range.start).collect();
        Some(MarkedLine { range, marks })
    });
    let mut place = ranges[0].clone();
    if lines[0].is_none() {
        let edge =
            if offsets[0] > first[0].start || offsets[0] == 0 { place.start } else { place.end };
        place = edge..edge;
    }
    Some(DiffRow { lines, place, changes: held.len() })
}

/// Where a changed token is, or would be: if it starts its line, before the next token, and
/// otherwise after the last one.
fn offset_to_show(sides: [&[u8]; 2], change: &ChangedUnit, side: usize) -> usize {
    let other = 1 - side;
    let before = &sides[other][..change[other].start];
    let starts_line = before.iter().rev().take_while(|&&byte| byte != b'\n').all(split::is_space);
    if change[side].is_empty()
        && starts_line
        && let Some(next) = split::next_token(sides[side], change[side].start)
    {
        return next.start;
    }
    change[side].start
}

/// Leaves out what two long units start and end with, so that a cut line shows where they part.
fn narrowed(sides: [&[u8]; 2], change: &ChangedUnit) -> ChangedUnit {
    let [a, b] = [0, 1].map(|side| &sides[side][change[side].clone()]);
    if a.len().max(b.len()) <= LONGEST_MARKED_WHOLE {
        return change.clone();
    }
    let start = split::common_start(a, b);
    let ends = a[start..].iter().rev().zip(b[start..].iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count();
    change.clone().map(|range| range.start + start..range.end - end)
}
