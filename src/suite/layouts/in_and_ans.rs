//! `NAME.in` with `NAME.ans` or `NAME.out`, as programming contests have them.

use std::collections::BTreeMap;
use std::ffi::OsString;

use super::{Guessing, Listing, split};
use crate::settings::Compare;
use crate::suite::Origin;

#[derive(Default)]
struct Halves<'a> {
    inputs: Vec<&'a OsString>,
    answers: Vec<&'a OsString>,
    outs: Vec<&'a OsString>,
}

/// Whether `STEM.in` is a file that build tools read, such as `Makefile.in` or `config.h.in`.
fn is_template(stem: &str) -> bool {
    const NAMES: [&str; 4] = ["makefile", "manifest", "configure", "dev-requirements"];
    const ENDINGS: [&str; 4] = [".h", ".hpp", ".pc", ".cmake"];
    NAMES.contains(&stem)
        || stem.starts_with("requirements")
        || ENDINGS.iter().any(|ending| stem.ends_with(ending))
}

pub fn add(listing: &mut Listing, guessing: Guessing) {
    let mut by_stem: BTreeMap<Vec<u8>, Halves> = BTreeMap::new();
    for name in &listing.others {
        let (stem, extension) = split(name);
        let key = text::natural_key(&stem);
        match &*extension {
            "in" => by_stem.entry(key).or_default().inputs.push(name),
            "ans" => by_stem.entry(key).or_default().answers.push(name),
            "out" => by_stem.entry(key).or_default().outs.push(name),
            _ => {}
        }
    }
    // Alone, these are `Makefile.in` and `a.out`.
    let is_pair = |halves: &&Halves| {
        !halves.inputs.is_empty() && halves.answers.len() + halves.outs.len() > 0
    };
    let model = by_stem.values().find(is_pair);
    let has_pair = model.is_some();
    let extension = match model {
        Some(model) if model.answers.is_empty() => "out",
        Some(_) => "ans",
        None if guessing == Guessing::InputsAloneToo => "ans",
        None => return,
    };

    let mut cases = Vec::new();
    for Halves { inputs, answers, outs } in by_stem.into_values() {
        let is_alone = answers.is_empty() && outs.is_empty();
        if is_alone && inputs.iter().all(|name| is_template(&split(name).0)) {
            continue;
        }
        if inputs.is_empty() && !has_pair {
            continue;
        }
        // Beside an answer, a `.out` is what some program printed.
        let is_litter = inputs.is_empty() && outs.iter().all(|name| *name == "a.out");
        let outputs = if !answers.is_empty() || is_litter { answers } else { outs };
        let Some(mut case) = listing.case(inputs, outputs) else { continue };
        case.origin = Origin::OtherLayout;
        case.compare_as(Compare::Tokens);
        if case.output.is_none() {
            case.wanted_output = Some(case.file().with_extension(extension).into());
        }
        cases.push(case);
    }
    listing.cases.extend(cases);
}
