//! One failure, told so that it can be understood without opening a file.

use std::collections::HashMap;

use compare::json;

use super::page::{Page, Tone};
use super::{cost, differences, snippet, text_diff};
use crate::outcome::{Aside, CaseResult};

/// The start of a failure's first line. It names the driver if one is given.
pub fn heading(page: &mut Page, result: &CaseResult, driver: Option<&str>) {
    page.put(Tone::Bad, "FAIL").plain("  ");
    if let Some(driver) = driver {
        page.plain(format!("{driver}  "));
    }
    page.put(Tone::Strong, &result.case)
        .plain("  ")
        .put(Tone::Bad, result.verdict.to_string())
        .plain("  ");
}

pub fn in_full(page: &mut Page, result: &CaseResult, driver: Option<&str>) {
    heading(page, result, driver);
    page.line(Tone::Dim, cost::duration(result.seconds));
    body(page, result);
    how_to_repeat(page, result);
}

pub fn for_staff(page: &mut Page, result: &CaseResult) {
    page.quote("for staff", result.detail().staff_message.shown(), 12);
}

pub fn how_to_repeat(page: &mut Page, result: &CaseResult) {
    for_staff(page, result);
    page.quote("input", &result.detail().input, 12);
    result.detail().given.iter().for_each(|(label, text)| page.quote(label, text, 12));
    page.copyable("rerun", &result.detail().rerun);
}

/// All but the heading and the command that reruns it.
pub fn body(page: &mut Page, result: &CaseResult<impl Aside>) {
    let detail = result.detail();
    let repeats_difference =
        result.differences.first().is_some_and(|first| result.message.starts_with(&first.place()));
    if !repeats_difference {
        for line in result.message.lines() {
            page.plain("  ").line(Tone::Plain, line);
        }
    }
    if let Some(source) = &detail.source {
        snippet::show(page, None, source);
    }
    if detail.rejected && (!result.differences.is_empty() || detail.text_diff.is_some()) {
        page.line(Tone::Dim, "  for reference only, how they differ from a sample answer:");
    }
    let sides = [if detail.rejected { differences::SAMPLE } else { "expected" }, "actual"];
    if let Some(diff) = &detail.text_diff {
        text_diff::show(page, diff, sides);
    }
    let drawing = detail.drawing.as_ref();
    differences::show(page, &result.differences, detail.more_differences, drawing, sides);
    for (name, diff) in &detail.file_diffs {
        page.line(Tone::Dim, format!("  in {name}:"));
        text_diff::show(page, diff, ["expected", "actual"]);
    }
    let snippet_shows_stdout = detail.source.is_some() && !result.stdout.trim().contains('\n');
    let diff_shows_stdout = !result.differences.is_empty() || detail.text_diff.is_some();
    if !diff_shows_stdout && !snippet_shows_stdout {
        page.quote("stdout", &result.stdout, 6);
    }
    if let Some(transcript) = &detail.dialogue {
        super::dialogue::show(page, transcript);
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
pub fn wrong_replies(page: &mut Page, result: &CaseResult<impl Aside>) {
    if result.detail().text_diff.is_some() {
        page.quote("output", &result.stdout, 24);
    } else if !result.differences.is_empty() {
        // In one layout, so that equal replies read the same. An excerpt may not parse.
        let replies = json::parse(&result.stdout).map(|replies| json::readable(&replies));
        page.quote("replies", replies.as_deref().unwrap_or(&result.stdout), 24);
    }
}

/// The failures in order, with those that read the same gathered behind the first of them.
pub fn grouped<'a, S: Aside>(
    results: impl IntoIterator<Item = &'a CaseResult<S>>,
) -> Vec<Vec<&'a CaseResult<S>>> {
    let mut groups: Vec<Vec<&CaseResult<S>>> = Vec::new();
    let mut positions = HashMap::new();
    for result in results.into_iter().filter(|result| !result.passed()) {
        let position = match result.generic_failure() {
            Some(failure) => *positions.entry((&result.driver, failure)).or_insert(groups.len()),
            None => groups.len(),
        };
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(result);
    }
    groups
}

/// Names the rest of a group of identical failures.
pub fn others(page: &mut Page, group: &[&CaseResult], limit: usize) {
    let ids: Vec<&str> = group[1..].iter().map(|result| &*result.case).collect();
    if ids.is_empty() {
        return;
    }
    let count = text::count(ids.len(), "more case");
    let names = text::some_of(&ids, limit);
    page.line(Tone::Warn, format!("  {count} failed the same way: {names}"));
}
