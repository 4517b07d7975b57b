//! What counts as equal. This alone decides a verdict; the diff only explains it.

use super::split;
use crate::json::{Digest, Number, Rules};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// CRLF equals LF, and one last line break does not count.
    Text,
    /// White space only parts the tokens. Numbers are read as numbers only under a tolerance.
    Tokens,
    /// Byte for byte.
    Exact,
}

pub fn equal(mode: Mode, rules: &Rules, expected: &[u8], actual: &[u8]) -> bool {
    if expected == actual {
        return true;
    }
    match mode {
        Mode::Text => text_lines(expected).eq(text_lines(actual)),
        Mode::Tokens => all_tokens(expected, actual, |a, b| tokens_match(rules, a, b)),
        Mode::Exact => false,
    }
}

/// Shared exactly by outputs that are equal with no tolerance.
pub fn digest(mode: Mode, bytes: &[u8]) -> Digest {
    match mode {
        Mode::Text => digest_of_parts(text_lines(bytes)),
        Mode::Tokens => digest_of_parts(split::tokens(bytes)),
        Mode::Exact => blake3::hash(bytes).into(),
    }
}

fn digest_of_parts<'a>(parts: impl Iterator<Item = &'a [u8]>) -> Digest {
    // BLAKE3 is slow when it is fed a few bytes at a time.
    let mut joined = Vec::new();
    for part in parts {
        joined.extend_from_slice(part);
        joined.push(b'\n');
    }
    blake3::hash(&joined).into()
}

/// The lines without their line breaks.
fn text_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    // A lone line break is a last one too, so it equals no output at all.
    let bytes = if matches!(bytes, b"\n" | b"\r\n") { &[] } else { bytes };
    bytes.split_inclusive(|&byte| byte == b'\n').map(|line| split::text_and_break(line).0)
}

/// Whether both have as many tokens, and each pair passes the test.
pub(super) fn all_tokens(
    expected: &[u8],
    actual: &[u8],
    mut test: impl FnMut(&[u8], &[u8]) -> bool,
) -> bool {
    let mut actual = split::tokens(actual);
    split::tokens(expected).all(|a| actual.next().is_some_and(|b| test(a, b)))
        && actual.next().is_none()
}

pub(super) fn tokens_match(rules: &Rules, expected: &[u8], actual: &[u8]) -> bool {
    if expected == actual {
        return true;
    }
    if rules.has_tolerance()
        && let Some(expected) = Number::from_plain_text(expected)
        && let Some(actual) = Number::from_plain_text(actual)
    {
        return rules.numbers_match(&expected, &actual);
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_forgives_only_what_it_says() {
        // The two outputs, and whether they are equal as text and as tokens.
        let cases: [(&[u8], &[u8], bool, bool); 17] = [
            (b"a\nb\n", b"a\r\nb", true, true),
            (b"", b"\r\n", true, true),
            (b"a\r", b"a\r\r\n", true, true),
            (b"\n", b"\n\n", false, true),
            (b"a\n", b"a\n\n", false, true),
            (b"a\n", b"a\r", false, true),
            (b"a\n", b"a\r\r\n", false, true),
            (b"a\n", b"a \n", false, true),
            (b"a b", b"\ta\x0b\x0c\nb ", false, true),
            (b"a b", b"ab", false, false),
            (b"a b", b"a b c", false, false),
            (b"a b", b"a\xc2\xa0b", false, false),
            (b"yes", b"YES", false, false),
            (b"7", b"007", false, false),
            (b"7", b"7.0", false, false),
            (b"\xff", b"\xfe", false, false),
            (b"\xff\n", b"\xff", true, true),
        ];
        for (a, b, as_text, as_tokens) in cases {
            for (mode, same) in
                [(Mode::Text, as_text), (Mode::Tokens, as_tokens), (Mode::Exact, false)]
            {
                let case = format!("{mode:?}: {} and {}", a.escape_ascii(), b.escape_ascii());
                assert_eq!(equal(mode, &Rules::default(), a, b), same, "{case}");
                assert_eq!(equal(mode, &Rules::default(), b, a), same, "{case}");
                assert_eq!(digest(mode, a) == digest(mode, b), same, "{case}");
            }
        }
    }

    #[test]
    fn a_tolerance_makes_numbers_of_tokens() {
        let rules = Rules { tolerance: "0.1".parse().ok(), ..Rules::default() };
        for (a, b, same) in [
            ("7 1 0.5 5 100000", "007 +1 .5 5. 1E5", true),
            ("-0.5 50", "-.5 +5.e+01", true),
            ("1", "1.1", true),
            ("1", "1.1000000000000000000001", false),
            ("1e999999999", "10e999999998", true),
            ("nan inf", "nan inf", true),
            ("nan", "NaN", false),
            ("1e999", "inf", false),
            ("16", "0x10", false),
            ("1,", "1.0,", false),
        ] {
            assert_eq!(
                equal(Mode::Tokens, &rules, a.as_bytes(), b.as_bytes()),
                same,
                "{a} and {b}"
            );
        }
        for broken in [".", "-", "+", "e0", ".e0", "0e", "0e+", "0e+-1", "0.0.0", "--0", "0_0"] {
            assert!(!equal(Mode::Tokens, &rules, b"0", broken.as_bytes()), "{broken}");
        }
        assert!(!equal(Mode::Text, &rules, b"1", b"1.0"));
    }

    #[test]
    fn a_relative_tolerance_is_a_share_of_the_expected_token() {
        let rules = Rules { relative_tolerance: "0.1".parse().ok(), ..Rules::default() };
        assert!(equal(Mode::Tokens, &rules, b"100", b"90"));
        assert!(!equal(Mode::Tokens, &rules, b"90", b"100"));
    }
}
