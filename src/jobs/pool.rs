//! Exports a class's valid, distinct cases, a folder for each team.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result};

use crate::class::selection::Selection;
use crate::{files, suite, text};

/// Returns how many cases each folder got.
pub fn export(selection: &Selection, out: &Path) -> Result<BTreeMap<String, usize>> {
    let (mut taken, mut folders, mut counts) = (HashSet::new(), BTreeMap::new(), BTreeMap::new());
    for task in &selection.standings.counted {
        let team = &task.loaded.case.team;
        let name: &String =
            folders.entry(team).or_insert_with(|| files::safe_name(team, &mut taken));
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        // Renumbered, since one author's cases may come from several folders.
        let folder = out.join(name);
        let [input, output] = suite::pair_names(*count).map(|name| folder.join(name));
        let written = std::fs::create_dir_all(&folder)
            .and_then(|()| files::create(&input, &task.loaded.input.text))
            .and_then(|()| files::create(&output, &task.loaded.expected.text));
        written.with_context(|| format!("cannot write to {}", text::of_name(&folder)))?;
    }
    Ok(counts)
}
