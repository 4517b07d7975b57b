//! How a command names a program, and what runs that.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rustix::fs::Access;

use crate::StartError;

/// Those that may be left off a program's name, in the order of trying.
pub const EXTENSIONS: [&str; 1] = [""];
pub const ESSENTIAL_VARIABLES: [&str; 0] = [];
pub const USUAL_VARIABLES: [(&str, &str); 0] = [];
pub const USUAL_GIT_OPTIONS: [&str; 0] = [];
pub const TEMPORARY_VARIABLES: [&str; 1] = ["TMPDIR"];

/// As [`shlex`] takes it.
pub fn escaped(command: &str) -> String {
    command.into()
}

pub fn variable_name(name: &OsStr) -> OsString {
    name.into()
}

pub fn can_run(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, Access::EXEC_OK).is_ok()
}

/// The program that must be started in the place of this file, which it gets as its first argument.
pub fn interpreter_of(
    name: &str,
    path: &Path,
    search: impl Fn(&str) -> Option<PathBuf>,
) -> Result<Option<PathBuf>, StartError> {
    let needs_shell = check_script(name, path, |tool| search(tool).is_some())?;
    Ok(needs_shell.then(|| search("bash").unwrap_or_else(|| "/bin/sh".into())))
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
