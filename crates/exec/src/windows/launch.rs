//! How a command names a program, and what runs that.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::StartError;

/// The bare name comes last, since npm and others put a Unix script beside their `.cmd`.
pub const EXTENSIONS: [&str; 6] = [".exe", ".com", ".bat", ".cmd", "", ".py"];
pub const ESSENTIAL_VARIABLES: [&str; 6] =
    ["SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PYTHONUTF8"];
/// Otherwise Python takes what comes through a pipe for the machine's code page.
pub const USUAL_VARIABLES: [(&str, &str); 1] = [("PYTHONUTF8", "1")];
pub const TEMPORARY_VARIABLES: [&str; 2] = ["TEMP", "TMP"];

/// Git's installer puts this in the machine's settings.
pub const USUAL_GIT_OPTIONS: [&str; 2] = ["-c", "core.autocrlf=true"];

/// The launcher comes first, since a `python3` that only opens the Store is often on the PATH.
const PYTHONS: [&str; 3] = ["py", "python", "python3"];

/// As [`shlex`] takes it. A backslash stands for itself.
pub fn escaped(command: &str) -> String {
    let (mut escaped, mut open_quote) = (String::new(), None);
    for c in command.chars() {
        match (c, open_quote) {
            ('\\', None | Some('"')) => escaped.push('\\'),
            ('"' | '\'', None) => open_quote = Some(c),
            _ if open_quote == Some(c) => open_quote = None,
            _ => {}
        }
        escaped.push(c);
    }
    escaped
}

/// Letter case does not count in one.
pub fn variable_name(name: &OsStr) -> OsString {
    name.to_ascii_uppercase()
}

pub fn can_run(path: &Path) -> bool {
    path.is_file()
}

/// By the file's `#!` line, of which only the program's name counts, or else by its extension.
pub fn interpreter_of(
    name: &str,
    path: &Path,
    search: impl Fn(&str) -> Option<PathBuf>,
) -> Result<Option<PathBuf>, StartError> {
    let extension = text::of_name(path.extension().unwrap_or_default()).to_lowercase();
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut head));
    if ["exe", "com", "bat", "cmd"].contains(&&*extension) || head.contains(&0) {
        return Ok(None);
    }
    let head = String::from_utf8_lossy(&head);
    let line =
        head.trim_start_matches('\u{feff}').strip_prefix("#!").and_then(|rest| rest.lines().next());
    let mut named =
        line.into_iter().flat_map(str::split_whitespace).filter_map(|word| word.rsplit('/').next());
    let tool = match (named.find(|word| *word != "env" && !word.starts_with('-')), &*extension) {
        (Some(tool), _) => tool,
        (None, "py") => "python",
        (None, "js" | "mjs") => "node",
        (None, _) => "sh",
    };
    let of_git = || {
        let git = search("git")?;
        Some(git.parent()?.with_file_name("bin").join(tool).with_extension("exe"))
            .filter(|shell| shell.is_file())
    };
    let found = match tool {
        _ if tool.starts_with("python") => PYTHONS.into_iter().find_map(&search),
        // Git's shell is seldom on the PATH, and the `bash` there is often that of WSL.
        "sh" | "bash" => of_git().or_else(|| search(tool)),
        _ => search(tool),
    };
    found.map(Some).ok_or_else(|| StartError::NoInterpreter(name.into(), tool.into()))
}
