//! From a command's words to a program that can be started, or the reason that it cannot.

use std::ffi::{CString, OsStr};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use text::shell;

use super::command::{before_input_file, with_root, without_list};
use super::native::{Keepers, Network};
use super::warm::Mode;
use super::{Environment, Quota, Room, Sandbox};
use crate::files::name_from;
use crate::system::launch::{self, EXTENSIONS, can_run};

#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    pub(super) path: CString,
    pub(super) argv: Vec<CString>,
    /// Where in `argv` further arguments go.
    list_place: usize,
    /// Where in `argv` the paths of the program and of its script are.
    own_places: Vec<usize>,
    pub(super) folder: Option<CString>,
    pub(super) environment: Environment,
    /// `None` for the machine's own.
    #[serde(skip)]
    pub(super) network: Option<Arc<Network>>,
    /// `None` for a cold start.
    pub(super) warm: Option<Mode>,
    /// For a warm start, in place of those that it would share with others.
    #[serde(skip)]
    pub(super) keepers: Option<Arc<Keepers>>,
    pub quota: Quota,
    /// `None` if its files are not counted.
    pub room: Option<Room>,
    #[serde(skip)]
    pub sandbox: Option<Arc<Sandbox>>,
    /// Its umask and its stack are the same for every grader.
    pub is_standardized: bool,
    /// Stdout joins stderr, as in a build's log.
    pub one_output: bool,
    /// All of stderr is kept, under the limit that stdout has, and not only its ends.
    pub keeps_stderr: bool,
    /// The name of the shell that runs it, if it is a script with no `#!` line.
    pub shell: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("the command is empty or has an unclosed quote")]
    Malformed,
    #[error("no shell runs a command, so {0} means nothing there; write {1}")]
    NoShell(String, String),
    #[error("{0} is filled in only as a word of its own, so that no shell can read it; write {1}")]
    WithinWord(&'static str, String),
    #[error("{0} does not exist; build it first, or check the path")]
    Missing(String),
    #[error("{0} is not on the PATH; for the file in this folder, write ./{0}")]
    NeedsDot(String),
    #[error("{0} is not installed on this machine, or not on its PATH")]
    NotInstalled(String),
    #[error("{0} is not a regular file; name the program itself")]
    NotAFile(String),
    #[error("{0} lacks its run bit; run: chmod +x {word}", word = shell::word(.0))]
    NoRunBit(String, PathBuf),
    #[error(
        "{0} has Windows line ends (CRLF), so its #! line names no interpreter; save it with LF line ends"
    )]
    CrlfShebang(String),
    #[error("{0} has a byte order mark before its #! line; save it as UTF-8 without one")]
    MarkedShebang(String),
    #[error("{0} needs {1}, which is not installed on this machine")]
    NoInterpreter(String, String),
}

fn c_string(text: impl AsRef<OsStr>) -> Result<CString, StartError> {
    CString::new(text.as_ref().as_encoded_bytes()).map_err(|_| StartError::Malformed)
}

/// The program with this path, perhaps but for its extension.
fn program_at(path: &Path) -> Option<PathBuf> {
    let with =
        |extension| PathBuf::from([path.as_os_str(), OsStr::new(extension)].join(OsStr::new("")));
    EXTENSIONS.into_iter().map(with).find(|path| can_run(path))
}

fn runnable(name: &str, path: PathBuf) -> Result<PathBuf, StartError> {
    if let Some(program) = program_at(&path) {
        Ok(program)
    } else if path.is_file() {
        Err(StartError::NoRunBit(name.into(), path))
    } else if path.exists() {
        Err(StartError::NotAFile(name.into()))
    } else {
        Err(StartError::Missing(name.into()))
    }
}

/// The place of the file that an interpreter is told to run, where that is beyond doubt.
pub fn script_of(words: &[String]) -> Option<usize> {
    let tool = words
        .first()?
        .rsplit(std::path::is_separator)
        .next()?
        .trim_end_matches(".exe")
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    match (tool, &words[1..]) {
        ("java", [flag, _, ..]) if flag == "-jar" => Some(2),
        ("python" | "pypy" | "node" | "ruby" | "perl" | "racket" | "sh" | "bash", [script, ..]) => {
            let ends = [".py", ".js", ".mjs", ".rb", ".pl", ".rkt", ".sh"];
            (ends.iter().any(|end| script.ends_with(end)) && !script.starts_with('-')).then_some(1)
        }
        _ => None,
    }
}

