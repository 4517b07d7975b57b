//! Where no case is found: the flags that would fit the files that are there.

use std::collections::{BTreeMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::Path;

use text::shell;

use super::layouts::Listing;

/// Extensions that expected outputs tend to have, likeliest first.
const EXPECTED: [&str; 7] = ["expected", "out", "ans", "golden", "json", "html", "txt"];

pub fn flags_for(listings: &[Listing], root: &Path) -> Option<String> {
    let everywhere = |extension: &str| shell::word(root.join(format!("**/*.{extension}")));
    if let Some((input, part, output)) = commonest_pairing(listings) {
        let compare = if output == "json" { "" } else { " --compare text" };
        return Some(format!(
            "for the .{input} files here, try --files {} --expect {}{compare}",
            everywhere(&input),
            shell::word(format!("{{{part}}}.{output}"))
        ));
    }
    let mut names = listings.iter().flat_map(|listing| &listing.others);
    if names.any(|name| Path::new(name).extension() == Some("json".as_ref())) {
        return Some(format!(
            "if a .json file here holds many cases, try --files {} --each '.[] | {{name, input, expect}}'",
            everywhere("json")
        ));
    }
    None
}

/// The input's extension, the part of its name that the output's starts with, and the output's extension.
/// Most files with that extension must have such an output.
fn commonest_pairing(listings: &[Listing]) -> Option<(String, &'static str, &'static str)> {
    let rank = |extension: &OsStr| {
        EXPECTED.iter().position(|known| extension == *known).unwrap_or(EXPECTED.len())
    };
    let mut totals: BTreeMap<&OsStr, usize> = BTreeMap::new();
    let mut counts: BTreeMap<(&OsStr, &str, &str), usize> = BTreeMap::new();
    for listing in listings {
        let names: HashSet<&Path> = listing.others.iter().map(Path::new).collect();
        let asked = listing.only.as_ref().unwrap_or(&listing.others);
        for name in asked.iter().map(Path::new) {
            let Some(input) = name.extension() else { continue };
            *totals.entry(input).or_default() += 1;
            for (part, start) in
                [("stem", name.file_stem().unwrap_or_default()), ("name", name.as_os_str())]
            {
                for output in &EXPECTED[..rank(input)] {
                    let wanted = OsString::from_iter([start, ".".as_ref(), output.as_ref()]);
                    if names.contains(Path::new(&wanted)) {
                        *counts.entry((input, part, output)).or_default() += 1;
                    }
                }
            }
        }
    }
    let common = counts.into_iter().filter(|((input, ..), count)| count * 2 > totals[input]);
    // A whole name is the surer sign.
    let ((input, part, output), _) =
        common.max_by_key(|((_, part, _), count)| (*count, *part == "name"))?;
    Some((text::of_name(input).into(), part, output))
}
