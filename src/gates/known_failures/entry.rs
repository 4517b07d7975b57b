//! How an entry of the list is spelt, and which cases it matches.

use std::collections::BTreeSet;

use globset::GlobBuilder;

use crate::outcome::Verdict;

/// A `#` starts a comment at the start of a line, or after white space.
fn starts_comment(before: &str) -> bool {
    before.is_empty() || before.ends_with(char::is_whitespace)
}

pub fn of_line(line: &str) -> &str {
    let mut marks = line.match_indices('#').map(|(at, _)| at);
    let end = marks.find(|&at| starts_comment(&line[..at])).unwrap_or(line.len());
    line[..end].trim().trim_start_matches("./")
}

const ARROW: &str = " => ";

/// Parts `id => mismatch, crash` into the id and the verdicts. With none named, any is excused.
pub fn split_verdicts(entry: &str) -> (&str, BTreeSet<Verdict>) {
    if let Some((id, names)) = entry.rsplit_once(ARROW)
        && let Ok(verdicts) =
            names.split(',').map(str::trim).map(serde_plain::from_str::<Verdict>).collect()
    {
        return (id.trim_end(), verdicts);
    }
    (entry, BTreeSet::new())
}

pub fn with_verdicts(entry: &str, verdicts: &BTreeSet<Verdict>) -> String {
    if verdicts.is_empty() {
        return entry.into();
    }
    let names: Vec<String> = verdicts.iter().map(Verdict::to_string).collect();
    format!("{entry}{ARROW}{}", names.join(", "))
}

/// An entry that matches this id, whatever characters it holds.
pub fn for_id(id: &str) -> String {
    let escape = |(at, c): (usize, char)| match c {
        '#' if starts_comment(&id[..at]) => "\\#".into(),
        '*' | '?' | '[' | ']' | '{' | '}' | '\\' => format!("\\{c}"),
        '=' if id[at..].starts_with(ARROW.trim()) => "\\=".into(),
        '\n' | '\r' => "?".into(),
        _ if c.is_whitespace() && (at == 0 || at + c.len_utf8() == id.len()) => format!("[{c}]"),
        _ => c.to_string(),
    };
    id.char_indices().map(escape).collect()
}

/// The text that all of an entry's matches start with, and the rest from its first wildcard on.
pub fn split_at_wildcard(entry: &str) -> (String, &str) {
    let mut fixed = String::new();
    let mut chars = entry.chars();
    loop {
        let rest = chars.as_str();
        match chars.next() {
            None | Some('*' | '?' | '{') => return (fixed, rest),
            Some('\\') => fixed.push(chars.next().unwrap_or('\\')),
            Some('[') => match (chars.next(), chars.next()) {
                (Some(space), Some(']')) if space.is_whitespace() => fixed.push(space),
                _ => return (fixed, rest),
            },
            Some(c) => fixed.push(c),
        }
    }
}

/// Only an entry with a wildcard goes through the names, and only those with its fixed start.
pub fn matching(entry: &str, names: &BTreeSet<String>) -> Vec<String> {
    if names.contains(entry) {
        return vec![entry.to_owned()];
    }
    let (fixed, wild) = split_at_wildcard(entry);
    if wild.is_empty() {
        return names.get(&fixed).cloned().into_iter().collect();
    }
    let Ok(glob) = GlobBuilder::new(entry).backslash_escape(true).build() else {
        return Vec::new();
    };
    let glob = glob.compile_matcher();
    // `**/` may stand for nothing, and then takes the slash before it along.
    let start = fixed.trim_end_matches('/');
    let candidates = names.range(start.to_owned()..).take_while(|name| name.starts_with(start));
    candidates.filter(|name| glob.is_match(name)).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escaped_id_is_looked_up_and_not_globbed() {
        for id in
            ["s/input[3] #x.json", "#a", " a ", "a => crash", "t.json#a*\\{b}?\t", "t.json#é\u{a0}"]
        {
            let line = for_id(id) + " # why";
            assert_eq!(split_at_wildcard(of_line(&line)), (id.to_owned(), ""));
        }
    }
}
