//! What git says of a checkout.
//!
//! A team's git settings can name programs, such as filters. So git gets a repository of ours, which
//! borrows the team's objects and has none of its settings.

mod graph;
mod history;
mod snapshot;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use exec::{Ending, Environment, Limits, Program};
pub use graph::{Commit, Graph};
pub use snapshot::Omissions;

use crate::paths;
use crate::scratch_folder::ScratchFolder;

const LIMITS: Limits = Limits { timeout: Duration::from_secs(120), max_output: 1 << 30 };

pub struct Repository {
    /// The commit that is checked out.
    pub head: String,
    /// Canonical.
    checkout: PathBuf,
    /// Its own git folder.
    theirs: PathBuf,
    /// It lacks its older commits.
    pub is_shallow: bool,
    environment: Environment,
    _ours: ScratchFolder,
}

impl Repository {
    /// The error says why the folder has no commit.
    pub fn open(checkout: &Path) -> Result<Self, String> {
        if !checkout.join(".git").exists() {
            return Err("it is not a git repository".into());
        }
        let checkout = paths::or_dot(checkout).canonicalize().map_err(|error| error.to_string())?;
        let mut environment = Environment::inherited().scrubbed(&[]);
        environment.set("GIT_CONFIG_NOSYSTEM", "1");
        // This alone reads the team's settings, and it opens no object and no file of the tree.
        let question = ["--git-dir=.git", "rev-parse", "--git-common-dir", "--revs-only", "HEAD"];
        let answer = run(&checkout, &environment, &question, b"")?;
        let answer = String::from_utf8_lossy(&answer);
        let Some((theirs, head)) = answer.trim_end().rsplit_once('\n') else {
            return Err("its repository has no commit".into());
        };
        let ours = bare_repository(head).map_err(|error| error.to_string())?;
        let theirs = checkout.join(theirs);
        let shallow = theirs.join("shallow");
        let is_shallow =
            shallow.is_file() && fs::copy(shallow, ours.path().join("shallow")).is_ok();
        environment.set("GIT_DIR", ours.path());
        environment.set("GIT_OBJECT_DIRECTORY", theirs.join("objects"));
        environment.set("GIT_WORK_TREE", &checkout);
        Ok(Self { head: head.into(), checkout, theirs, is_shallow, environment, _ours: ours })
    }

    /// It was cloned with `--filter`, and fetches what it lacks only on its own settings.
    pub fn is_partial(&self) -> bool {
        let mut packs = paths::entries(&self.theirs.join("objects/pack"));
        packs.any(|pack| pack.path().extension().is_some_and(|extension| extension == "promisor"))
    }

    fn git(&self, arguments: &[&str]) -> Result<Vec<u8>, String> {
        run(&self.checkout, &self.environment, arguments, b"")
    }

    /// The files that are new, gone or not as the head has them. What is in `except`, which holds
    /// canonical paths, does not count.
    pub fn uncommitted(&self, except: &[PathBuf]) -> Result<Vec<String>, String> {
        self.git(&["read-tree", &self.head])?;
        let changed = self.changed(&[], except)?;
        if changed.is_empty() {
            return Ok(changed);
        }
        // These settings change how files are checked out, and can name no program.
        let config = self.theirs.join("config");
        let harmless = "^core\\.(autocrlf|eol|filemode|symlinks)$";
        let settings =
            self.git(&["config", "--file", &config.to_string_lossy(), "--get-regexp", harmless]);
        let settings = String::from_utf8_lossy(&settings.unwrap_or_default()).replace(' ', "=");
        let mut options = exec::USUAL_GIT_OPTIONS.to_vec();
        options.extend(settings.lines().flat_map(|setting| ["-c", setting]));
        let left_out = self.outside_sparse_checkout();
        let mut changed = self.changed(&options, except)?;
        changed.retain(|file| !left_out.contains(file) || self.checkout.join(file).exists());
        Ok(changed)
    }

    fn outside_sparse_checkout(&self) -> HashSet<String> {
        let mut environment = self.environment.clone();
        environment.set("GIT_INDEX_FILE", self.theirs.join("index"));
        let listed =
            run(&self.checkout, &environment, &["ls-files", "-t", "-z"], b"").unwrap_or_default();
        let listed = String::from_utf8_lossy(&listed);
        listed.split('\0').filter_map(|entry| entry.strip_prefix("S ")).map(String::from).collect()
    }

    fn changed(&self, options: &[&str], except: &[PathBuf]) -> Result<Vec<String>, String> {
        let status = ["status", "--porcelain", "-z", "-uall", "--ignore-submodules"];
        let status = self.git(&[options, &status].concat())?;
        let status = String::from_utf8_lossy(&status);
        // Each entry is two letters, a space and the path.
        let changed = status.split('\0').filter_map(|entry| entry.get(3..));
        let is_excepted = |file: &str| {
            let file = self.checkout.join(file);
            except.iter().any(|path| *path != self.checkout && file.starts_with(path))
        };
        Ok(changed.filter(|file| !is_excepted(file)).map(String::from).collect())
    }
}

/// Fails if this machine has no git that works, which is no team's fault.
pub fn check_installed() -> Result<(), String> {
    run(Path::new("/"), &Environment::inherited().scrubbed(&[]), &["--version"], b"")?;
    Ok(())
}

fn bare_repository(head: &str) -> std::io::Result<ScratchFolder> {
    let folder = ScratchFolder::new()?;
    fs::create_dir(folder.path().join("refs"))?;
    fs::write(folder.path().join("HEAD"), format!("{head}\n"))?;
    let hash = if head.len() == 64 { "sha256" } else { "sha1" };
    let settings = format!(
        "[core]\nrepositoryformatversion = 1\ncommitGraph = false\n[extensions]\nobjectformat = {hash}\n"
    );
    fs::write(folder.path().join("config"), settings)?;
    Ok(folder)
}

fn run(
    folder: &Path,
    environment: &Environment,
    arguments: &[&str],
    stdin: &[u8],
) -> Result<Vec<u8>, String> {
    let words: Vec<String> = ["git"].iter().chain(arguments).map(|word| word.to_string()).collect();
    let git =
        Program::new(&words, folder, environment.clone()).map_err(|error| error.to_string())?;
    let execution = exec::execute(&git, stdin, false, &LIMITS);
    if execution.ending == Ending::Exited(0) {
        return Ok(execution.stdout);
    }
    let said = text::last_line(&String::from_utf8_lossy(&execution.stderr), 160);
    Err(format!("git {}: {}", execution.ending.describe(&LIMITS), said.unwrap_or_default()))
}
