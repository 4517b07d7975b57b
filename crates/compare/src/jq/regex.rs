//! Regular expressions as jq has them from Oniguruma. The prelude builds on these three functions.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use fancy_regex::{Input, Regex, RegexBuilder};
use jaq_core::native::{Filter, bome, v};
use jaq_core::{Cv, RunPtr, ValXs};
use jaq_json::Val;

use super::builtins::text;
use super::datum::{Datum, Error};
use super::{Metered, limits};

const MOST_CACHED: usize = 64;
/// A group that calls itself is expanded when it is compiled, where no limit is checked.
const MOST_INSTRUCTIONS: usize = 100_000;

thread_local! {
    static CACHE: RefCell<HashMap<(String, String), Rc<Regex>>> = RefCell::default();
}

/// The bytes of a match and of each of its groups.
type Groups = Vec<Option<Range<usize>>>;

pub fn natives() -> [Filter<RunPtr<Metered>>; 3] {
    [
        ("_test", v(2), |call| search(call, |_, _, found| (!found.is_empty()).into())),
        ("_matches", v(2), |call| search(call, matches)),
        ("_gaps", v(2), |call| search(call, gaps)),
    ]
}

fn search<'a>(
    (mut context, input): Cv<'a, Metered>,
    report: fn(&str, &Regex, &[Groups]) -> Datum,
) -> ValXs<'a, Datum> {
    let (flags, pattern) = (context.pop_var(), context.pop_var());
    let result = || {
        let (subject, flags) = (text(&input)?, if flags.is_null() { "" } else { text(&flags)? });
        let failed = |why| Error::str(format_args!("cannot match with {pattern}: {why}"));
        if !flags.chars().all(|flag| "gimnpsx".contains(flag)) {
            return Err(failed("its flags may be g, i, m, n, p, s and x".into()));
        }
        let regex = compile(text(&pattern)?, flags).map_err(|why| failed(why.to_string()))?;
        let found = find(&regex, subject, flags).map_err(|why| failed(why.to_string()))?;
        Ok(report(subject, &regex, &found))
    };
    bome(result())
}

fn compile(pattern: &str, flags: &str) -> fancy_regex::Result<Rc<Regex>> {
    let key = (pattern.to_owned(), flags.to_owned());
    if let Some(regex) = CACHE.with_borrow(|cache| cache.get(&key).cloned()) {
        return Ok(regex);
    }
    // In jq `m` lets a dot match a newline, and `s` asks for the anchors that are the default.
    let regex = RegexBuilder::new(&translate(pattern, flags.contains('x')))
        .oniguruma_mode(true)
        .case_insensitive(flags.contains('i'))
        .ignore_whitespace(flags.contains('x'))
        .dot_matches_new_line(flags.contains(['m', 'p']))
        .find_not_empty(flags.contains('n'))
        .backtrack_limit(usize::MAX)
        .max_prog_size(MOST_INSTRUCTIONS)
        .build()
        .map(Rc::new)?;
    CACHE.with_borrow_mut(|cache| {
        if cache.len() == MOST_CACHED {
            cache.clear();
        }
        cache.insert(key, regex.clone());
    });
    Ok(regex)
}

