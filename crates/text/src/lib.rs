//! Plain text: decoding it, bounding it, ordering it and making it safe to show.

#![forbid(unsafe_code)]

mod output;
pub mod shell;

use std::borrow::Cow;
use std::ffi::OsStr;
use std::io;
use std::path::{MAIN_SEPARATOR, Path};

pub use output::{between_characters, cause, cause_index, excerpt, stderr_excerpt};

/// Decodes UTF-8, or what a byte order mark announces. The error holds the text with U+FFFD in
/// place of the bad bytes, and serves only to point at them.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
    if has_bad_bytes { Err(text.into_owned()) } else { Ok(text) }
}

/// Takes a byte order mark off, and turns the UTF-16 that one announces into UTF-8. Any other bytes
/// pass through.
pub fn without_bom(bytes: impl io::Read) -> impl io::Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Reads a file that people edit, such as a configuration.
pub fn read_file(path: &Path) -> io::Result<String> {
    let bytes = std::fs::read(path)?;
    let text = decode(&bytes).map_err(|_| io::Error::other("it is not UTF-8; save it as UTF-8"))?;
    Ok(text.into_owned())
}

/// A file name as text. Bytes that are not UTF-8 become `\xNN`, so distinct names stay distinct.
/// A path has `/` on every system, so that ids do.
pub fn of_name(name: &(impl AsRef<OsStr> + ?Sized)) -> Cow<'_, str> {
    let name = dunce::simplified(Path::new(name));
    if let Some(text) = name.to_str() {
        return if MAIN_SEPARATOR == '/' {
            text.into()
        } else {
            text.replace(MAIN_SEPARATOR, "/").into()
        };
    }
    let chunks = name.as_os_str().as_encoded_bytes().utf8_chunks();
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

/// One spelling for a name, whether its accents are stored apart, as on macOS, or not.
pub fn composed(name: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(name).collect()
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
    fn control_characters_are_shown() {
        assert_eq!(printable("a\x1b[2J\n\u{202e}é"), "a\\u{1b}[2J\\n\\u{202e}é");
    }
}
