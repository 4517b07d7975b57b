//! The layouts that need no configuration. A new one is a file, and a line in [`find_cases`].

mod case_folders;
mod in_and_ans;
mod near_miss;
mod pairs;
mod plain_text;
mod split_folders;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

pub use plain_text::confine_guess;
use rayon::prelude::*;

use super::Case;
use crate::paths;

/// A folder's files, and the cases that they make.
#[derive(Default)]
pub struct Listing {
    /// Canonical.
    pub real: PathBuf,
    /// The path as the user would type it.
    pub typed: PathBuf,
    /// The start of each case's id: empty, or ending in `/`.
    pub id: String,
    /// Which of the paths that the user gave it was found under.
    pub root: usize,
    /// A checkout owns its cases whatever their names say.
    pub is_in_checkout: bool,
    /// The files that are named like halves of a pair.
    pub halves: Vec<OsString>,
    pub others: Vec<OsString>,
    /// The files that were asked for, if the folder as a whole was not.
    pub only: Option<Vec<OsString>>,
    pub cases: Vec<Case>,
    /// Its layout is one in which plain text is as common as JSON.
    pub may_hold_text: bool,
}

/// What else may be a case where no usual pair is found.
#[derive(Clone, Copy, PartialEq)]
pub enum Guessing {
    Off,
    /// Other pairs of files, which may be plain text.
    OtherPairs,
    /// For a job whose cases may need no outputs.
    InputsAloneToo,
}

/// Gives a notice of a guess that could be wrong.
pub fn find_cases(listings: &mut [Listing], guessing: Guessing) -> Option<String> {
    let may_guess = guessing != Guessing::Off;
    listings
        .par_iter_mut()
        .for_each(|listing| listing.cases = pairs::cases(listing, &listing.halves));
    split_folders::join(listings);
    case_folders::add_clear(listings);
    if may_guess {
        let with_cases = listings.iter().filter(|listing| listing.has_asked_case());
        let roots_with_cases: HashSet<usize> = with_cases.map(|listing| listing.root).collect();
        for listing in
            listings.iter_mut().filter(|listing| !roots_with_cases.contains(&listing.root))
        {
            case_folders::add_any(listing);
            in_and_ans::add(listing, guessing);
        }
    }
    case_folders::add_neighbours(listings);
    for listing in listings.iter_mut() {
        near_miss::note(listing);
    }
    if may_guess { plain_text::recognise(listings) } else { None }
}

impl Listing {
    pub fn is_asked_for(&self, case: &Case) -> bool {
        let Some(only) = &self.only else { return true };
        case.files().any(|file| only.iter().any(|name| file.ends_with(name)))
    }

    pub fn has_asked_case(&self) -> bool {
        self.cases.iter().any(|case| self.is_asked_for(case))
    }

    fn names(&self) -> impl Iterator<Item = &OsString> {
        self.halves.iter().chain(&self.others)
    }

    fn path(&self, name: &OsString) -> PathBuf {
        if name.as_encoded_bytes().starts_with(b"../") {
            return paths::resolve_dots(&self.typed.join(name));
        }
        self.typed.join(name)
    }

    /// The case of the first input and the first output. The rest are their rivals.
    fn case<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a OsString>,
        outputs: impl IntoIterator<Item = &'a OsString>,
    ) -> Option<Case> {
        let mut inputs = inputs.into_iter();
        let mut outputs = outputs.into_iter();
        let (input, output) = (inputs.next(), outputs.next());
        let mut id = [&self.id, &*text::of_name(input.or(output)?)].concat();
        if input.is_none() {
            id = text::of_name(&paths::resolve_dots(id.as_ref())).into();
        }
        Some(Case {
            input: input.map(|name| self.path(name)),
            output: output.map(|name| self.path(name)),
            rivals: inputs.chain(outputs).map(|name| self.path(name)).collect(),
            ..Case::new(id.into())
        })
    }
}

/// A name's stem and extension, in lower case.
fn split(name: impl AsRef<std::path::Path>) -> (String, String) {
    let name = name.as_ref();
    let lower =
        |part: Option<&std::ffi::OsStr>| text::of_name(part.unwrap_or_default()).to_lowercase();
    (lower(name.file_stem()), lower(name.extension()))
}

/// The extensions that JSON fixtures have.
fn may_be_json(extension: &str) -> bool {
    matches!(extension, "json" | "txt" | "")
}