/// In jq `$` also matches before a final newline, and classes know Unicode but no set operations.
fn translate(pattern: &str, has_flag_x: bool) -> String {
    let has_comments = has_flag_x || pattern.contains("(?x");
    let (mut out, mut rest, mut last, mut is_in_class) = (String::new(), pattern, "", false);
    while let Some(first) = rest.chars().next() {
        let through = |end: &str| rest.find(end).map(|at| at + end.len());
        let length = match (first, is_in_class) {
            ('\\', _) => rest.chars().take(2).map(char::len_utf8).sum(),
            ('#', false) if has_comments => through("\n").unwrap_or(1),
            ('[', false) if rest.starts_with("[]") => 2,
            ('[', false) if rest.starts_with("[^]") => 3,
            ('[', true) if rest.starts_with("[:") => through(":]").unwrap_or(1),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        match (token, is_in_class) {
            ("$", false) => out.push_str(r"(?:$|(?=\n\z))"),
            (r"\Z", false) => out.push_str(r"(?=\n?\z)"),
            ("[:alpha:]" | "[:alnum:]" | "[:lower:]" | "[:upper:]" | "[:space:]", true) => {
                out.extend([r"\p{", token.trim_matches(['[', ':', ']']), "}"]);
            }
            ("[" | "&" | "~", true) => out.extend(['\\', first]),
            ("-", true) if matches!(last, "-" | r"\w" | r"\d" | r"\s") => out.push_str(r"\-"),
            _ => out.push_str(token),
        }
        last = token;
        is_in_class = if is_in_class { first != ']' } else { first == '[' };
    }
    out
}

/// Unlike the crate's own iterator, jq takes an empty match right after another match.
fn find(regex: &Regex, subject: &str, flags: &str) -> fancy_regex::Result<Vec<Groups>> {
    let (mut found, mut start) = (Vec::new(), 0);
    while start <= subject.len()
        && let Some(groups) = regex.captures_from_pos(&MeteredText(subject), start)?
        && let Some(whole) = groups.get(0)
    {
        found.push(groups.iter().collect());
        if !flags.contains('g') {
            break;
        }
        start = if whole.is_empty() { subject.advance_position(whole.end) } else { whole.end };
    }
    Ok(found)
}

fn matches(subject: &str, regex: &Regex, found: &[Groups]) -> Datum {
    // Offsets are in characters. Counting from the last one keeps a long text linear.
    let (mut byte, mut offset) = (0, 0);
    let mut describe = |group: &Option<Range<usize>>, last: (&'static str, Datum)| {
        let mut values = [(-1_isize).into(), 0_usize.into(), Datum::default()];
        if let Some(Range { start, end }) = *group {
            let distance = subject[byte.min(start)..byte.max(start)].chars().count();
            offset = if start < byte { offset - distance } else { offset + distance };
            byte = start;
            let part = &subject[start..end];
            values = [offset.into(), part.chars().count().into(), part.to_owned().into()];
        }
        let members = ["offset", "length", "string"].into_iter().zip(values).chain([last]);
        Datum::object(members.map(|(key, value)| (Val::utf8_str(key), value)))
    };
    let name = |name: Option<&str>| name.map(|name| name.to_owned().into()).unwrap_or_default();
    Datum::from_iter(found.iter().map(|groups| {
        let named = groups.iter().zip(regex.capture_names()).skip(1);
        let captures = named.map(|(group, its)| describe(group, ("name", name(its)))).collect();
        describe(&groups[0], ("captures", captures))
    }))
}

/// The text before, between and after the matches.
fn gaps(subject: &str, _: &Regex, found: &[Groups]) -> Datum {
    let wholes = found.iter().filter_map(|groups| groups[0].as_ref());
    let starts = [0].into_iter().chain(wholes.clone().map(|whole| whole.end));
    let ends = wholes.map(|whole| whole.start).chain([subject.len()]);
    starts.zip(ends).map(|(start, end)| subject[start..end.max(start)].to_owned().into()).collect()
}

/// Counts a step whenever the matcher reads it, so that the time limit ends any backtracking.
struct MeteredText<'a>(&'a str);

impl Input for MeteredText<'_> {
    type Match<'t>
        = Range<usize>
    where
        Self: 't;

    fn len(&self) -> usize {
        self.as_bytes().len()
    }

    fn as_bytes(&self) -> &[u8] {
        limits::step();
        self.0.as_bytes()
    }

    fn is_char_boundary(&self, at: usize) -> bool {
        self.0.is_char_boundary(at)
    }

    fn is_ascii(&self) -> bool {
        self.0.is_ascii()
    }

    fn prev_codepoint_ix(&self, at: usize) -> usize {
        self.0.prev_codepoint_ix(at)
    }

    fn make_match(&self, start: usize, end: usize) -> Range<usize> {
        start..end
    }

    fn advance_position(&self, at: usize) -> usize {
        self.0.advance_position(at)
    }
}
