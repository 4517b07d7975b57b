//! What a file's name says: whether it is half of a case, which half, and of which.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::text;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Half {
    Input,
    Output,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Style {
    /// `input<ID>` and `output<ID>`.
    Prefix,
    /// `<ID>-in.json` and `<ID>-out.json`.
    Suffix,
}

#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub style: Style,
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

impl<'a> Name<'a> {
    pub fn read(name: &'a str) -> Option<Self> {
        Self::read_as(name, Style::Prefix).or_else(|| Self::read_as(name, Style::Suffix))
    }

    pub fn read_as(name: &'a str, style: Style) -> Option<Self> {
        if name.starts_with('.') || name.ends_with('~') {
            return None;
        }
        // Notepad saves input1.json as input1.json.txt.
        let stem = strip_end(name, ".txt").unwrap_or(name);
        let stem = strip_end(stem, ".json").unwrap_or(stem);
        let extension = &name[stem.len()..];
        let either = |input: Option<&'a str>, output: Option<&'a str>| {
            input.map(|id| (Half::Input, id)).or(output.map(|id| (Half::Output, id)))
        };
        let (half, id) = match style {
            Style::Prefix => either(strip_start(stem, "input"), strip_start(stem, "output"))?,
            Style::Suffix if extension.is_empty() => return None,
            Style::Suffix => either(strip_end(stem, "-in"), strip_end(stem, "-out"))?,
        };
        // input3.1 has an ID with a dot; input.py and input1.json.1 have another extension.
        let is_foreign = |part: &str| !part.starts_with(|c: char| c.is_ascii_digit());
        (!extension.is_empty() || !id.split('.').skip(1).any(is_foreign)).then_some(Self {
            style,
            half,
            id,
            extension,
        })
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
}

/// The output file that would go with an input file.
pub fn output_for(input: &Path) -> PathBuf {
    let bytes = input.file_name().unwrap_or_default().as_bytes();
    let shown = text::of_name(OsStr::from_bytes(bytes));
    let (at, old, new) = match Name::read(&shown) {
        Some(name) if name.style == Style::Suffix => {
            (bytes.len() - name.extension.len() - 2, 2, "out")
        }
        _ => (0, 5, "output"),
    };
    let new = match &bytes[at..at + old] {
        [first, second, ..] if first.is_ascii_uppercase() && second.is_ascii_uppercase() => {
            new.to_uppercase()
        }
        [b'I', ..] => new.replacen('o', "O", 1),
        _ => new.to_owned(),
    };
    input.with_file_name(OsStr::from_bytes(
        &[&bytes[..at], new.as_bytes(), &bytes[at + old..]].concat(),
    ))
}

/// The plainest names for pair number `number`.
pub fn pair_names(number: usize) -> [String; 2] {
    ["input", "output"].map(|half| format!("{half}{number}.json"))
}

/// The next pair in a folder: one past the highest number, in the style most inputs there have.
pub fn next_pair(folder: &Path) -> [PathBuf; 2] {
    let entries = crate::paths::entries(folder);
    let names: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let (mut highest, mut styles) = (0_u128, BTreeMap::new());
    for (file, name) in names.iter().filter_map(|file| Some((file, Name::read(file)?))) {
        let numbered = name
            .id
            .rsplit_once('_')
            .filter(|_| name.names_a_team())
            .map_or(name.id, |(rest, _)| rest);
        let Some(start) = numbered.find(|c: char| c.is_ascii_digit()) else { continue };
        let digits =
            numbered[start..].split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let Ok(number) = digits.parse::<u64>() else { continue };
        highest = highest.max(number.into());
        // Words before the number describe that one case, unless they are the whole style.
        let is_described = name.style == Style::Prefix && numbered[..start].len() > 6;
        if name.half == Half::Input && !is_described {
            let start = start + if name.style == Style::Prefix { "input".len() } else { 0 };
            let (uses, width) = styles
                .entry((&file[..start], &file[start + digits.len()..]))
                .or_insert((0, usize::MAX));
            (*uses, *width) = (*uses + 1, digits.len().min(*width));
        }
    }
    let commonest = styles.into_iter().max_by_key(|&((start, end), (uses, _))| {
        (uses, std::cmp::Reverse(start.len() + end.len()))
    });
    let ((start, end), (_, width)) = commonest.unwrap_or((("input", ".json"), (0, 1)));
    let input = folder.join(format!("{start}{:0width$}{end}", highest + 1));
    [input.clone(), output_for(&input)]
}
