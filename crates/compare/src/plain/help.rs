//! What would make two outputs equal, where that is a flag or one small change.

use super::{Mode, compare, equal};
use crate::json::{Number, Rules};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// A number that is further off is more likely wrong than rounded.
const TOLERANCES: [&str; 5] = ["0", "1e-9", "1e-6", "1e-4", "1e-3"];
/// In bytes. Reading a huge token once for each tolerance would be slow.
const LONGEST_NUMBER: usize = 1000;

/// For outputs that differ under `mode`. Empty if there is nothing to suggest.
pub fn of(mode: Mode, rules: &Rules, expected: &[u8], actual: &[u8]) -> String {
    match [expected, actual].map(|bytes| bytes.starts_with(BYTE_ORDER_MARK)) {
        [false, true] => {
            return "the output starts with a byte order mark; write UTF-8 without one".into();
        }
        [true, false] => {
            return "the expected file starts with a byte order mark; save it as UTF-8 without one"
                .into();
        }
        _ => {}
    }
    if mode == Mode::Exact && equal(Mode::Text, rules, expected, actual) {
        return "only line breaks differ; --compare text accepts that".into();
    }
    if mode != Mode::Tokens {
        if equal(Mode::Tokens, &Rules::default(), expected, actual) {
            return "only white space differs; --compare tokens accepts that".into();
        }
        if rules.has_tolerance() && equal(Mode::Tokens, rules, expected, actual) {
            return "the numbers are within the tolerance, which needs --compare tokens".into();
        }
    }
    let Some(tolerance) = least_tolerance(rules, expected, actual) else {
        return String::new();
    };
    let cause = if tolerance == "0" {
        "numbers differ only in spelling"
    } else {
        "numbers differ only slightly"
    };
    let compare = if mode == Mode::Tokens { "" } else { " with --compare tokens" };
    format!("{cause}; --tolerance {tolerance}{compare} accepts that")
}

/// The first of [`TOLERANCES`] under which all tokens match.
fn least_tolerance(rules: &Rules, expected: &[u8], actual: &[u8]) -> Option<&'static str> {
    let candidates =
        TOLERANCES.map(|text| Rules { tolerance: text.parse::<Number>().ok(), ..rules.clone() });
    let mut least = 0;
    let all_match = compare::all_tokens(expected, actual, |a, b| {
        if a.len().max(b.len()) > LONGEST_NUMBER {
            return a == b;
        }
        while least < candidates.len() && !compare::tokens_match(&candidates[least], a, b) {
            least += 1;
        }
        least < candidates.len()
    });
    if all_match { Some(TOLERANCES[least]) } else { None }
}
