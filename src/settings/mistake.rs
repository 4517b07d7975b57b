//! A wrong setting, with its place in the configuration, so that the error can name a line.

use std::fmt::Display;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Mistake {
    /// From the top of the file, or from the table of the command or the assignment.
    pub keys: Vec<String>,
    message: String,
}

pub fn mistake(keys: &[&str], message: impl Display) -> anyhow::Error {
    let keys = keys.iter().map(|key| (*key).into()).collect();
    Mistake { keys, message: message.to_string() }.into()
}
