//! What the programs that the settings name consist of, as far as their commands say.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{CommandLine, Settings, digest};

/// Where a distribution keeps its programs.
const SYSTEM_PROGRAMS: [&str; 7] =
    ["/bin", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/libexec", "/nix/store", "/snap"];
/// These run the staff's code and the teams' alike, wherever they are installed.
const INTERPRETERS: &[&str] = &[
    "bash", "bun", "bundle", "cabal", "cargo", "clojure", "deno", "dotnet", "dune", "env", "go",
    "gradle", "java", "jq", "lein", "make", "mix", "mvn", "node", "npm", "npx", "perl", "poetry",
    "pypy", "python", "racket", "ruby", "sbt", "sh", "stack", "swift", "uv", "yarn", "zig",
];

impl Settings {
    /// The checkers, the validator and the referee.
    fn judges(&self) -> impl Iterator<Item = &CommandLine> {
        let referee = self.execution.referee.as_ref().map(|referee| &referee.command);
        let checkers = self.suites().filter_map(|view| view.comparison.checker.as_ref());
        checkers.chain(&self.suite.validator).chain(referee)
    }

    /// The files and folders that their commands name, and the oracle's.
    pub fn staff_material(&self) -> Vec<PathBuf> {
        self.judges().chain(&self.suite.oracle).flat_map(named_by).collect()
    }

    /// Of those commands and the contents of those files, and so the same on every machine.
    pub(super) fn fingerprint(&self, with_oracle: bool) -> blake3::Hash {
        let commands = self.judges().chain(self.suite.oracle.as_ref().filter(|_| with_oracle));
        let of_command = |command: &CommandLine| {
            let files = named_by(command).into_iter().filter_map(|path| std::fs::read(path).ok());
            (command.text.clone(), files.map(|bytes| blake3::hash(&bytes).into()).collect())
        };
        let programs: BTreeSet<(String, Vec<[u8; 32]>)> = commands.map(of_command).collect();
        let referee = self.execution.referee.as_ref();
        digest(&(programs, referee.map(|referee| (referee.stop_driver, referee.loopback))))
    }
}

/// Canonical paths, without the tools that drivers may need too.
pub fn named_by(command: &CommandLine) -> Vec<PathBuf> {
    let text = command.program_text();
    let words = exec::split(text, &command.folder)
        .and_then(|words| exec::with_root(&words, &command.folder));
    let words = words.unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else { return Vec::new() };
    // A path may also stand in `--flag=PATH`, in a list, or in a script for `sh -c`.
    let pieces = arguments.iter().flat_map(|word| word.split([' ', '=', ':', ';']));
    let names = arguments.iter().map(String::as_str).chain(pieces).filter(|name| !name.is_empty());
    let mut named: Vec<PathBuf> = names.map(|name| command.folder.join(name)).collect();
    let modules = arguments.windows(2).filter(|pair| pair[0] == "-m");
    named.extend(modules.map(|pair| command.folder.join(pair[1].replace('.', "/") + ".py")));
    named.retain(|path| path.is_file() || path.is_dir());

    let is_beside_us = program.contains(std::path::is_separator) && !Path::new(text).has_root();
    // An installed program that is given a file is taken to be an interpreter.
    if is_beside_us || named.is_empty() {
        named.extend(find(program, &command.folder));
    }
    named.retain(|path| !is_interpreter(path));
    let real = named.iter().filter_map(|path| path.canonicalize().ok());
    real.filter(|path| !SYSTEM_PROGRAMS.iter().any(|system| path.starts_with(system))).collect()
}

fn find(program: &str, folder: &Path) -> Option<PathBuf> {
    if program.contains(std::path::is_separator) {
        return Some(folder.join(program));
    }
    let searched = std::env::var_os("PATH")?;
    std::env::split_paths(&searched).map(|entry| entry.join(program)).find(|path| path.is_file())
}

fn is_interpreter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let without_version = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    path.is_file() && INTERPRETERS.contains(&without_version)
}

#[test]
fn a_command_names_the_staffs_files_and_no_shared_tool() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    for name in ["solve", "solve.pl", "rules", "python3.11", "swipl", "check.py"] {
        std::fs::write(root.join(name), "").unwrap();
    }
    for (command, expected) in [
        ("cat", &[][..]),
        ("/bin/cat", &[]),
        ("builtin:backgammon", &[]),
        ("./solve --fast", &["solve"]),
        ("serve:ROOT/solve", &["solve"]),
        ("./solve --rules=rules", &["rules", "solve"]),
        ("ROOT/swipl solve.pl", &["solve.pl"]),
        ("ROOT/python3.11 -m solution", &[]),
        ("python3 -m check", &["check.py"]),
        ("env ./python3.11 ROOT/solve.pl", &["solve.pl"]),
        ("sh -c 'exec ./solve; exit'", &["solve"]),
    ] {
        let text = command.replace("ROOT", root.to_str().unwrap());
        let mut named = named_by(&CommandLine { text, folder: root.clone(), name: None });
        named.dedup();
        assert_eq!(
            named,
            expected.iter().map(|name| root.join(name)).collect::<Vec<_>>(),
            "{command}"
        );
    }
}
