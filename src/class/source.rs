//! Where a class's cases are.

use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub struct ClassSource<'a> {
    pub root: &'a Path,
    /// Suites whose authors get no marks.
    pub added: &'a [PathBuf],
    /// Suites whose inputs earn nothing if a team hands them in.
    pub against: &'a [PathBuf],
    pub filter: Option<&'a str>,
}

impl ClassSource<'_> {
    /// They may lie under the root, but are no teams, and no team may read them.
    pub fn staff_folders(&self) -> Vec<PathBuf> {
        [self.added, self.against].concat()
    }
}
