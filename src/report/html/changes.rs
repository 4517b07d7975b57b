//! What the index page shows of the changes since a baseline.

use std::borrow::Cow;

use serde::Serialize;
use text::printable;

use crate::outcome::{ChangedResult, Changes, Verdict};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangesView<'a> {
    baseline: Cow<'a, str>,
    regressions: Vec<ChangeView<'a>>,
    fixes: Vec<ChangeView<'a>>,
    added: Vec<ChangeView<'a>>,
    gone: Vec<Cow<'a, str>>,
    other_failures: Vec<ChangeView<'a>>,
}

#[derive(Serialize)]
struct ChangeView<'a> {
    case: Cow<'a, str>,
    driver: Cow<'a, str>,
    was: Option<Verdict>,
}

impl<'a> ChangesView<'a> {
    pub fn of(changes: &'a Changes) -> Self {
        Self {
            baseline: printable(&changes.report),
            regressions: views(&changes.regressions),
            fixes: views(&changes.fixes),
            added: views(&changes.new),
            gone: changes.gone.iter().map(|id| printable(id)).collect(),
            other_failures: views(&changes.other_failures),
        }
    }
}

fn views(changes: &[ChangedResult]) -> Vec<ChangeView<'_>> {
    let mut views = Vec::new();
    for ChangedResult { case, driver, was, .. } in changes {
        views.push(ChangeView { case: printable(case), driver: printable(driver), was: *was });
    }
    views
}
