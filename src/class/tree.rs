//! Hashes, copies and removes a team's tree. No link is ever followed.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::interrupt;
use crate::paths;
use crate::text;

#[derive(Default)]
pub struct TreeSurvey {
    /// Covers names, run bits, contents and links, and not times or owners.
    pub digest: [u8; 32],
    pub links_out: Vec<String>,
    pub unreadable: Vec<String>,
}

pub enum TreeKind<'a> {
    /// `.git`, these canonical paths and links that lead out are left behind.
    HandIn { without: &'a [PathBuf] },
    /// Its links, such as a virtual environment's, stay as the build made them.
    Built,
}

/// Reads a tree and, given `to`, writes a copy that its owner may change.
pub fn mirror(from: &Path, to: Option<&Path>, source: &TreeKind) -> io::Result<TreeSurvey> {
    let root = paths::or_dot(from).canonicalize()?;
    let (mut survey, mut hasher, mut buffer) =
        (TreeSurvey::default(), blake3::Hasher::new(), vec![0; 1 << 16]);
    let is_wanted = |path: &Path| match source {
        TreeKind::HandIn { without } => {
            !path.ends_with(".git") && !without.iter().any(|other| other == path)
        }
        TreeKind::Built => true,
    };
    to.map(fs::create_dir_all).transpose()?;
    for entry in WalkDir::new(&root)
        .min_depth(1)
        .max_open(3)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| is_wanted(entry.path()))
    {
        if interrupt::happened() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                survey.unreadable.push(
                    text::of_name(&paths::relative(error.path().unwrap_or(&root), &root)).into(),
                );
                continue;
            }
        };
        let within = paths::relative(entry.path(), &root);
        let copy = to.map(|to| to.join(&within));
        let mut content = blake3::Hasher::new();
        if entry.file_type().is_dir() {
            copy.map(fs::create_dir).transpose()?;
        } else if entry.file_type().is_symlink() {
            let target = if matches!(source, TreeKind::Built) {
                Some(entry.path().read_link()?)
            } else {
                inner_target(entry.path(), &root)
            };
            let Some(target) = target else {
                survey.links_out.push(text::of_name(&within).into());
                continue;
            };
            content.update(b"link").update(target.as_os_str().as_encoded_bytes());
            copy.map(|copy| symlink(&target, copy)).transpose()?;
        } else if entry.file_type().is_file() {
            match File::options()
                .read(true)
                .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
                .open(entry.path())
            {
                Ok(file) => copy_file(&file, copy.as_deref(), &mut content, &mut buffer)?,
                Err(_) => survey.unreadable.push(text::of_name(&within).into()),
            }
        }
        hasher
            .update(within.as_os_str().as_encoded_bytes())
            .update(b"\0")
            .update(content.finalize().as_bytes());
    }
    Ok(TreeSurvey { digest: hasher.finalize().into(), ..survey })
}

fn copy_file(
    mut file: &File,
    to: Option<&Path>,
    hasher: &mut blake3::Hasher,
    buffer: &mut [u8],
) -> io::Result<()> {
    let metadata = file.metadata()?;
    let mode = if metadata.permissions().mode() & 0o111 == 0 { 0o644 } else { 0o755 };
    hasher.update(if mode == 0o644 { b"file" } else { b"exec" });
    let mut copy = to
        .map(|to| File::options().write(true).create_new(true).mode(mode).open(to))
        .transpose()?;
    while let length @ 1.. = file.read(buffer)? {
        hasher.update(&buffer[..length]);
        copy.as_mut().map(|copy| copy.write_all(&buffer[..length])).transpose()?;
    }
    // make must see the same times as it would in the hand-in.
    copy.map_or(Ok(()), |copy| copy.set_modified(metadata.modified()?))
}

/// A link's target as a path from its own folder, if that stays in the tree.
fn inner_target(link: &Path, root: &Path) -> Option<PathBuf> {
    let folder = link.parent()?;
    // The link may lead to something that the build has yet to make.
    let unresolved = || Some(paths::resolve_dots(&folder.join(link.read_link().ok()?)));
    let target = link.canonicalize().ok().or_else(unresolved)?;
    target.starts_with(root).then(|| paths::or_dot(&paths::relative(&target, folder)).to_owned())
}

/// Removes a tree, also one in which a build left read-only folders.
pub fn remove(root: &Path) {
    fn unlock(folder: &Path) {
        let _ = fs::set_permissions(folder, fs::Permissions::from_mode(0o700));
        let entries = paths::entries(folder);
        let inner: Vec<_> = entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .map(|entry| entry.path())
            .collect();
        inner.iter().for_each(|inner| unlock(inner));
    }
    if fs::remove_dir_all(root).is_err() {
        unlock(root);
        let _ = fs::remove_dir_all(root);
    }
}
