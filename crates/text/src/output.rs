//! What is worth keeping of a program's output.

use crate::clip;

/// The line of a program's stderr, or of a build's log, that names why it failed.
pub fn cause(text: &str, limit: usize) -> Option<String> {
    let lines: Vec<&str> = text.lines().collect();
    Some(clip(lines[cause_index(&lines)?].trim(), limit))
}

/// The last line often is not it: Node ends with its version, Java with a trace, and make with an
/// exit code.
pub fn cause_index(lines: &[&str]) -> Option<usize> {
    python_exception(lines)
        .or_else(|| rust_panic(lines))
        .or_else(|| lines.iter().rposition(|line| is_exception(line) || is_assertion(line)))
        // Later errors of a compiler or a shell tend to follow from the first.
        .or_else(|| lines.iter().position(|line| is_tool_error(line)))
        // Frames and details are indented beneath what they belong to.
        .or_else(|| {
            lines.iter().rposition(|line| !is_trailer(line) && !line.starts_with([' ', '\t']))
        })
        .or_else(|| lines.iter().rposition(|line| !is_trailer(line)))
        .or_else(|| lines.iter().rposition(|line| !line.trim().is_empty()))
}

fn python_exception(lines: &[&str]) -> Option<usize> {
    let start = lines.iter().rposition(|line| line.starts_with("Traceback (most recent call"))?;
    // A frame is indented, and an excerpt may have cut through one.
    let last_frame = lines.iter().rposition(|line| line.starts_with("  File \""))?;
    (start.max(last_frame) + 1..lines.len())
        .find(|&index| lines[index].starts_with(char::is_alphabetic))
}

fn rust_panic(lines: &[&str]) -> Option<usize> {
    let index = lines.iter().position(|line| line.contains(" panicked at "))?;
    let message_follows = lines[index].ends_with(':') && index + 1 < lines.len();
    Some(if message_follows { index + 1 } else { index })
}

/// Such as "TypeError: …", "Error [ERR_X]: …" or Java's "Caused by: …".
fn is_exception(line: &str) -> bool {
    let name = line.split([':', ' ']).next().unwrap_or_default();
    name.ends_with("Error") || name.ends_with("Exception") || line.starts_with("Caused by: ")
}

fn is_assertion(line: &str) -> bool {
    line.contains("Assertion ") && line.contains(" failed")
}

fn is_tool_error(line: &str) -> bool {
    const SIGNS: [&str; 5] =
        ["error: ", "error[", "undefined reference", ": not found", ": command not found"];
    SIGNS.iter().any(|sign| line.contains(sign))
}

/// What runtimes print after the cause.
fn is_trailer(line: &str) -> bool {
    const STARTS: [&str; 3] = ["Node.js v", "(Use `node ", "note: "];
    let is_make = line.starts_with("make")
        && (line.contains("] Error ") || line.contains("Leaving directory"));
    is_make
        || !line.contains(char::is_alphanumeric)
        || STARTS.iter().any(|start| line.starts_with(start))
}

/// As [`excerpt`], but the line that names the cause is kept wherever it is.
pub fn stderr_excerpt(bytes: &[u8], limit: usize) -> String {
    let kept = excerpt(bytes, limit);
    if bytes.len() <= limit {
        return kept;
    }
    match cause(&String::from_utf8_lossy(bytes), 300) {
        Some(line) if !kept.contains(line.trim_end_matches('…')) => {
            ends(bytes, limit, &format!("{GAP}{line}{GAP}"))
        }
        _ => kept,
    }
}

const GAP: &str = "\n[…]\n";

/// The start and the end of a stream, within about `limit` bytes, for people to read.
pub fn excerpt(bytes: &[u8], limit: usize) -> String {
    if bytes.len() <= limit {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    ends(bytes, limit, GAP)
}

fn ends(bytes: &[u8], limit: usize, between: &str) -> String {
    let start = &bytes[..between_characters(bytes, limit / 2)];
    let end = &bytes[between_characters(bytes, bytes.len() - limit / 2)..];
    format!("{}{between}{}", String::from_utf8_lossy(start), String::from_utf8_lossy(end))
}

/// The place at or just before this one where UTF-8 can be cut.
pub fn between_characters(bytes: &[u8], place: usize) -> usize {
    let is_inside = |place: &usize| bytes.get(*place).is_some_and(|byte| byte & 0xc0 == 0x80);
    let place = place.min(bytes.len());
    (place.saturating_sub(3)..=place).rfind(|place| !is_inside(place)).unwrap_or(place)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_cuts_no_character() {
        for limit in 1..30 {
            let kept = excerpt("a\u{e9}\u{20ac}\u{1f600}".repeat(5).as_bytes(), limit);
            assert!(kept.contains(GAP) && !kept.contains('\u{fffd}'), "{kept}");
        }
    }

    #[test]
    fn the_cause_is_found_in_what_each_runtime_prints() {
        // Each is what comes before the cause, the cause, and what follows it.
        let failures = [
            (
                "Traceback (most recent call last):\n  File \"a.py\", line 1\n    f()\n",
                "Illegal: no such move",
                "\nbye",
            ),
            (
                "debug\n/a.js:1\nnull.x\n     ^\n\n",
                "TypeError: null has no x",
                "\n    at f (/a.js:1:6)\n\nNode.js v20.20.2\n",
            ),
            (
                "/a.js:1\nthrow 'no'\n^\n",
                "no",
                "\n(Use `node --trace-uncaught ...` to show where)\n\nNode.js v20.20.2",
            ),
            ("", "Exception in thread \"main\" java.lang.Error: x", "\n\tat A.main(A.java:1)"),
            (
                "Exception in thread \"main\" E\n\tat A.b\n",
                "Caused by: java.io.IOException: x",
                "\n\t... 1 more",
            ),
            (
                "thread 'main' panicked at a.rs:1:1:\n",
                "index out of bounds",
                "\nnote: run with `RUST_BACKTRACE=1`",
            ),
            ("", "a: a.c:3: main: Assertion `n > 0' failed.", "\nAborted (core dumped)"),
            ("", "m.rb:2:in `f': no such move (RuntimeError)", "\n\tfrom m.rb:3:in `<main>'"),
            (
                "",
                "car: contract violation",
                "\n  expected: pair?\n  context...:\n   body of \"m.rkt\"",
            ),
            ("", "./run: 2: racket: not found", "\ndone"),
            (
                "cc a.c\n",
                "a.c:1:1: error: expected ';'",
                "\na.c:2:1: error: more\nmake: *** [Makefile:2: all] Error 1",
            ),
            ("", "cp: cannot stat 'x'", "\nmake: *** [Makefile:2: all] Error 1"),
            ("", "make: *** No rule to make target 'a.c'.  Stop.", ""),
            ("Errors so far: 0\n", "not a board", "\n--------\n"),
        ];
        for (before, line, after) in failures {
            assert_eq!(cause(&format!("{before}{line}{after}"), 99).as_deref(), Some(line));
        }
        assert_eq!(cause(" \n", 99), None);
    }

    #[test]
    fn an_excerpt_of_stderr_keeps_the_cause() {
        let stderr = format!("{}TypeError: x\n{}", "debug\n".repeat(99), "  at f\n".repeat(99));
        let kept = stderr_excerpt(stderr.as_bytes(), 100);
        assert!(kept.len() < 150 && kept.contains("\nTypeError: x\n"), "{kept}");
    }
}
