//! What git says of a checkout.

use std::path::Path;
use std::time::Duration;

use crate::paths::or_dot;
use crate::process::{self, Environment, Limits, Program};

/// The commit that is checked out.
pub fn head(checkout: &Path) -> Option<String> {
    if !checkout.join(".git").exists() {
        return None;
    }
    let words = ["git", "--git-dir=.git", "rev-parse", "--verify", "HEAD"].map(String::from);
    let git = Program::new(&words, or_dot(checkout), Environment::inherited()).ok()?;
    let limits = Limits { timeout: Duration::from_secs(10), max_output: 4096 };
    let execution = process::execute(&git, b"", false, &limits);
    let hash = str::from_utf8(&execution.stdout).ok()?.trim();
    if hash.is_empty() { None } else { Some(hash.to_owned()) }
}