impl Program {
    /// Finds the program as a shell in `folder` would.
    pub fn new(
        words: &[String],
        folder: &Path,
        environment: Environment,
    ) -> Result<Self, StartError> {
        let (words, mut list_place) = without_list(&with_root(words, folder)?);
        let name = words.first().ok_or(StartError::Malformed)?;
        let search = |name: &str| {
            let mut folders =
                std::env::split_paths(environment.get("PATH").unwrap_or("/usr/bin:/bin".as_ref()));
            folders.find_map(|entry| program_at(&folder.join(entry).join(name)))
        };
        let nearby = folder.join(name);
        let is_path = name.contains(std::path::is_separator);
        let found = if is_path {
            runnable(name, nearby)?
        } else {
            let missing = if nearby.is_file() || program_at(&nearby).is_some() {
                StartError::NeedsDot
            } else {
                StartError::NotInstalled
            };
            search(name).ok_or_else(|| missing(name.clone()))?
        };
        let script = script_of(&words);
        if let Some(missing) =
            script.map(|at| &words[at]).filter(|script| !folder.join(script).exists())
        {
            return Err(StartError::Missing(missing.clone()));
        }
        let mut own_places = Vec::from_iter(is_path.then_some(0).into_iter().chain(script));
        // As typed where that is a path, so that $0 is what a shell would make it.
        let mut path = if is_path {
            Path::new(name).with_file_name(found.file_name().unwrap_or_default())
        } else {
            std::path::absolute(&found).unwrap_or(found.clone())
        };
        let mut argv = words.iter().map(c_string).collect::<Result<Vec<_>, _>>()?;
        let interpreter = launch::interpreter_of(name, &found, search)?;
        let shell = interpreter.as_ref().filter(|_| cfg!(unix)).and_then(|path| path.file_name());
        let shell = shell.map(|name| name.to_string_lossy().into());
        if let Some(interpreter) = interpreter {
            argv[0] = c_string(&path)?;
            path = interpreter;
            argv.insert(0, c_string(&path)?);
            (list_place, own_places) = (list_place + 1, vec![1]);
        }
        let folder = if folder == Path::new(".") { None } else { Some(c_string(folder)?) };
        Ok(Self {
            path: c_string(path)?,
            argv,
            list_place,
            own_places,
            folder,
            environment,
            network: None,
            warm: None,
            keepers: None,
            quota: Quota::NONE,
            room: None,
            sandbox: None,
            is_standardized: false,
            one_output: false,
            keeps_stderr: false,
            shell,
        })
    }

    pub fn takes_input_file(&self) -> bool {
        self.argv.iter().any(|word| before_input_file(word.as_bytes()).is_some())
    }

    /// With this path in place of `{input}`.
    pub fn with_input_file(&self, path: &Path) -> Self {
        let (mut filled, path) = (self.clone(), dunce::simplified(path));
        for word in &mut filled.argv {
            if let Some(start) = before_input_file(word.as_bytes())
                && let Ok(replaced) =
                    CString::new([start, path.as_os_str().as_encoded_bytes()].concat())
            {
                *word = replaced;
            }
        }
        filled
    }

    /// With these in place of `{args}` or `{paths}`, or else last. `{input}` must be filled in before.
    pub fn with_arguments(&self, arguments: &[impl AsRef<OsStr>]) -> Self {
        let mut longer = self.clone();
        longer.argv.splice(self.list_place..self.list_place, arguments.iter().flat_map(c_string));
        longer
    }

    /// Has it start in another folder, though it is still found from its own. Call this first.
    pub fn move_to(&mut self, folder: &Path) -> io::Result<()> {
        let usual = self.folder.as_ref().map_or(".".as_ref(), |usual| name_from(usual.as_bytes()));
        let from_usual = |path: &CString| -> io::Result<CString> {
            let whole = std::path::absolute(Path::new(usual).join(name_from(path.as_bytes())))?;
            Ok(CString::new(whole.as_os_str().as_encoded_bytes())?)
        };
        self.path = from_usual(&self.path)?;
        for &place in &self.own_places {
            self.argv[place] = from_usual(&self.argv[place])?;
        }
        self.folder = Some(CString::new(folder.as_os_str().as_encoded_bytes())?);
        self.environment.set("PWD", folder);
        Ok(())
    }
}
