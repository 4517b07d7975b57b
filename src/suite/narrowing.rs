//! Leaves out the cases that `exclude` names, and those that `only` does not.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::Suite;
use super::ids::{IdBase, IdGlob};
use crate::paths;
use crate::settings::LayoutSettings;

/// Call it before any case is left out, or one glob could make another look mistyped.
pub fn note_matched_globs(suite: &mut Suite, layout: &LayoutSettings) -> Result<()> {
    for glob in layout.exclude.iter().chain(&layout.must_reject) {
        let ids = IdGlob::new(glob)?;
        if suite.all_cases().any(|case| ids.matches(&case.id)) {
            suite.matched_globs.insert(glob.text.clone());
        }
    }
    Ok(())
}

pub fn narrow(suite: &mut Suite, layout: &LayoutSettings) -> Result<()> {
    for glob in &layout.exclude {
        let ids = IdGlob::new(glob)?;
        suite.retain(|case| !ids.matches(&case.id));
    }
    let Some(list) = &layout.only else { return Ok(()) };
    let name = text::of_name(list);
    let source = text::read_file(list).with_context(|| format!("cannot read the ids in {name}"))?;
    let kept: HashSet<&str> =
        source.split(['\n', '\r']).map(|line| line.trim().trim_start_matches("./")).collect();
    ensure!(kept.iter().any(|line| !line.is_empty()), "{name} lists no id");
    let base = IdBase::new(paths::folder_of(list))?;
    suite.retain(|case| kept.contains(&*base.name(&case.id)));
    Ok(())
}
