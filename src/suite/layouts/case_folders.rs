//! A folder for each case, with `input.EXT` and `output.EXT` or `expected.EXT`.
//!
//! Source code has such names too: `input.rs` beside `output.rs` is a case only where nothing else
//! is, or where a folder next to it is clearly one.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Listing, may_be_json, split};
use crate::settings::Compare;
use crate::suite::{Case, Form};

fn named(listing: &Listing, stems: &[&str]) -> Vec<OsString> {
    let has_stem = |name: &&OsString| {
        let stem = Path::new(name).file_stem().unwrap_or_default();
        stems.iter().any(|wanted| stem.eq_ignore_ascii_case(wanted))
    };
    let mut names: Vec<OsString> = listing.names().filter(has_stem).cloned().collect();
    names.sort();
    names
}

/// Whether a case has a file called `input`, `output` or `expected`.
fn is_whole_folder(case: &Case) -> bool {
    let stem = case.file().file_stem().unwrap_or_default();
    ["input", "output", "expected"].iter().any(|word| stem.eq_ignore_ascii_case(word))
}

/// It may lack a half.
fn case_of(listing: &Listing) -> Option<Case> {
    let mut case =
        listing.case(&named(listing, &["input"]), &named(listing, &["expected", "output"]))?;
    if case.input.as_ref().is_some_and(|input| !may_be_json(&split(input).1)) {
        case.input_form = Form::Bytes;
    }
    match &case.output {
        Some(output) if !may_be_json(&split(output).1) => case.compare_as(Compare::Text),
        Some(_) => {}
        None if case.input_form == Form::Bytes => {
            case.wanted_output = Some(listing.typed.join("output.json").into())
        }
        None => {}
    }
    Some(case)
}

fn add(listing: &mut Listing, case: Case) {
    listing.may_hold_text = listing.cases.is_empty();
    listing.cases.insert(0, case);
}

/// Adds the cases that can be nothing else.
pub fn add_clear(listings: &mut [Listing]) {
    for listing in listings {
        if let Some(position) = listing.cases.iter().position(is_whole_folder) {
            note_rival(listing, position);
            continue;
        }
        let Some(case) = case_of(listing) else { continue };
        let (Some(_), Some(output)) = (&case.input, &case.output) else { continue };
        let (stem, extension) = split(output);
        let is_clear = stem == "expected" || extension == "json";
        if is_clear && (listing.cases.is_empty() || case.input_form == Form::Json) {
            add(listing, case);
        }
    }
}

/// Of `output.json` and `expected.json`, one may be what a driver printed last time.
fn note_rival(listing: &mut Listing, position: usize) {
    listing.may_hold_text |= listing.cases.len() == 1;
    let Some(output) = &listing.cases[position].output else { return };
    let (_, extension) = split(output);
    for name in named(listing, &["expected"]).iter().filter(|name| split(name).1 == extension) {
        let rival = listing.path(name);
        listing.cases[position].rivals.push(rival);
    }
}

pub fn add_any(listing: &mut Listing) {
    if listing.cases.is_empty()
        && let Some(case) = case_of(listing)
        && case.input.is_some()
        && case.output.is_some()
    {
        add(listing, case);
    }
}

/// Next to a folder that is one case, even half a case is one, and so is not dropped in silence.
pub fn add_neighbours(listings: &mut [Listing]) {
    let is_one_case =
        |listing: &&Listing| matches!(&listing.cases[..], [only] if is_whole_folder(only));
    let parent = |listing: &Listing| listing.real.parent().map(PathBuf::from);
    // For each parent, one case in it, which has an output if any has.
    let mut models: HashMap<PathBuf, Case> = HashMap::new();
    for listing in listings.iter().filter(is_one_case) {
        if let Some(parent) = parent(listing)
            && models.get(&parent).is_none_or(|model| model.output.is_none())
        {
            models.insert(parent, listing.cases[0].clone());
        }
    }
    for listing in listings.iter_mut().filter(|listing| listing.cases.is_empty()) {
        if let Some(model) = listing.real.parent().and_then(|parent| models.get(parent))
            && let Some(mut case) = case_of(listing)
        {
            if case.output.is_none()
                && let Some(name) = model.output.as_deref().and_then(Path::file_name)
            {
                case.wanted_output = Some(listing.typed.join(name).into());
                case.compare_as(model.compare);
            }
            add(listing, case);
        }
    }
}
