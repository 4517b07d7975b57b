//! How a person would start a driver.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use exec::before_input_file;
use text::shell;

use crate::settings::SERVE;

#[derive(Clone)]
pub struct Invocation {
    /// Shell commands of the current directory that make the folder.
    pub copying: Vec<String>,
    /// Where it starts.
    pub folder: PathBuf,
    pub words: Vec<String>,
    /// The shell that runs it, if it is a script with no `#!` line. The user's may be another.
    pub shell: Option<String>,
    /// It speaks the protocol of `serve:`, so a shell cannot feed it a fixture.
    pub serves: bool,
    /// Shell commands, such as `make`, that must be run in the folder first.
    pub preparation: Vec<String>,
    /// What it gets on top of the caller's environment.
    pub variables: BTreeMap<String, String>,
}

impl Invocation {
    pub fn new(folder: PathBuf, words: Vec<String>) -> Self {
        Self {
            copying: Vec::new(),
            folder,
            words,
            shell: None,
            serves: false,
            preparation: Vec::new(),
            variables: BTreeMap::new(),
        }
    }

    /// As `--driver` takes it.
    pub fn command(&self) -> String {
        let prefix = if self.serves { SERVE } else { "" };
        format!("{prefix}{}", shell::command(&self.words))
    }

    /// A shell command that prepares and starts it, from the current directory. A `file` is its input.
    pub fn direct(&self, file: Option<&Path>, arguments: &[String]) -> String {
        let path = file.map(|file| shell::path(&self.path_for(file).unwrap_or(file.into())));
        let fill = |word: &String| match before_input_file(word.as_bytes()).zip(path.as_ref()) {
            Some(([], path)) => path.clone(),
            Some((flag, path)) => shell::word(&word[..flag.len()]) + path,
            None => shell::word(word),
        };
        let words =
            exec::with_root(&self.words, &self.folder).unwrap_or_else(|_| self.words.clone());
        let (words, list_place) = exec::without_list(&words);
        let mut words: Vec<String> = words.iter().map(fill).collect();
        words.splice(list_place..list_place, arguments.iter().map(shell::word));
        words.splice(..0, self.shell.clone());
        let mut steps = self.steps_in_folder();
        steps.push(words.join(" "));
        let command = self.with_variables(steps);
        match file.filter(|_| !self.takes_input_file()) {
            Some(file) => format!("{command} < {}", shell::path(file)),
            None => command,
        }
    }

    pub fn takes_input_file(&self) -> bool {
        self.words.iter().any(|word| before_input_file(word.as_bytes()).is_some())
    }

    /// A path of the current directory as the program must be given it.
    pub fn path_for(&self, file: &Path) -> Option<PathBuf> {
        let looks_like_flag = file.as_os_str().as_encoded_bytes().starts_with(b"-");
        if self.starts_here() && !looks_like_flag {
            Some(file.into())
        } else {
            std::path::absolute(file).ok()
        }
    }

    /// The same for a command of the current directory that starts it in turn.
    pub fn through(&self, command: String) -> String {
        if shell::IS_POWERSHELL {
            return self.in_powershell(command);
        }
        if self.preparation.is_empty() && self.copying.is_empty() {
            return self.with_variables(vec![command]);
        }
        self.with_variables(vec![format!("({})", self.steps_in_folder().join(" && ")), command])
    }

    fn in_powershell(&self, command: String) -> String {
        let set =
            |(name, value): (_, &String)| format!("$env:{name} = '{}'", value.replace('\'', "''"));
        let mut steps = self.copying.clone();
        steps.extend(self.variables.iter().map(set));
        // The other steps mend scripts for Unix.
        if !self.preparation.is_empty() {
            steps.push(format!("make -C {}", shell::path(&self.folder)));
        }
        steps.push(command);
        steps.join("; ")
    }

    pub fn starts_here(&self) -> bool {
        self.folder == Path::new(".")
    }

    fn steps_in_folder(&self) -> Vec<String> {
        let mut steps = self.preparation.clone();
        if !self.starts_here() {
            steps.insert(0, format!("cd {}", shell::path(&self.folder)));
        }
        [self.copying.clone(), steps].concat()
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
