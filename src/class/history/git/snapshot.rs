//! Writes out the files of a commit, byte for byte. `git archive` and `git checkout` would obey the
//! team's attributes.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use exec::files::{name_from, set_mode, symlink};

use super::{Commit, Repository, run};
use crate::class::launcher::MAKEFILES;
use crate::paths;

const LARGEST_TREE: u64 = 512 << 20;
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// The paths whose real content is not in the repository.
#[derive(Clone, Default)]
pub struct Omissions {
    pub submodules: Vec<String>,
    pub lfs_pointers: Vec<String>,
}

struct TreeEntry<'a> {
    mode: &'a str,
    hash: &'a str,
    size: usize,
    path: &'a Path,
}

impl<'a> TreeEntry<'a> {
    /// `MODE TYPE HASH SIZE`, a tab, and the path. A submodule has no size.
    fn read(record: &'a [u8]) -> Option<Self> {
        let tab = record.iter().position(|&byte| byte == b'\t')?;
        let fields: Vec<&str> = str::from_utf8(&record[..tab]).ok()?.split_whitespace().collect();
        let [mode, _, hash, size] = fields[..] else { return None };
        let path = Path::new(name_from(&record[tab + 1..]));
        let size = if size == "-" { 0 } else { size.parse().ok()? };
        Some(Self { mode, hash, size, path })
    }

    /// git itself never commits another kind, but a tree can be made by hand.
    fn stays_inside(&self) -> bool {
        self.path.components().all(
            |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git")),
        )
    }
}

impl Repository {
    pub fn write_snapshot(&self, commit: &Commit, to: &Path) -> Result<Omissions, String> {
        let listing = self.git(&["ls-tree", "-r", "-z", "--long", "--full-tree", &commit.hash])?;
        let records = listing.split(|&byte| byte == 0).filter(|record| !record.is_empty());
        let entries: Option<Vec<TreeEntry>> = records.map(TreeEntry::read).collect();
        let mut entries = entries.ok_or("some of its files are missing from the repository")?;
        if let Some(entry) = entries.iter().find(|entry| !entry.stays_inside()) {
            return Err(format!(
                "it has a file at {}, which git does not allow",
                text::of_name(entry.path)
            ));
        }
        if entries.iter().map(|entry| entry.size as u64).sum::<u64>() > LARGEST_TREE {
            return Err(format!(
                "its files take more than the limit of {}",
                text::size(LARGEST_TREE)
            ));
        }
        let submodules = entries.extract_if(.., |entry| entry.mode == "160000");
        let submodules = submodules.map(|entry| text::of_name(entry.path).into()).collect();

        let hashes: String = entries.iter().map(|entry| format!("{}\n", entry.hash)).collect();
        let contents =
            run(&self.checkout, &self.environment, &["cat-file", "--batch"], hashes.as_bytes())?;
        let times = self.file_times(commit, &entries);
        let lfs_pointers = write_files(&entries, &contents, to, &times)
            .map_err(|error| format!("its files cannot be written: {error}"))?;
        Ok(Omissions { submodules, lfs_pointers })
    }

    fn file_times(&self, commit: &Commit, entries: &[TreeEntry]) -> FileTimes {
        let seconds = commit.seconds.clamp(1, i32::MAX.into()) as u64;
        let newest = SystemTime::now().min(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds));
        let mut ages = HashMap::new();
        if entries.iter().any(|entry| MAKEFILES.iter().any(|name| entry.path.ends_with(name))) {
            // A partial clone may lack the older trees, and can still be graded.
            ages = self.ages_of_files(commit).unwrap_or_default();
        }
        FileTimes { newest, ages }
    }
}

/// Files are dated in the order in which they were committed. So make rebuilds a program that was
/// committed before its source, and what it does never depends on the order of writing.
struct FileTimes {
    newest: SystemTime,
    ages: HashMap<PathBuf, u64>,
}

impl FileTimes {
    fn of(&self, path: &Path) -> SystemTime {
        self.newest - Duration::from_secs(self.ages.get(path).copied().unwrap_or(0))
    }
}

/// For each entry, `contents` has a line, the bytes, and a line break. Gives the LFS pointers.
fn write_files(
    entries: &[TreeEntry],
    mut contents: &[u8],
    to: &Path,
    times: &FileTimes,
) -> io::Result<Vec<String>> {
    // With all folders made first, no path can lead through a link.
    fs::create_dir_all(to)?;
    for entry in entries {
        fs::create_dir_all(paths::folder_of(&to.join(entry.path)))?;
    }
    let mut lfs_pointers = Vec::new();
    for entry in entries {
        let start = contents.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let content =
            contents.get(start..start + entry.size).ok_or(io::ErrorKind::UnexpectedEof)?;
        contents = contents.get(start + entry.size + 1..).unwrap_or_default();
        let path = to.join(entry.path);
        if entry.mode == "120000" {
            symlink(name_from(content), path)?;
            continue;
        }
        if content.starts_with(LFS_POINTER) {
            lfs_pointers.push(text::of_name(entry.path).into());
        }
        let mode = if entry.mode == "100755" { 0o755 } else { 0o644 };
        let mut file = File::create_new(&path)?;
        set_mode(&path, mode)?;
        file.write_all(content)?;
        file.set_modified(times.of(entry.path))?;
    }
    Ok(lfs_pointers)
}
