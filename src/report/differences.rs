//! How two streams of replies differ: each place, and the two boards side by side.

use super::page::{Page, Tone, fit, width};
use crate::json::Change;
use crate::outcome::{Difference, Drawing};
use crate::text;

/// Further differences get one line each.
const WITH_CONTEXT: usize = 3;

pub fn show(
    page: &mut Page,
    differences: &[Difference],
    more: usize,
    drawing: Option<&Drawing>,
    sides: [&str; 2],
) {
    let shown = differences.len().min(8);
    for (index, difference) in differences[..shown].iter().enumerate() {
        let crate::outcome::Shown { expected, actual, before, after, .. } = &difference.shown;
        let is_long = width(expected) + width(actual) > 50 && difference.kind == Change::Changed;
        page.plain("  ").put(Tone::Strong, difference.place());
        page.line(
            Tone::Plain,
            if is_long { String::new() } else { format!("   {}", difference.change()) },
        );
        let has_context = !before.is_empty() && index < WITH_CONTEXT;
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
    if let more @ 1.. = differences.len() - shown + more {
        page.line(Tone::Dim, format!("  and {}", text::count(more, "more difference")));
    }
    drawing.into_iter().for_each(|drawing| boards(page, drawing, sides));
}

fn boards(page: &mut Page, drawing: &Drawing, [left, right]: [&str; 2]) {
    let column = drawing.expected.iter().map(|line| width(line)).max().unwrap_or(0).max(left.len());
    page.line(Tone::Dim, format!("  reply {}: {}; * differs", drawing.reply, drawing.legend));
    page.plain("    ")
        .put(Tone::Good, fit(left, column))
        .put(Tone::Dim, " │ ")
        .line(Tone::Bad, right);
    for row in 0..drawing.expected.len().max(drawing.actual.len()) {
        let [expected, actual] = [&drawing.expected, &drawing.actual]
            .map(|lines| lines.get(row).map_or("", String::as_str));
        // Where rows have labels, one without is a heading.
        let has_labels = drawing.expected.iter().any(|line| !line.starts_with(' '));
        let base = if has_labels && expected.starts_with(' ') { Tone::Dim } else { Tone::Plain };
        marked(page.plain("    "), &fit(expected, column), base, Tone::Good);
        marked(page.put(Tone::Dim, " │ "), actual, base, Tone::Bad);
        page.end();
    }
}

fn marked(page: &mut Page, line: &str, base: Tone, tone: Tone) {
    for cell in line.split_inclusive([' ', '*']) {
        page.put(if cell.ends_with('*') { tone } else { base }, cell);
    }
}
