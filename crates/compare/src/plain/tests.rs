use super::*;
use crate::json::Rules;

const MODES: [Mode; 3] = [Mode::Text, Mode::Tokens, Mode::Exact];

fn explain(mode: Mode, expected: &str, actual: &str) -> Explained {
    diff(mode, &Rules::default(), expected.as_bytes(), actual.as_bytes())
}

fn within(tolerance: &str) -> Rules {
    Rules { tolerance: Some(tolerance.parse().unwrap()), ..Rules::default() }
}

/// The lines that differ, with brackets around their marks.
fn changed_lines(diff: &TextDiff) -> Vec<String> {
    let mut lines = Vec::new();
    for line in diff.hunks.iter().flatten() {
        let mut text = match line.kind {
            LineKind::Context => continue,
            LineKind::Expected => format!("-{} ", line.number),
            LineKind::Actual => format!("+{} ", line.number),
        };
        for span in &line.spans {
            text += &if span.changed { format!("[{}]", span.text) } else { span.text.clone() };
        }
        lines.push(text);
    }
    lines
}

#[test]
fn the_summary_names_the_first_difference() {
    for (mode, expected, actual, summary, line) in [
        (
            Mode::Text,
            "x\ny\na b\n",
            "x\r\ny\r\na  b",
            r#"line 3: expected "a b", got "a  b""#,
            Some(3),
        ),
        (Mode::Text, "a\nb\nc\n", "a\nc\n", r#"line 2: missing "b""#, Some(2)),
        (Mode::Text, "a\n", "a\n\n", "line 2: extra empty line", Some(1)),
        (Mode::Text, "", "a", r#"line 1: extra "a""#, None),
        (Mode::Text, "a", "", r#"line 1: expected "a", got nothing"#, Some(1)),
        (Mode::Text, "a\tb", r"a\tb", r#"line 1: expected "a\tb", got "a\\tb""#, Some(1)),
        (Mode::Exact, "a\n", "a\r\n", r#"line 1: expected "a\n", got "a\r\n""#, Some(1)),
        (Mode::Tokens, "1 2\n0.5\n", "1 2 0.7", "token 3, line 2: expected 0.5, got 0.7", Some(2)),
        (Mode::Tokens, "a\nb\n", "a\nx b", r#"token 2, line 2: extra "x""#, Some(2)),
    ] {
        let explained = explain(mode, expected, actual);
        assert_eq!((&*explained.summary, explained.line), (summary, line));
    }
}

#[test]
fn help_names_a_flag_only_if_it_would_pass() {
    for (mode, expected, actual, help) in [
        (Mode::Exact, "a\nb\n", "a\r\nb", "--compare text"),
        (Mode::Exact, "a b\n", "a  b\r\n", "--compare tokens"),
        (Mode::Text, "7", "7.0", "--tolerance 0 with --compare tokens"),
        (Mode::Tokens, "7 0.333333", "7.0 0.3333333", "--tolerance 1e-6 accepts"),
        (Mode::Tokens, "a", "\u{feff}a", "the output starts with a byte order mark"),
        (Mode::Tokens, "0.5", "0.7", ""),
        (Mode::Text, "7 a", "7.0 b", ""),
        (Mode::Text, "7", "7.0 1", ""),
    ] {
        let given = explain(mode, expected, actual).help;
        assert!(given.contains(help) && given.is_empty() == help.is_empty(), "{actual}: {given}");
    }
    assert!(diff(Mode::Text, &within("1"), b"1", b"2").help.ends_with("needs --compare tokens"));
}

#[test]
fn what_cannot_be_seen_is_shown_where_it_differs() {
    let cases: [(&[u8], &str); 8] = [
        (b"a b  c", "+1 a b[··]c"),
        (b"a b c ", "+1 a b c[·]"),
        (b"a b\tc", "+1 a b[→]c"),
        (b"a b c\r", "+1 a b c[␍]"),
        ("a b\u{a0}c".as_bytes(), "+1 a b[<U+00A0>]c"),
        ("a b c\u{200d}".as_bytes(), "+1 a b c[<U+200D>]"),
        ("a b·c".as_bytes(), "+1 a b[<U+00B7>]c"),
        (b"a b \xff", "+1 a b [<0xFF>]"),
    ];
    for (actual, line) in cases {
        let explained = diff(Mode::Text, &Rules::default(), b"a b c", actual);
        assert_eq!(changed_lines(&explained.diff)[1], line);
    }
}

#[test]
fn only_what_counts_under_the_mode_is_shown() {
    let text = explain(Mode::Text, "a\nb c\nd\n", "a\r\nb x\r\nd");
    assert_eq!(changed_lines(&text.diff), ["-2 b [c]", "+2 b [x]"]);
    let tokens =
        diff(Mode::Tokens, &within("0.1"), b"1 2\n3 4\n5\n", b"9\n1.01\n2.01\n3.01 4.5\n5.01");
    assert_eq!(changed_lines(&tokens.diff), ["+1 [9]", "-2 3 [4]", "+4 3.01 [4.5]"]);
}

#[test]
fn a_missing_token_is_shown_beside_the_line_that_lacks_it() {
    let expected = "a b\nc d\ne f\n";
    for (actual, lines) in [
        ("a b\nd\ne f\n", &["-2 [c] d", "+2 d"][..]),
        ("a b\nc\ne f\n", &["-2 c [d]", "+2 c"]),
        ("a b\ne f\n", &["-2 [c d]"]),
    ] {
        assert_eq!(changed_lines(&explain(Mode::Tokens, expected, actual).diff), lines);
    }
}

#[test]
fn a_changed_line_is_paired_with_the_one_it_resembles() {
    let found = explain(Mode::Text, "Case 1: yes\n", "Enter n:\nCase 1: no\n").diff;
    assert_eq!(changed_lines(&found), ["+1 [Enter n:]", "-1 Case 1: [yes]", "+2 Case 1: [no]"]);
}

#[test]
fn a_last_space_is_shown_even_if_the_other_line_goes_on() {
    assert_eq!(changed_lines(&explain(Mode::Text, "a b", "a ").diff), ["-1 a[ b]", "+1 a[·]"]);
}

#[test]
fn a_huge_line_is_cut_around_the_difference() {
    for padding in ["é", "ab ", "7"] {
        let padding = padding.repeat(50_000);
        let [expected, actual] = ["1", "2"].map(|middle| format!("{padding}{middle}{padding}"));
        for mode in MODES {
            let explained = explain(mode, &expected, &actual);
            let lines = changed_lines(&explained.diff);
            assert!(lines[0].contains("[1") && lines[1].contains("[2"), "{lines:?}");
            assert!(lines[1].len() < 250 && explained.summary.len() < 250, "{lines:?}");
        }
    }
}

#[test]
fn one_word_put_into_a_huge_line_is_one_mark() {
    let expected: String = (0..5000).map(|number| format!("{number} ")).collect();
    let lines = changed_lines(&explain(Mode::Text, &expected, &format!("x {expected}")).diff);
    assert!(!lines[0].contains('[') && lines[1].matches('[').count() == 1, "{lines:?}");
}

#[test]
fn differences_that_are_not_shown_are_counted() {
    for mode in MODES {
        let few = explain(mode, &"a\n".repeat(20), &"b\n".repeat(20)).diff;
        assert_eq!(
            (changed_lines(&few).len(), few.more_differences, few.stopped_early),
            (16, 12, false)
        );
        assert!(few.hunks.iter().flatten().all(|line| line.kind != LineKind::Context));
        let many = explain(mode, &"a\n".repeat(100_000), &"b\n".repeat(100_000)).diff;
        assert!(many.stopped_early && changed_lines(&many).len() == 16);
    }
}

#[test]
fn one_line_put_into_a_long_output_is_one_difference() {
    let expected: String = (0..10_000).map(|number| format!("{number}\n")).collect();
    for mode in MODES {
        let found = explain(mode, &expected, &format!("debug\n{expected}")).diff;
        assert_eq!(changed_lines(&found), ["+1 [debug]"]);
        assert!(!found.stopped_early);
    }
}

#[test]
fn any_bytes_are_explained_exactly_when_they_differ() {
    let long = "é".repeat(40);
    let pieces: [&[u8]; 14] = [
        b"\n",
        b"\n",
        b"\r\n",
        b"\r",
        b" ",
        b" ",
        b"\t",
        b"a",
        b"1",
        b"2",
        b".",
        b"\xc3",
        b"\xa9",
        long.as_bytes(),
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut parts: Vec<&[u8]> =
            (0..rng.usize(..24)).map(|_| rng.choice(pieces).unwrap()).collect();
        let expected = parts.concat();
        for _ in 0..rng.usize(..5) {
            let at = rng.usize(..=parts.len());
            let end = parts.len().min(at + rng.usize(..3));
            parts.splice(at..end, rng.choice(pieces).into_iter().take(rng.usize(..2)));
        }
        let actual = parts.concat();
        let rules = if rng.bool() { within("1") } else { Rules::default() };
        for mode in MODES {
            let case =
                format!("{mode:?}: {} and {}", expected.escape_ascii(), actual.escape_ascii());
            let explained = diff(mode, &rules, &expected, &actual);
            let is_equal = equal(mode, &rules, &expected, &actual);
            assert_eq!(explained.summary.is_empty(), is_equal, "{case}");
            assert_eq!(changed_lines(&explained.diff).is_empty(), is_equal, "{case}");
            let stored = serde_json::to_string(&explained.diff).unwrap();
            assert_eq!(serde_json::from_str::<TextDiff>(&stored).unwrap(), explained.diff);
        }
    }
}
