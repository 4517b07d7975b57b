//! From a command's words to a program that can be started, or the reason that it cannot.

use std::ffi::{CString, OsStr};
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::fs::Access;
use serde::{Deserialize, Serialize};
use text::shell;

use super::native::{Keepers, Network};
use super::warm::Mode;
use super::{Environment, Quota, Room, Sandbox};

#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    pub(super) path: CString,
    pub(super) argv: Vec<CString>,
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
    /// It is a script with no `#!` line, so a shell runs it.
    pub needs_shell: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("the command is empty or has an unclosed quote")]
    Malformed,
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

/// Splits a command as a shell would. A path to an existing file is taken whole.
pub fn split(command: &str, folder: &Path) -> Result<Vec<String>, StartError> {
    if folder.join(command).is_file() {
        return Ok(vec![command.to_owned()]);
    }
    shlex::split(command).filter(|words| !words.is_empty()).ok_or(StartError::Malformed)
}

/// For the word `{input}` or `--flag={input}`, what stands before the braces. Elsewhere, as within a
/// script, a file's name could become code.
pub fn before_input_file(word: &[u8]) -> Option<&[u8]> {
    let start = word.strip_suffix(b"{input}")?;
    let is_flag = start.starts_with(b"-") && start.ends_with(b"=") && !start.contains(&b' ');
    (start.is_empty() || is_flag).then_some(start)
}

fn c_string(text: impl AsRef<OsStr>) -> Result<CString, StartError> {
    CString::new(text.as_ref().as_bytes()).map_err(|_| StartError::Malformed)
}

fn can_run(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, Access::EXEC_OK).is_ok()
}

fn runnable(name: &str, path: PathBuf) -> Result<PathBuf, StartError> {
    if can_run(&path) {
        Ok(path)
    } else if path.is_file() {
        Err(StartError::NoRunBit(name.into(), path))
    } else if path.exists() {
        Err(StartError::NotAFile(name.into()))
    } else {
        Err(StartError::Missing(name.into()))
    }
}

/// The file that an interpreter is told to run, where that is beyond doubt.
fn script_of(words: &[String]) -> Option<&String> {
    let tool = words
        .first()?
        .rsplit('/')
        .next()?
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    match (tool, &words[1..]) {
        ("java", [flag, jar, ..]) if flag == "-jar" => Some(jar),
        ("python" | "pypy" | "node" | "ruby" | "perl" | "racket" | "sh" | "bash", [script, ..]) => {
            Some(script).filter(|script| {
                [".py", ".js", ".mjs", ".rb", ".pl", ".rkt", ".sh"]
                    .iter()
                    .any(|end| script.ends_with(end))
                    && !script.starts_with('-')
            })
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
        let name = words.first().ok_or(StartError::Malformed)?;
        let search = |name: &str| {
            let folders =
                std::env::split_paths(environment.get("PATH").unwrap_or("/usr/bin:/bin".as_ref()));
            folders.map(|entry| folder.join(entry).join(name)).find(|path| can_run(path))
        };
        let nearby = folder.join(name);
        let found = if name.contains('/') {
            runnable(name, nearby)?
        } else {
            let missing =
                if nearby.is_file() { StartError::NeedsDot } else { StartError::NotInstalled };
            search(name).ok_or_else(|| missing(name.clone()))?
        };
        if let Some(script) = script_of(words).filter(|script| !folder.join(script).exists()) {
            return Err(StartError::Missing(script.clone()));
        }
        // As typed where that is a path, so that $0 is what a shell would make it.
        let mut path = if name.contains('/') {
            name.into()
        } else {
            std::path::absolute(&found).unwrap_or(found.clone())
        };
        let mut argv = words.iter().map(c_string).collect::<Result<Vec<_>, _>>()?;
        let needs_shell = check_script(name, &found, |tool| search(tool).is_some())?;
        if needs_shell {
            argv[0] = c_string(&path)?;
            path = search("bash").unwrap_or_else(|| "/bin/sh".into());
            argv.insert(0, c_string(&path)?);
        }
        let folder = if folder == Path::new(".") { None } else { Some(c_string(folder)?) };
        Ok(Self {
            path: c_string(path)?,
            argv,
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
            needs_shell,
        })
    }

    pub fn takes_input_file(&self) -> bool {
        self.argv.iter().any(|word| before_input_file(word.as_bytes()).is_some())
    }

    /// With this path in place of `{input}`.
    pub fn with_input_file(&self, path: &Path) -> Self {
        let mut filled = self.clone();
        for word in &mut filled.argv {
            if let Some(start) = before_input_file(word.as_bytes())
                && let Ok(replaced) = CString::new([start, path.as_os_str().as_bytes()].concat())
            {
                *word = replaced;
            }
        }
        filled
    }

    pub fn with_arguments(&self, arguments: &[PathBuf]) -> Self {
        let mut longer = self.clone();
        longer.argv.extend(arguments.iter().flat_map(c_string));
        longer
    }
}

/// Finds what the kernel would only report as "No such file or directory", and says whether the
/// file is a script with no `#!` line.
fn check_script(
    name: &str,
    path: &Path,
    is_installed: impl Fn(&str) -> bool,
) -> Result<bool, StartError> {
    let mut head = Vec::new();
    if File::open(path).and_then(|file| file.take(256).read_to_end(&mut head)).is_err() {
        return Ok(false);
    }
    if head.starts_with("\u{feff}#!".as_bytes()) {
        return Err(StartError::MarkedShebang(name.into()));
    }
    let Some(rest) = head.strip_prefix(b"#!") else { return Ok(!head.contains(&0)) };
    let rest = String::from_utf8_lossy(rest);
    let line = rest.split('\n').next().unwrap_or_default();
    if line.ends_with('\r') {
        return Err(StartError::CrlfShebang(name.into()));
    }
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [] => Ok(true),
        [tool, ..] if tool.starts_with('/') && !can_run(tool.as_ref()) => {
            Err(StartError::NoInterpreter(name.into(), tool.into()))
        }
        [env, tool] if env.ends_with("/env") && !tool.starts_with('-') && !is_installed(tool) => {
            Err(StartError::NoInterpreter(name.into(), tool.into()))
        }
        _ => Ok(false),
    }
}
