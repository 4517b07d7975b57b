//! Sets `TESTFEST_VERSION` to the version and, where it is known, the commit.

use std::path::Path;
use std::process::Command;

fn main() {
    let commit = checked_out().or_else(archived);
    let commit = commit.as_ref().and_then(|hash| hash.get(..12));
    let commit = commit.map(|hash| format!(" ({hash})")).unwrap_or_default();
    println!("cargo::rustc-env=TESTFEST_VERSION={}{commit}", env!("CARGO_PKG_VERSION"));
}

fn checked_out() -> Option<String> {
    let branch = git(&["symbolic-ref", "HEAD"]).unwrap_or_else(|| "HEAD".into());
    // A packed branch has no file, but the log still grows when it moves.
    for name in ["HEAD", "logs/HEAD", &branch] {
        watch(&git(&["rev-parse", "--git-path", name])?);
    }
    git(&["rev-parse", "HEAD"])
}

/// `git archive` fills this file in.
fn archived() -> Option<String> {
    watch(".commit");
    std::fs::read_to_string(".commit").ok().filter(|hash| !hash.starts_with('$'))
}

/// Cargo would rebuild every time for a file that is missing.
fn watch(path: &str) {
    if Path::new(path).exists() {
        println!("cargo::rerun-if-changed={path}");
    }
}

/// Never asks a repository that merely holds these sources in a folder.
fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").arg("--git-dir=.git").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
