//! How two streams of replies differ: each place, and the two boards side by side.

use compare::json::Change;

use super::page::{Layout, Page, Tone, fit, width};
use crate::outcome::{Difference, Drawing, Shown};

/// The heading of an output that is only one of the right answers.
pub const SAMPLE: &str = "sample";
/// Further differences get one line each.
const WITH_CONTEXT: usize = 3;
/// Further differences are only counted.
const LISTED: usize = 8;

/// `more` counts the differences that were not stored. `sides` are the boards' headings.
pub fn show(
    page: &mut Page,
    differences: &[Difference],
    more: usize,
    drawing: Option<&Drawing>,
    sides: [&str; 2],
) {
    for (index, difference) in differences.iter().take(LISTED).enumerate() {
        let has_context = !difference.shown.before.is_empty() && index < WITH_CONTEXT;
        show_one(
            page,
            difference,
            has_context,
            if sides[0] == SAMPLE { SAMPLE } else { "expected" },
        );
    }
    let left_out = differences.len().saturating_sub(LISTED) + more;
    if left_out > 0 {
        page.line(Tone::Dim, format!("  and {}", text::count(left_out, "more difference")));
    }
    if let Some(drawing) = drawing {
        page.line(Tone::Dim, format!("  reply {}: {}; * differs", drawing.reply, drawing.legend));
        if page.is_for_web() {
            each_alone(page, drawing, sides);
        } else {
            side_by_side(page, drawing, sides);
        }
    }
}

fn show_one(page: &mut Page, difference: &Difference, has_context: bool, word: &str) {
    let Shown { expected, actual, before, after, .. } = &difference.shown;
    let is_long = width(expected) + width(actual) > 50 && difference.kind == Change::Changed;
    page.plain("  ").put(Tone::Strong, difference.place());
    let change =
        if is_long { String::new() } else { format!("   {}", difference.change_from(word)) };
    page.line(Tone::Plain, change);

    if has_context {
        page.line(Tone::Dim, format!("      {before}"));
    }
    let comma = if has_context && after != "]" { "," } else { "" };
    for (tone, sign, value) in [(Tone::Good, '-', expected), (Tone::Bad, '+', actual)] {
        if (has_context || is_long) && !value.is_empty() {
            page.line(tone, format!("  {sign}       {value}{comma}"));
        }
    }
    if has_context {
        page.line(Tone::Dim, format!("          {after}"));
    }
}

fn side_by_side(page: &mut Page, drawing: &Drawing, [left, right]: [&str; 2]) {
    let widest_line = drawing.expected.iter().map(|line| width(line)).max().unwrap_or(0);
    let left_width = widest_line.max(left.len());
    page.plain("    ").put(Tone::Good, fit(left, left_width));
    page.put(Tone::Dim, " │ ").line(Tone::Bad, right);

    for row in 0..drawing.expected.len().max(drawing.actual.len()) {
        let expected = drawing.expected.get(row).map_or("", String::as_str);
        let actual = drawing.actual.get(row).map_or("", String::as_str);
        let base = row_tone(drawing, expected);
        page.plain("    ");
        board_row(page, &fit(expected, left_width), base, Tone::Good);
        page.put(Tone::Dim, " │ ");
        board_row(page, actual, base, Tone::Bad);
        page.end();
    }
}

/// On a phone, one goes below the other.
fn each_alone(page: &mut Page, drawing: &Drawing, [left, right]: [&str; 2]) {
    for (heading, lines, tone) in
        [(left, &drawing.expected, Tone::Good), (right, &drawing.actual, Tone::Bad)]
    {
        page.with_layout(Layout::Beside, |page| {
            page.line(tone, heading);
            for line in lines {
                board_row(page, line, row_tone(drawing, line), tone);
                page.end();
            }
        });
    }
}

/// Where rows have labels, one without is a heading.
fn row_tone(drawing: &Drawing, line: &str) -> Tone {
    let has_labels = drawing.expected.iter().any(|line| !line.starts_with(' '));
    if has_labels && line.starts_with(' ') { Tone::Dim } else { Tone::Plain }
}

fn board_row(page: &mut Page, line: &str, base: Tone, differing: Tone) {
    for cell in line.split_inclusive([' ', '*']) {
        page.put(if cell.ends_with('*') { differing } else { base }, cell);
    }
}
