//! How to repeat each failure. It is for staff and maintainers, and never in a team's feedback.

use std::collections::HashMap;

use text::printable;
use text::shell;

use super::blocks::Blocks;
use crate::outcome::{CaseResult, Report, Verdict};
use crate::report::failure;

/// Stands for the case's id. No page holds a control character of its own.
const CASE: &str = "\0";

/// A driver's commands mostly differ in the case alone, so each is held once without it.
pub struct RerunStore {
    /// It says where to run the commands.
    label: String,
    pub pages: Vec<Blocks>,
    indexes: HashMap<Blocks, usize>,
}

impl RerunStore {
    pub fn new(report: &Report) -> Self {
        let directory = report.grading.as_ref().and_then(|grading| grading.directory.as_deref());
        let label = format!("rerun, in {}", directory.unwrap_or("the folder where testfest ran"));
        Self { label, pages: Vec::new(), indexes: HashMap::new() }
    }

    /// Gives the page's index.
    pub fn add(&mut self, result: &CaseResult, is_handed_in: bool) -> usize {
        let mut page = Blocks::of(|page| {
            failure::for_staff(page, result);
            page.copyable(&self.label, &result.detail().rerun);
            let has_no_driver =
                result.verdict == Verdict::SpawnError && result.detail().rerun.is_empty();
            if is_handed_in && has_no_driver {
                let flags = format!("--team {} --keep", shell::word(&*result.driver));
                page.copyable("it has no driver to rerun, so repeat the fest with", &flags);
            }
        });
        let id = printable(&result.case);
        for (_, text) in page.0.iter_mut().flat_map(|block| &mut block.spans) {
            *text = text.replace(&*id, CASE);
        }
        *self.indexes.entry(page).or_insert_with_key(|page| {
            self.pages.push(page.clone());
            self.pages.len() - 1
        })
    }
}
