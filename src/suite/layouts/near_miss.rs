//! Finds the file that was probably meant as the other half of a pair.

use std::collections::HashMap;
use std::path::Path;

use super::Listing;
use crate::suite::Case;

/// How many slips of the keyboard a name may be off by.
const SLIPS: usize = 2;
/// Of the files with one number, so that a folder of thousands costs no more than it must.
const MOST_TRIED: usize = 20;

pub fn note(listing: &mut Listing) {
    let is_half = |case: &Case| case.input.is_none() || case.output.is_none();
    if !listing.cases.iter().any(is_half) {
        return;
    }
    let lone_outputs =
        listing.cases.iter().filter(|case| case.input.is_none()).map(|case| name_of(case.file()));
    let mut unused: HashMap<String, Vec<String>> = HashMap::new();
    for name in listing.others.iter().map(|name| name_of(name.as_ref())).chain(lone_outputs) {
        unused.entry(numbers_in(&name)).or_default().push(name);
    }
    for case in listing.cases.iter_mut().filter(|case| is_half(case)) {
        let own = name_of(case.file());
        let wanted = match &case.input {
            Some(_) => name_of(&case.output_path()),
            None => own.to_lowercase().replacen("out", "in", 1),
        };
        let Some(names) = unused.get(&numbers_in(&own)) else { continue };
        let others = names.iter().take(MOST_TRIED).filter(|name| **name != own);
        let nearest = others.map(|name| (distance(name, &wanted), name)).min();
        if let Some((distance, name)) = nearest
            && distance <= SLIPS
        {
            case.likely_partner = Some(name.as_str().into());
        }
    }
}

fn name_of(file: &Path) -> String {
    text::of_name(file.file_name().unwrap_or_default()).into()
}

/// Without their leading zeros.
fn numbers_in(name: &str) -> String {
    let numbers = name.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    numbers.map(|digits| format!("{} ", digits.trim_start_matches('0'))).collect()
}

fn distance(name: &str, wanted: &str) -> usize {
    let plain = |name: &str| {
        let name = name.to_lowercase().replace("expected", "output").replace('0', "");
        name.trim_end_matches(".txt").trim_end_matches(".json").to_owned()
    };
    strsim::damerau_levenshtein(&plain(name), &plain(wanted))
}
