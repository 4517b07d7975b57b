//! Two suites may read the same files. The later one's ids then end in its name, whichever suites
//! are run, since lists of known failures and baselines hold those ids.

use std::collections::HashSet;
use std::sync::Arc;

use super::locate::Locator;
use super::{Suite, pattern};
use crate::settings::{NamedSuite, Settings, SuiteView};

fn with_name(id: &str, suite: &str) -> Arc<str> {
    format!("{id} ({suite})").into()
}

pub fn ids_taken_by(part: &Suite) -> impl Iterator<Item = Arc<str>> {
    part.cases.iter().chain(&part.skipped).map(|case| case.id.clone())
}

pub fn avoid(part: &mut Suite, name: &str, taken_ids: &HashSet<Arc<str>>) {
    for case in part.cases.iter_mut().chain(&mut part.skipped) {
        if taken_ids.contains(&case.id) {
            case.id = with_name(&case.id, name);
        }
    }
}

/// Gives a picked suite the ids that it has when all are run, and notes the others' in its files.
pub fn allow_for_unpicked(part: &mut Suite, view: SuiteView, settings: &Settings) {
    let Some(named) = view.named else { return };
    for other in &settings.suite.unpicked {
        let theirs = in_same_files(other, part, settings);
        // Suites run in the order of their names.
        if other.name < named.name {
            avoid(part, &named.name, &ids_taken_by(&theirs).collect());
        }
        for id in theirs.all_ids() {
            part.unpicked_ids.extend([with_name(id, &other.name), id.into()]);
        }
    }
}

/// A fault in a suite that was not asked for must not stop this one, so it gives no cases.
fn in_same_files(other: &NamedSuite, part: &Suite, settings: &Settings) -> Suite {
    let ours: HashSet<_> = part.all_cases().map(|case| case.file().file_name()).collect();
    // This spares reading the tables of a suite that has other files.
    if let Some(glob) = &other.layout.files {
        let theirs = pattern::matches(&glob.text, &glob.folder).unwrap_or_default().files;
        if !theirs.iter().any(|file| ours.contains(&file.typed.file_name())) {
            return Suite::default();
        }
    }
    let mut found = Locator::new(other.view(0), settings).locate(&[]).unwrap_or_default();
    for cases in [&mut found.cases, &mut found.skipped, &mut found.bystanders] {
        cases.retain(|case| ours.contains(&case.file().file_name()));
    }
    found
}
