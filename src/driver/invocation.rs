//! How a person would start a driver.

use std::path::{Path, PathBuf};

use crate::text;

pub struct Invocation {
    /// Where it starts.
    pub folder: PathBuf,
    pub words: Vec<String>,
}

impl Invocation {
    /// The words as one shell command, to be run in the folder.
    pub fn command(&self) -> String {
        text::shell_words(&self.words)
    }

    /// A shell command that starts it from the current directory.
    pub fn anywhere(&self) -> String {
        if self.folder == Path::new(".") {
            return self.command();
        }
        format!("(cd {} && {})", text::shell_word(&text::of_name(&self.folder)), self.command())
    }
}
