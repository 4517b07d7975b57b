//! One failure, told so that it can be understood without opening a file.

use std::collections::HashMap;

use super::finding;
use super::page::{Page, Tone, fit, width};
use crate::json::{self, Change};
use crate::outcome::{CaseResult, Difference, Drawing, Verdict};
use crate::text;

/// Further differences get one line each.
const WITH_CONTEXT: usize = 3;

pub fn in_full(page: &mut Page, result: &CaseResult) {
    page.put(Tone::Bad, "FAIL")
        .plain("  ")
        .put(Tone::Strong, &result.case)
        .plain("  ")
        .put(Tone::Bad, result.verdict.to_string());
    page.plain("  ").line(Tone::Dim, duration(result.seconds));
    body(page, result);
    page.field("rerun", &result.detail().rerun);
}

fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.0} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}

/// All but the heading and the command that reruns it.
pub fn body(page: &mut Page, result: &CaseResult) {
    let detail = result.detail();
    let repeats_difference =
        result.differences.first().is_some_and(|first| result.message.starts_with(&first.place()));
    if !repeats_difference {
        result.message.lines().for_each(|line| page.plain("  ").line(Tone::Plain, line));
    }
    if let Some(source) = &detail.source {
        finding::snippet(page, None, source);
    }
    differences(
        page,
        &result.differences,
        detail.more_differences,
        detail.drawing.as_ref(),
        ["expected", "actual"],
    );
    if result.verdict != Verdict::Mismatch
        && detail.source.as_ref().is_none_or(|_| result.stdout.trim().contains('\n'))
    {
        page.quote("stdout", &result.stdout, 6);
    }
    page.quote("stderr", &result.stderr, 18);
    if detail.unconfirmed {
        page.field(
            "note",
            "not tried again alone, since the second tries of other cases timed out too",
        );
    }
    page.field("help", &detail.help);
}

/// For reports with room to spare: the whole of what a mismatch's differences pick from.
pub fn wrong_replies(page: &mut Page, result: &CaseResult) {
    if result.verdict == Verdict::Mismatch {
        // In one layout, so that equal replies read the same. An excerpt may not parse.
        let replies = json::parse(&result.stdout).map(|replies| json::readable(&replies));
        page.quote("replies", replies.as_deref().unwrap_or(&result.stdout), 24);
    }
}

pub fn differences(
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

/// The failures in order, with those that read the same gathered behind the first of them.
pub fn grouped<'a>(results: impl IntoIterator<Item = &'a CaseResult>) -> Vec<Vec<&'a CaseResult>> {
    let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
    for result in results.into_iter().filter(|result| !result.passed()) {
        match result
            .likeness()
            .map_or(groups.len(), |likeness| *positions.entry(likeness).or_insert(groups.len()))
        {
            new if new == groups.len() => groups.push(vec![result]),
            position => groups[position].push(result),
        }
    }
    groups
}

/// Names the rest of a group of identical failures.
pub fn others(page: &mut Page, group: &[&CaseResult], limit: usize) {
    let ids: Vec<&str> = group[1..].iter().map(|result| &*result.case).collect();
    if !ids.is_empty() {
        page.line(
            Tone::Warn,
            format!(
                "  {} failed the same way: {}",
                text::count(ids.len(), "more case"),
                text::some_of(&ids, limit)
            ),
        );
    }
}
