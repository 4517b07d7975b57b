//! How a person would start a driver.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::shell;

pub struct Invocation {
    /// Where it starts.
    pub folder: PathBuf,
    pub words: Vec<String>,
    /// Shell commands, such as `make`, that must be run in the folder first.
    pub preparation: Vec<String>,
    /// What it gets on top of the caller's environment.
    pub variables: BTreeMap<String, String>,
}

impl Invocation {
    pub fn new(folder: PathBuf, words: Vec<String>) -> Self {
        Self { folder, words, preparation: Vec::new(), variables: BTreeMap::new() }
    }

    /// A shell command that prepares and starts it, from the current directory.
    pub fn direct(&self) -> String {
        let mut steps = self.steps_in_folder();
        steps.push(shell::words(&self.words));
        self.with_variables(steps)
    }

    /// The same for a command of the current directory that starts it in turn.
    pub fn through(&self, command: String) -> String {
        if self.preparation.is_empty() {
            return self.with_variables(vec![command]);
        }
        self.with_variables(vec![format!("({})", self.steps_in_folder().join(" && ")), command])
    }

    pub fn starts_here(&self) -> bool {
        self.folder == Path::new(".")
    }

    fn steps_in_folder(&self) -> Vec<String> {
        let mut steps = self.preparation.clone();
        if !self.starts_here() {
            steps.insert(0, format!("cd {}", shell::path(&self.folder)));
        }
        steps
    }

    /// Several steps get a subshell, so that they leave the user's shell as it was.
    fn with_variables(&self, steps: Vec<String>) -> String {
        let export = |(name, value)| format!("export {}", shell::word(format!("{name}={value}")));
        let all: Vec<String> = self.variables.iter().map(export).chain(steps).collect();
        match &all[..] {
            [only] => only.clone(),
            _ => format!("({})", all.join(" && ")),
        }
    }
}
