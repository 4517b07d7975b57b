//! Where a class's cases are.

use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub struct ClassSource<'a> {
    pub root: &'a Path,
    /// Suites whose authors get no marks.
    pub added: &'a [PathBuf],
    /// Such suites, of which no team may learn anything.
    pub hidden: &'a [PathBuf],
    /// Suites whose inputs earn nothing if a team hands them in.
    pub against: &'a [PathBuf],
    pub filters: &'a [String],
}

impl ClassSource<'_> {
    /// The filters as one text, if there are any.
    pub fn filter(&self) -> Option<String> {
        if self.filters.is_empty() { None } else { Some(self.filters.join(" or ")) }
    }

    /// They may lie under the root, but are no teams, and no team may read them.
    pub fn staff_folders(&self) -> Vec<PathBuf> {
        [self.added, self.hidden, self.against].concat()
    }

    /// A student has none of them.
    pub fn hidden_present(&self) -> Vec<PathBuf> {
        self.hidden.iter().filter(|path| path.exists()).cloned().collect()
    }
}
