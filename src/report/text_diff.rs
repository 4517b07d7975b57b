//! How two plain texts differ: numbered lines, with carets under what changed.

use std::ops::Range;

use compare::plain::{Line, LineKind, TextDiff};

use super::page::{Layout, Page, Tone, width};

/// `sides` name the `-` and the `+` lines.
pub fn show(page: &mut Page, diff: &TextDiff, [expected, actual]: [&str; 2]) {
    let Some(highest) = diff.hunks.iter().flatten().map(|line| line.number).max() else {
        return;
    };
    let digits = highest.to_string().len();
    page.plain("  ").put(Tone::Good, format!("- {expected}"));
    page.plain("  ").put(Tone::Bad, format!("+ {actual}"));
    if !diff.legend.is_empty() {
        page.put(Tone::Dim, format!("  ({})", diff.legend.join(", ")));
    }
    page.end();

    page.with_layout(Layout::Aligned, |page| show_hunks(page, diff, digits));
    let more = text::count(diff.more_differences, "more difference");
    match (diff.more_differences, diff.stopped_early) {
        (0, false) => {}
        (0, true) => page.line(Tone::Dim, "  and more differences"),
        (_, false) => page.line(Tone::Dim, format!("  and {more}")),
        (_, true) => page.line(Tone::Dim, format!("  and over {more}")),
    }
}

fn show_hunks(page: &mut Page, diff: &TextDiff, digits: usize) {
    for (index, hunk) in diff.hunks.iter().enumerate() {
        if index > 0 {
            page.line(Tone::Dim, format!("    {:digits$} ┆", ""));
        }
        for (index, line) in hunk.iter().enumerate() {
            show_line(page, line, digits);
            if !shares_carets(line, hunk.get(index + 1)) {
                show_carets(page, line, digits);
            }
        }
    }
}

fn sign_and_tone(line: &Line) -> (char, Tone) {
    match line.kind {
        LineKind::Context => (' ', Tone::Dim),
        LineKind::Expected => ('-', Tone::Good),
        LineKind::Actual => ('+', Tone::Bad),
    }
}

fn show_line(page: &mut Page, line: &Line, digits: usize) {
    let (sign, tone) = sign_and_tone(line);
    let unchanged = if line.kind == LineKind::Context { Tone::Dim } else { Tone::Plain };
    page.put(tone, format!("  {sign} {:digits$}", line.number)).put(Tone::Dim, " │ ");
    for span in &line.spans {
        page.put(if span.changed { tone } else { unchanged }, &span.text);
    }
    if !line.note.is_empty() {
        let gap = if line.spans.is_empty() { "" } else { "  " };
        page.put(Tone::Dim, format!("{gap}({})", line.note));
    }
    page.end();
}

/// The columns that get carets. A line that changed as a whole needs none.
fn marked_columns(line: &Line) -> Vec<Range<usize>> {
    if line.spans.iter().all(|span| span.changed) {
        return Vec::new();
    }
    let mut columns = Vec::new();
    let mut start = 0;
    for span in &line.spans {
        let end = start + width(&span.text);
        if span.changed {
            columns.push(start..end);
        }
        start = end;
    }
    columns
}

/// Two lines are easiest to compare with nothing between them, so one row of carets serves both
/// where their marks start alike.
fn shares_carets(line: &Line, next: Option<&Line>) -> bool {
    let starts = |line| marked_columns(line).into_iter().map(|columns| columns.start);
    line.kind == LineKind::Expected
        && next.is_some_and(|next| next.kind == LineKind::Actual && starts(line).eq(starts(next)))
}

fn show_carets(page: &mut Page, line: &Line, digits: usize) {
    let mut carets = String::new();
    for columns in marked_columns(line) {
        carets += &" ".repeat(columns.start - carets.len());
        carets += &"^".repeat(columns.len());
    }
    if !carets.is_empty() {
        page.put(Tone::Dim, format!("    {:digits$} │ ", "")).line(sign_and_tone(line).1, carets);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use compare::json::Rules;
    use compare::plain::{self, Mode};

    fn drawn(mode: Mode, expected: &str, actual: &str) -> Page {
        let explained =
            plain::diff(mode, &Rules::default(), expected.as_bytes(), actual.as_bytes());
        Page::of(|page| show(page, &explained.diff, ["expected", "actual"]))
    }

    fn assert_lines(page: &Page, lines: &[&str]) {
        assert_eq!(page.text().lines().collect::<Vec<_>>(), lines);
    }

    #[test]
    fn changes_have_two_lines_of_context() {
        let page = drawn(
            Mode::Text,
            "a\nb\nc\n日本 x\nd\ne\nf\ng\nh\ni\n",
            "a\nb\nc\n日本  x\nd\ne\nf\ng\nh\n",
        );
        assert_lines(
            &page,
            &[
                "  - expected  + actual  (· space)",
                "     2 │ b",
                "     3 │ c",
                "  -  4 │ 日本·x",
                "  +  4 │ 日本··x",
                "       │     ^^",
                "     5 │ d",
                "     6 │ e",
                "       ┆",
                "     8 │ g",
                "     9 │ h",
                "  - 10 │ i",
            ],
        );
        assert!(page.spans().contains(&(Tone::Good, "·".into())));
        assert!(page.spans().contains(&(Tone::Bad, "··".into())));
    }

    #[test]
    fn line_breaks_are_drawn_where_they_differ() {
        assert_lines(
            &drawn(Mode::Exact, "a\nb\n", "a\r\nb"),
            &[
                "  - expected  + actual  (␊ line feed, ␍ carriage return)",
                "  - 1 │ a␊",
                "  + 1 │ a␍␊",
                "      │  ^^",
                "  - 2 │ b␊",
                "      │  ^",
                "  + 2 │ b  (no line break at the end)",
            ],
        );
    }

    #[test]
    fn equal_texts_draw_nothing() {
        assert_eq!(drawn(Mode::Text, "a\n", "a").text(), "");
    }
}
