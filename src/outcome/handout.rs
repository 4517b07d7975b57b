//! A file that a team saves from its page, to repeat a failure.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handout {
    /// It needs no quotes in a shell.
    pub name: String,
    /// Such as "the input".
    pub role: String,
    pub is_text: bool,
    pub base64: String,
}

impl Handout {
    pub fn new(name: String, role: impl Into<String>, bytes: &[u8]) -> Self {
        let is_text = str::from_utf8(bytes).is_ok();
        Self { name, role: role.into(), is_text, base64: STANDARD.encode(bytes) }
    }

    pub fn size(&self) -> usize {
        self.base64.trim_end_matches('=').len() * 3 / 4
    }
}
