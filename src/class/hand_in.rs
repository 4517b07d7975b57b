//! A team's work as one folder has it: its checkout, or a snapshot of a commit.

use std::path::PathBuf;
use std::sync::Arc;

use crate::outcome::{Dates, Leads};
use crate::paths;

#[derive(Clone)]
pub struct HandIn {
    /// The team's.
    pub name: Arc<str>,
    /// The checkout, as typed, or a snapshot of it.
    pub root: PathBuf,
    /// The folder that has its `.git`, if any has: the checkout, or one around it.
    pub repository: PathBuf,
    /// For a snapshot: how the ids of its cases start, and how they would in the checkout.
    pub id_starts: Option<(String, String)>,
    /// Where there are deadlines.
    pub dates: Option<Dates>,
    /// It is graded beside the team's hand-in of the deadline, and the best mark stands.
    pub is_alternative: bool,
    /// False for a name that is only on the roster.
    pub has_checkout: bool,
    /// The class has a roster without it, so it has no say in any other team's mark.
    pub is_outsider: bool,
    /// The assignment's folder within the checkout, or why there is none.
    pub folder: Result<PathBuf, String>,
    pub warnings: Vec<String>,
    pub leads: Leads,
}

impl HandIn {
    /// Until its assignment is located, the whole checkout counts.
    pub fn new(name: &str, root: PathBuf) -> Self {
        Self {
            name: text::composed(name).into(),
            repository: root.clone(),
            dates: None,
            id_starts: None,
            root,
            is_alternative: false,
            has_checkout: true,
            is_outsider: false,
            folder: Ok(PathBuf::new()),
            warnings: Vec::new(),
            leads: Leads::default(),
        }
    }

    /// For a case that was found in a snapshot, the id that it has in the checkout.
    pub fn id_in_checkout(&self, id: &str) -> Option<String> {
        let (in_snapshot, in_checkout) = self.id_starts.as_ref()?;
        Some(format!("{in_checkout}{}", id.strip_prefix(in_snapshot)?))
    }

    /// The assignment's folder, as typed.
    pub fn path(&self) -> Option<PathBuf> {
        let folder = paths::tidy(&self.root.join(self.folder.as_ref().ok()?));
        Some(paths::or_dot(&folder).to_owned())
    }
}
