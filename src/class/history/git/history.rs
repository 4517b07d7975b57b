//! A repository's commits, and their dates.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use super::Repository;

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub hash: String,
    /// The committer's date, since 1970.
    pub seconds: i64,
}

impl Repository {
    /// The head, its first parent, that one's first parent, and so on.
    pub fn first_parent_line(&self) -> Result<Vec<Commit>, String> {
        self.commits(&["--first-parent", &self.head])
    }

    /// The commit whose hash starts like this. The team's tags and branches are its own to move.
    pub fn commit(&self, start_of_hash: &str) -> Option<Commit> {
        if !start_of_hash.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        self.commits(&["--max-count=1", &format!("{start_of_hash}^{{commit}}")]).ok()?.pop()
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
            let path = OsStr::from_bytes(records.next().unwrap_or_default());
            if old_hash != new_hash {
                ages.entry(path.into()).or_insert(age);
            }
        }
        Ok(ages)
    }

    fn commits(&self, arguments: &[&str]) -> Result<Vec<Commit>, String> {
        let listed = self.git(&[&["rev-list", "--timestamp"], arguments, &["--"]].concat())?;
        let commit = |line: &str| {
            let (seconds, hash) = line.split_once(' ')?;
            Some(Commit { hash: hash.into(), seconds: seconds.parse().unwrap_or(i64::MAX) })
        };
        Ok(String::from_utf8_lossy(&listed).lines().filter_map(commit).collect())
    }
}
