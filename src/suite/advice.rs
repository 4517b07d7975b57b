//! Where no case is found: the flags that would fit the files that are there.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;

use text::shell;

use super::layouts::Listing;

/// Extensions that expected outputs tend to have, likeliest first.
const EXPECTED: [&str; 7] = ["expected", "out", "ans", "golden", "json", "html", "txt"];

pub fn flags_for(listings: &[Listing], root: &Path) -> Option<String> {
    let everywhere = |extension: &str| shell::word(root.join(format!("**/*.{extension}")));
    if let Some((input, output)) = commonest_pairing(listings) {
        let compare = if output == "json" { "" } else { " --compare text" };
        return Some(format!(
            "for the .{input} files here, try --files {} --expect {}{compare}",
            everywhere(&input),
            shell::word(format!("{{stem}}.{output}"))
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

/// The extensions of the input and the output, of the files that share a stem.
fn commonest_pairing(listings: &[Listing]) -> Option<(String, String)> {
    let rank = |extension: &OsStr| {
        EXPECTED.iter().position(|known| extension == *known).unwrap_or(EXPECTED.len())
    };
    let mut counts: BTreeMap<(&OsStr, &OsStr), usize> = BTreeMap::new();
    for listing in listings {
        let names: HashSet<&Path> = listing.others.iter().map(Path::new).collect();
        let asked = listing.only.as_ref().unwrap_or(&listing.others);
        for name in asked.iter().map(Path::new) {
            let Some(input) = name.extension() else { continue };
            for output in &EXPECTED[..rank(input)] {
                if names.contains(&*name.with_extension(output)) {
                    *counts.entry((input, output.as_ref())).or_default() += 1;
                }
            }
        }
    }
    let ((input, output), _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    Some((text::of_name(input).into(), text::of_name(output).into()))
}
