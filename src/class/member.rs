//! One team of a class.

use std::path::PathBuf;
use std::sync::Arc;

use crate::paths;

pub struct Member {
    pub name: Arc<str>,
    /// The checkout, as typed.
    pub root: PathBuf,
    /// False for a name that is only on the roster.
    pub has_checkout: bool,
    /// The assignment's folder within the checkout, or why there is none.
    pub folder: Result<PathBuf, String>,
    pub warnings: Vec<String>,
}

impl Member {
    /// Until its assignment is located, the whole checkout is its hand-in.
    pub fn new(name: &str, root: PathBuf) -> Self {
        Self {
            name: name.into(),
            root,
            has_checkout: true,
            folder: Ok(PathBuf::new()),
            warnings: Vec::new(),
        }
    }

    /// The assignment's folder, as typed.
    pub fn hand_in(&self) -> Option<PathBuf> {
        let folder = paths::tidy(&self.root.join(self.folder.as_ref().ok()?));
        Some(paths::or_dot(&folder).to_owned())
    }
}
