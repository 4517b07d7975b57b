//! A repository's commits, and their dates.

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

    fn commits(&self, arguments: &[&str]) -> Result<Vec<Commit>, String> {
        let listed = self.git(&[&["rev-list", "--timestamp"], arguments, &["--"]].concat())?;
        let commit = |line: &str| {
            let (seconds, hash) = line.split_once(' ')?;
            Some(Commit { hash: hash.into(), seconds: seconds.parse().unwrap_or(i64::MAX) })
        };
        Ok(String::from_utf8_lossy(&listed).lines().filter_map(commit).collect())
    }
}
