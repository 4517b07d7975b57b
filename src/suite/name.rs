//! What a file's name says: whether it is half of a case, which half, and of which.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use exec::files::name_from;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Half {
    Input,
    Output,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NameStyle {
    /// `input<ID>` and `output<ID>`.
    Prefix,
    /// `<ID>-in.json` and `<ID>-out.json`.
    Suffix,
}

#[derive(Clone, Copy)]
pub struct FixtureName<'a> {
    pub style: NameStyle,
    pub half: Half,
    pub id: &'a str,
    /// With its dot, or empty.
    pub extension: &'a str,
}

fn strip_start<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

fn strip_end<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(rest)
}

fn split_prefix(stem: &str) -> Option<(Half, &str)> {
    if let Some(id) = strip_start(stem, "input") {
        return Some((Half::Input, id));
    }
    Some((Half::Output, strip_start(stem, "output")?))
}

fn split_suffix(stem: &str) -> Option<(Half, &str)> {
    if let Some(id) = strip_end(stem, "-in") {
        return Some((Half::Input, id));
    }
    Some((Half::Output, strip_end(stem, "-out")?))
}

/// `input3.1` has an ID with a dot; `input.py` and `input1.json.1` have another extension.
fn has_other_extension(id: &str) -> bool {
    id.split('.').skip(1).any(|part| !part.starts_with(|c: char| c.is_ascii_digit()))
}

impl<'a> FixtureName<'a> {
    pub fn read(name: &'a str) -> Option<Self> {
        Self::read_as(name, NameStyle::Prefix).or_else(|| Self::read_as(name, NameStyle::Suffix))
    }

    pub fn read_as(name: &'a str, style: NameStyle) -> Option<Self> {
        if name.starts_with('.') || name.ends_with('~') {
            return None;
        }
        // Notepad saves input1.json as input1.json.txt.
        let stem = strip_end(name, ".txt").unwrap_or(name);
        let stem = strip_end(stem, ".json").unwrap_or(stem);
        let extension = &name[stem.len()..];
        let (half, id) = match style {
            NameStyle::Prefix => split_prefix(stem)?,
            NameStyle::Suffix if extension.is_empty() => return None,
            NameStyle::Suffix => split_suffix(stem)?,
        };
        if extension.is_empty() && has_other_extension(id) {
            return None;
        }
        Some(Self { style, half, id, extension })
    }

    /// Whether the file is taken for scratch, or for a program such as `InputParser`, when it has
    /// no partner.
    pub fn needs_partner(&self) -> bool {
        let is_word = self.extension.is_empty() && self.id.chars().all(char::is_alphabetic);
        self.id.is_empty() || is_word
    }

    /// What follows the last `_`, which in a flat pool is the team.
    pub fn tag(&self) -> Option<&'a str> {
        self.id.rsplit_once('_').map(|(_, tag)| tag).filter(|tag| !tag.is_empty())
    }

    pub fn names_a_team(&self) -> bool {
        self.tag().is_some_and(|tag| strip_start(tag, "team").is_some())
    }

    /// The first number in the ID, as what comes before it and its digits. A team's does not count.
    fn split_at_number(&self) -> Option<(&'a str, &'a str)> {
        let id = if self.names_a_team() { self.id.rsplit_once('_')?.0 } else { self.id };
        let (lead, rest) = id.split_at(id.find(|c: char| c.is_ascii_digit())?);
        let length = rest.bytes().take_while(u8::is_ascii_digit).count();
        Some((lead, &rest[..length]))
    }
}

/// For a file that is not on disk.
pub fn is_named_like_fixture(file: &Path) -> bool {
    FixtureName::read(&text::of_name(file.file_name().unwrap_or_default())).is_some()
}

/// Whether a file is half of a case, by its name and by what lies beside it.
pub fn is_fixture(file: &Path) -> bool {
    let shown = text::of_name(file.file_name().unwrap_or_default());
    let Some(name) = FixtureName::read(&shown) else { return false };
    let is_partner = |entry: std::fs::DirEntry| {
        FixtureName::read(&text::of_name(&entry.file_name()))
            .is_some_and(|other| other.half != name.half && other.id.eq_ignore_ascii_case(name.id))
    };
    !name.needs_partner() || crate::paths::entries(crate::paths::folder_of(file)).any(is_partner)
}

/// The output file that would go with an input file.
pub fn output_for(input: &Path) -> PathBuf {
    let file = input.file_name().unwrap_or_default();
    let bytes = file.as_encoded_bytes();
    let (old_word, new_word) = match FixtureName::read(&text::of_name(file)) {
        Some(name) if name.style == NameStyle::Suffix => {
            let end = bytes.len() - name.extension.len();
            (end - "in".len()..end, "out")
        }
        _ => (0.."input".len(), "output"),
    };
    let new_word = in_letter_case_of(&bytes[old_word.clone()], new_word);
    let output = [&bytes[..old_word.start], new_word.as_bytes(), &bytes[old_word.end..]].concat();
    input.with_file_name(name_from(&output))
}

/// `OUTPUT` for `INPUT`, and `Output` for `Input`.
fn in_letter_case_of(input_word: &[u8], output_word: &str) -> String {
    match input_word {
        [first, second, ..] if first.is_ascii_uppercase() && second.is_ascii_uppercase() => {
            output_word.to_uppercase()
        }
        [b'I', ..] => output_word.replacen('o', "O", 1),
        _ => output_word.to_owned(),
    }
}

/// The plainest names for pair number `number`.
pub fn pair_names(number: usize, extension: &str) -> [String; 2] {
    ["input", "output"].map(|half| format!("{half}{number}.{extension}"))
}

/// The next pair in a folder: one past the highest number, in the style most inputs there have.
pub fn next_pair(folder: &Path) -> [PathBuf; 2] {
    let entries = crate::paths::entries(folder);
    let files: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let mut highest = 0;
    // By the text before and after the number: how many digits each such input has.
    let mut patterns: BTreeMap<(&str, &str), Vec<usize>> = BTreeMap::new();
    for file in &files {
        let Some(name) = FixtureName::read(file) else { continue };
        let Some((lead, digits)) = name.split_at_number() else { continue };
        let Ok(number) = digits.parse::<u64>() else { continue };
        highest = highest.max(number);

        // Words before the number describe that one case, unless they are the whole style.
        let is_described = name.style == NameStyle::Prefix && lead.len() > 6;
        if name.half == Half::Input && !is_described {
            let id_start = if name.style == NameStyle::Prefix { "input".len() } else { 0 };
            let (before, rest) = file.split_at(id_start + lead.len());
            let after = &rest[digits.len()..];
            patterns.entry((before, after)).or_default().push(digits.len());
        }
    }
    // Of two patterns that are as common, the shorter wins.
    let commonest = patterns.into_iter().max_by_key(|((before, after), widths)| {
        (widths.len(), Reverse(before.len() + after.len()))
    });
    let ((before, after), widths) = commonest.unwrap_or((("input", ".json"), Vec::new()));
    let width = widths.into_iter().min().unwrap_or(1);
    let input = folder.join(format!("{before}{:0width$}{after}", u128::from(highest) + 1));
    let output = output_for(&input);
    [input, output]
}
