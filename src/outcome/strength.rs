//! How many wrong boards a suite would catch, and what of the protocol it covers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Strength {
    pub game: String,
    /// `None` for all teams together.
    pub team: Option<Arc<str>>,
    pub cases: usize,
    pub caught: usize,
    pub mistakes: usize,
    pub missed: Vec<MissedMistake>,
    pub coverage: Vec<Coverage>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MissedMistake {
    pub fault: String,
    pub test: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Coverage {
    pub group: String,
    pub covered: Vec<String>,
    pub missing: Vec<String>,
}
