//! Writing files so that a reader sees the old one or the new one, never a part.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::paths::folder_of;

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", text::of_name(path))
}

/// The file that a path names, through any links.
fn target(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// A device or a pipe, such as `/dev/null`, is written to and never replaced. So is whatever
/// `/dev/stdout` leads to, since others hold it open.
fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|start| path.starts_with(start));
    is_descriptor || path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

fn draft(path: &Path) -> io::Result<NamedTempFile> {
    if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // tempfile would make it with mode 0600, not as the umask says.
    let open = |name: &Path| File::options().write(true).create_new(true).open(name);
    let draft = tempfile::Builder::new().prefix(".testfest-").make_in(folder_of(path), open)?;
    if let Ok(metadata) = path.metadata() {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(draft)
}

/// Fails if [`replace`] would, and changes nothing.
pub fn check_writable(path: &Path) -> io::Result<()> {
    if !is_stream(path) {
        draft(&target(path))?;
    }
    Ok(())
}

/// Makes a folder if need be, and fails if no file can be written in it.
pub fn prepare_folder(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    check_writable(&folder.join(".testfest-probe"))
}

/// Waits until no other testfest is at work in the folder. Some network file systems have no locks.
pub fn lock_folder(folder: &Path) -> io::Result<Option<File>> {
    exec::files::lock_folder(folder, true)
}

/// Creates or replaces a file, keeping its permissions.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut buffer = BufWriter::with_capacity(1 << 16, file);
        write(&mut buffer)?;
        buffer.flush()
    };
    if is_stream(path) {
        return fill(&File::options().append(true).open(path)?);
    }
    let path = target(path);
    let draft = draft(&path)?;
    fill(draft.as_file())?;
    draft.persist(path)?;
    Ok(())
}

/// Creates a file that must not exist yet.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = draft(path)?;
    draft.write_all(bytes)?;
    draft.persist_noclobber(path)?;
    Ok(())
}

/// Stores what a file held beside it, as `previous-1-NAME` or under the next free number.
pub fn keep_copy(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let name = text::of_name(path.file_name().unwrap_or_default());
    let mut number = 1;
    loop {
        let copy = path.with_file_name(format!("previous-{number}-{name}"));
        match create(&copy, bytes) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            created => return created.map(|()| copy),
        }
    }
}

/// A name, such as a team's, as one harmless file name. `taken` keeps the results distinct, also
/// where the file system ignores letter case.
pub fn safe_name(name: &str, taken: &mut HashSet<String>) -> String {
    let mut base = String::new();
    for c in name.chars().take(60) {
        let is_safe = c.is_alphanumeric() || (!base.is_empty() && "-.".contains(c));
        base.push(if is_safe { c } else { '_' });
    }
    let mut candidate = base.clone();
    let mut number = 1;
    while candidate.is_empty() || taken.contains(&candidate.to_lowercase()) {
        number += 1;
        candidate = format!("{base}-{number}");
    }
    taken.insert(candidate.to_lowercase());
    candidate
}
