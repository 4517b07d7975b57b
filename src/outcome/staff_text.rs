//! What a staff program wrote for staff. A traceback, say, may show the solution's source.
//!
//! Findings and results have a slot for it. In those that a team's files are drawn from, that slot
//! has the type [`Withheld`], which holds nothing.

use std::fmt::Debug;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::result::Detail;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StaffText(String);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Withheld;

pub trait Aside: Clone + Debug + Default + PartialEq + 'static {
    fn shown(&self) -> &str;

    fn no_detail() -> &'static Detail<Self>;
}

impl From<String> for StaffText {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl Aside for StaffText {
    fn shown(&self) -> &str {
        &self.0
    }

    fn no_detail() -> &'static Detail<Self> {
        static NONE: LazyLock<Detail> = LazyLock::new(Detail::default);
        &NONE
    }
}

impl Aside for Withheld {
    fn shown(&self) -> &str {
        ""
    }

    fn no_detail() -> &'static Detail<Self> {
        static NONE: LazyLock<Detail<Withheld>> = LazyLock::new(Detail::default);
        &NONE
    }
}

/// A sentence of ours that goes on with a staff program's words. Only this joins the two.
pub struct Quotation {
    pub sentence: String,
    /// What it printed on stdout, which is meant for the team.
    pub open: String,
    pub for_staff: StaffText,
}

impl Quotation {
    /// The message for staff, and the one for the team.
    pub fn messages(&self) -> (String, String) {
        let with = |parts: &[&str]| {
            let said: Vec<&str> = parts.iter().copied().filter(|part| !part.is_empty()).collect();
            let colon = if said.is_empty() { "" } else { ": " };
            format!("{}{colon}{}", self.sentence, said.join("\n"))
        };
        (with(&[&self.open, self.for_staff.shown()]), with(&[&self.open]))
    }
}
