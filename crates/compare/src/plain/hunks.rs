//! Lays rows out as runs of numbered lines, with context from the expected output.

use std::ops::Range;

use super::rows::DiffRow;
use super::visible::Legend;
use super::{Line, LineKind, Mode, excerpt, split};

const CONTEXT_LINES: usize = 2;

/// Context stops at `end` in the expected output, where the differences that are not shown begin.
pub fn of(
    mode: Mode,
    sides: [&[u8]; 2],
    rows: &[DiffRow],
    end: usize,
    legend: &mut Legend,
) -> Vec<Vec<Line>> {
    let expected = sides[0];
    let mut hunks = Vec::new();
    let mut hunk = Vec::new();
    // The end of the last expected line shown.
    let mut shown = 0;
    for (index, row) in rows.iter().enumerate() {
        let start = context_start(expected, row.place.start).max(shown);
        if start > shown && !hunk.is_empty() {
            hunks.push(std::mem::take(&mut hunk));
        }
        hunk.extend(context(expected, start..row.place.start, legend));
        hunk.extend([0, 1].into_iter().filter_map(|side| changed(mode, sides, row, side, legend)));

        let start = row.place.end.max(shown);
        let limit = rows.get(index + 1).map_or(end, |next| next.place.start);
        shown = context_end(expected, start).min(limit).max(start);
        hunk.extend(context(expected, start..shown, legend));
    }
    hunks.push(hunk);
    hunks
}

fn context_start(bytes: &[u8], mut offset: usize) -> usize {
    for _ in 0..CONTEXT_LINES {
        offset = split::line_at(bytes, offset.saturating_sub(1)).start;
    }
    offset
}

fn context_end(bytes: &[u8], mut offset: usize) -> usize {
    for _ in 0..CONTEXT_LINES {
        offset = split::next_line(bytes, offset).map_or(offset, |line| line.end);
    }
    offset
}

fn context(bytes: &[u8], range: Range<usize>, legend: &mut Legend) -> Vec<Line> {
    if range.is_empty() {
        return Vec::new();
    }
    let numbers = split::line_number(bytes, range.start)..;
    let mut lines = Vec::new();
    for (number, line) in numbers.zip(bytes[range].split_inclusive(|&byte| byte == b'\n')) {
        let spans = excerpt::spans(split::text_and_break(line).0, &[], 0, legend);
        lines.push(Line { kind: LineKind::Context, number, spans, note: String::new() });
    }
    lines
}

fn changed(
    mode: Mode,
    sides: [&[u8]; 2],
    row: &DiffRow,
    side: usize,
    legend: &mut Legend,
) -> Option<Line> {
    let line = row.lines[side].as_ref()?;
    let (text, line_break) = split::text_and_break(&sides[side][line.range.clone()]);
    let focus = line.marks.first().map_or(text.len(), |mark| mark.start);
    let mut spans = excerpt::spans(text, &line.marks, focus, legend);

    let mut note = if text.is_empty() { "empty line" } else { "" };
    if mode == Mode::Exact
        && let Some(other) = &row.lines[1 - side]
        && split::text_and_break(&sides[1 - side][other.range.clone()]).1 != line_break
    {
        for character in split::characters(line_break) {
            excerpt::push(&mut spans, &legend.reveal(character), true);
        }
        note = if line_break.is_empty() { "no line break at the end" } else { "" };
    }
    Some(Line {
        kind: [LineKind::Expected, LineKind::Actual][side],
        number: split::line_number(sides[side], line.range.start),
        spans,
        note: note.into(),
    })
}
