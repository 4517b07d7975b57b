//! Plain text: decoding it, bounding it, ordering it and making it safe to show.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

/// Decodes UTF-8, or what a byte order mark announces. The error holds the text with U+FFFD in
/// place of the bad bytes, and serves only to point at them.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
    if has_bad_bytes { Err(text.into_owned()) } else { Ok(text) }
}

/// Reads a file that people edit, such as a configuration.
pub fn read_file(path: &std::path::Path) -> anyhow::Result<String> {
    let bytes = std::fs::read(path)?;
    let text = decode(&bytes).map_err(|_| anyhow::anyhow!("it is not UTF-8; save it as UTF-8"))?;
    Ok(text.into_owned())
}

/// A file name as text. Bytes that are not UTF-8 become `\xNN`, so distinct names stay distinct.
pub fn of_name(name: &(impl AsRef<OsStr> + ?Sized)) -> Cow<'_, str> {
    if let Some(text) = name.as_ref().to_str() {
        return text.into();
    }
    let chunks = name.as_ref().as_bytes().utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

/// Characters that move a cursor, reorder or hide text, or are forbidden in XML.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// One line of text with every unprintable character, line breaks too, shown as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if is_unprintable(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

/// The first `limit` characters, with an ellipsis if there were more.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The last `limit` characters, with an ellipsis if there were more.
pub fn clip_start(text: &str, limit: usize) -> String {
    match text.char_indices().nth_back(limit) {
        Some((at, c)) => format!("…{}", &text[at + c.len_utf8()..]),
        None => text.to_owned(),
    }
}

/// The last line that is not blank.
pub fn last_line(text: &str, limit: usize) -> Option<String> {
    text.lines().map(str::trim).rfind(|line| !line.is_empty()).map(|line| clip(line, limit))
}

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
            kept.replacen(GAP, &format!("{GAP}{line}{GAP}"), 1)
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
    let (start, end) = (&bytes[..limit / 2], &bytes[bytes.len() - limit / 2..]);
    format!("{}{GAP}{}", String::from_utf8_lossy(start), String::from_utf8_lossy(end))
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{number} {stem}ies"),
        _ => format!("{number} {noun}s"),
    }
}

/// The first few names, and how many were left out.
pub fn some_of(names: &[impl AsRef<str>], limit: usize) -> String {
    let shown: Vec<&str> = names.iter().take(limit).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A key that sorts 2 before 10. Two names share it only if they differ in letter case alone.
pub fn natural_key(name: &str) -> Vec<u8> {
    let folded = if name.is_ascii() { Cow::from(name) } else { name.to_lowercase().into() };
    let mut key = Vec::with_capacity(name.len() + 8);
    // Leading zeros only break ties, so they go last.
    let mut zeros = Vec::new();
    for run in folded.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let padding = run.iter().take_while(|&&digit| digit == b'0').count();
            // The count of digits comes first, so that a longer number sorts later.
            key.extend([b'0', (run.len() - padding) as u8]);
            key.extend(&run[padding..]);
            if padding > 0 {
                zeros.extend([0, key.len() as u8, padding as u8]);
            }
        } else {
            // A separator sorts first, so that a folder's contents stay together.
            key.extend(run.iter().map(|&b| if b == b'/' { 1 } else { b.to_ascii_lowercase() }));
        }
    }
    key.extend(zeros);
    key
}

/// The word that `typed` is most likely a misspelling of.
pub fn closest<'a>(typed: &str, words: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = clip(typed, 60).to_lowercase();
    let scored = words
        .into_iter()
        .map(|word| (strsim::damerau_levenshtein(&typed, &word.to_lowercase()), word));
    let (distance, word) = scored.min_by_key(|&(distance, _)| distance)?;
    let is_close = distance <= word.len().div_ceil(3) && distance < word.len();
    if is_close { Some(word) } else { None }
}

/// A size in the largest binary unit that divides it.
pub fn size(bytes: u64) -> String {
    for (shift, unit) in [(30, "GiB"), (20, "MiB"), (10, "KiB")] {
        if bytes > 0 && bytes.is_multiple_of(1 << shift) {
            return format!("{} {unit}", bytes >> shift);
        }
    }
    format!("{bytes} bytes")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let sorted = ["a/2", "a/10", "a-b", "a1", "a01", "a1-g", "A2", "a10", "b"];
        let mut names = sorted;
        names.reverse();
        names.sort_by_key(|name| natural_key(name));
        assert_eq!(names, sorted);
    }

    #[test]
    fn only_letter_case_is_ignored_in_keys() {
        assert_eq!(natural_key("Team1É"), natural_key("team1é"));
        assert_ne!(natural_key("01_1"), natural_key("1_01"));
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

    #[test]
    fn control_characters_are_shown() {
        assert_eq!(printable("a\x1b[2J\n\u{202e}é"), "a\\u{1b}[2J\\n\\u{202e}é");
    }
}
