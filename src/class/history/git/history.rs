//! A repository's commits, and their dates.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use exec::files::name_from;
use walkdir::WalkDir;

use super::graph::{Commit, Graph};
use super::{Repository, run};
use crate::paths;

impl Repository {
    /// What the head and these commits are built on.
    pub fn graph<'a>(&self, tips: impl Iterator<Item = &'a str>) -> Result<Graph, String> {
        let tips: String = tips.map(|hash| format!("{hash}\n")).collect();
        let list = |tips: &str| {
            self.commits(&["--topo-order", &self.head, "--ignore-missing", "--stdin"], tips)
        };
        // A damaged branch must not cost the team its hand-in.
        list(&tips).or_else(|_| list("")).map(Graph::new)
    }

    /// Each branch's name and commit, with those of remotes. They are read as files, since git would
    /// read the team's settings too.
    pub fn branches(&self) -> BTreeMap<String, String> {
        let packed = read_plain(&self.theirs.join("packed-refs"));
        let packed = packed.lines().filter_map(|line| line.split_once(' '));
        let mut all: Vec<(String, String)> =
            packed.map(|(hash, name)| (name.into(), hash.into())).collect();
        for file in WalkDir::new(self.theirs.join("refs")).into_iter().flatten() {
            let name = text::of_name(&paths::relative(file.path(), &self.theirs)).into();
            all.push((name, read_plain(file.path()).trim().into()));
        }
        let branch = |(name, hash): (String, String)| {
            let name = name.strip_prefix("refs/heads/").or(name.strip_prefix("refs/remotes/"))?;
            let is_hash =
                hash.len() == self.head.len() && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
            is_hash.then(|| (name.into(), hash))
        };
        all.into_iter().filter_map(branch).collect()
    }

    /// The commit whose hash starts like this. The team's tags and branches are its own to move.
    pub fn commit(&self, start_of_hash: &str) -> Option<Commit> {
        if !start_of_hash.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        self.commits(&["--max-count=1", &format!("{start_of_hash}^{{commit}}")], "").ok()?.pop()
    }

    /// The files that a commit adds to another, or changes. With no other, all that it has.
    pub fn files_added(&self, before: Option<&Commit>, commit: &Commit) -> Vec<PathBuf> {
        let listed = match before {
            Some(before) => self.git(&[
                "diff-tree",
                "-r",
                "-z",
                "--name-only",
                "--diff-filter=AM",
                &before.hash,
                &commit.hash,
            ]),
            None => self.git(&["ls-tree", "-r", "-z", "--name-only", &commit.hash]),
        };
        let listed = listed.unwrap_or_default();
        listed.split(|&byte| byte == 0).map(|name| name_from(name).into()).collect()
    }

    /// For each file, how many commits before this one its content last changed.
    pub fn ages_of_files(&self, commit: &Commit) -> Result<HashMap<PathBuf, u64>, String> {
        let format = ["--format=%x2f", "--raw", "--no-abbrev", "--no-renames", "-z"];
        let walk = ["--first-parent", "-m", &commit.hash, "--"];
        let log = self.git(&[&["log"], &format[..], &walk].concat())?;
        let mut ages = HashMap::new();
        let mut age = 0;
        // A commit is a slash. Each of its changes is `:MODE MODE HASH HASH STATUS`, then the path.
        let mut records = log.split(|&byte| byte == 0).skip(1);
        while let Some(record) = records.next() {
            let fields: Vec<&[u8]> = record.split(|&byte| byte == b' ').collect();
            let [_, _, old_hash, new_hash, _] = fields[..] else {
                age += 1;
                continue;
            };
            let path = name_from(records.next().unwrap_or_default());
            if old_hash != new_hash {
                ages.entry(path.into()).or_insert(age);
            }
        }
        Ok(ages)
    }

    fn commits(&self, arguments: &[&str], stdin: &str) -> Result<Vec<Commit>, String> {
        let arguments = [&["log", Commit::FORMAT], arguments, &["--"]].concat();
        let listed = run(&self.checkout, &self.environment, &arguments, stdin.as_bytes())?;
        Ok(String::from_utf8_lossy(&listed).lines().filter_map(Commit::read).collect())
    }
}

/// Nothing for what is no regular file.
fn read_plain(path: &Path) -> String {
    let bytes = path.is_file().then(|| std::fs::read(path).ok()).flatten();
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into()
}
