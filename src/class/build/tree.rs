//! Hashes and copies a team's tree. No link is ever followed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use exec::files::{facts_of, open_at_once, set_mode, symlink};
use exec::interrupt;
use walkdir::{DirEntry, WalkDir};

use super::foreign::is_foreign;
use crate::class::launcher::MAKEFILES;
use crate::paths;

#[derive(Default)]
pub struct TreeSurvey {
    /// Covers names, run bits, contents and links, and not times or owners.
    pub digest: [u8; 32],
    /// What the `#!` lines of its files name.
    pub interpreters: BTreeSet<PathBuf>,
    /// Programs for another system, as paths from the root.
    pub foreign: Vec<PathBuf>,
    pub links_out: Vec<String>,
    pub unreadable: Vec<String>,
    /// The files that an overlay has replaced with others.
    pub replaced: Vec<String>,
}

/// Reads a tree and, given `to`, writes a copy that its owner may change. `.git`, links that lead out
/// and the canonical paths `without` are left behind.
pub fn mirror(from: &Path, to: Option<&Path>, without: &[PathBuf]) -> io::Result<TreeSurvey> {
    walk(from, to, without, false)
}

impl TreeSurvey {
    /// As [`mirror`], but over a folder of the tree that this is the survey of.
    pub fn lay_over(
        &mut self,
        from: &Path,
        to: Option<&Path>,
        without: &[PathBuf],
    ) -> io::Result<()> {
        let mut overlay = walk(from, to, without, true)?;
        for name in rival_makefiles(from) {
            if let Some(theirs) = to.map(|to| to.join(name)).filter(|path| path.exists()) {
                exec::remove_all(&theirs)?;
                overlay.replaced.push(name.into());
            }
        }
        if let Some(lacking) = overlay.links_out.iter().chain(&overlay.unreadable).next() {
            let why =
                format!("{lacking} of the overlay is unreadable, or a link that leads out of it");
            return Err(io::Error::other(why));
        }
        self.digest = blake3::hash(&[self.digest, overlay.digest].concat()).into();
        self.interpreters.extend(overlay.interpreters);
        self.replaced = overlay.replaced;
        Ok(())
    }
}

/// The names of a team's files that make could read in place of the overlay's makefile.
pub fn rival_makefiles(overlay: &Path) -> Vec<&'static str> {
    let (own, others): (Vec<_>, _) = MAKEFILES.iter().partition(|name| overlay.join(name).exists());
    if own.is_empty() { Vec::new() } else { others }
}

fn walk(
    from: &Path,
    to: Option<&Path>,
    without: &[PathBuf],
    is_overlay: bool,
) -> io::Result<TreeSurvey> {
    let root = paths::or_dot(from).canonicalize()?;
    if let Some(to) = to {
        fs::create_dir_all(to)?;
        set_mode(to, 0o755)?;
    }
    let mut mirror = TreeMirror {
        root: &root,
        is_overlay,
        to,
        survey: TreeSurvey::default(),
        hasher: blake3::Hasher::new(),
        buffer: vec![0; 1 << 16],
    };
    let is_wanted = |entry: &DirEntry| {
        entry.file_name() != ".git" && !without.iter().any(|other| other == entry.path())
    };
    let walk = WalkDir::new(&root).min_depth(1).max_open(3).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        if interrupt::happened() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        match entry {
            Ok(entry) => mirror.add(&entry)?,
            Err(error) => mirror.note_unreadable(error.path().unwrap_or(&root)),
        }
    }
    Ok(TreeSurvey { digest: mirror.hasher.finalize().into(), ..mirror.survey })
}

/// The state of one call of [`mirror`].
struct TreeMirror<'a> {
    root: &'a Path,
    is_overlay: bool,
    to: Option<&'a Path>,
    survey: TreeSurvey,
    hasher: blake3::Hasher,
    buffer: Vec<u8>,
}

impl TreeMirror<'_> {
    fn add(&mut self, entry: &DirEntry) -> io::Result<()> {
        let within = paths::relative(entry.path(), self.root);
        let copy = self.to.map(|to| to.join(&within));
        if let Some(copy) = copy.as_ref().filter(|_| self.is_overlay) {
            self.make_room(entry, copy, &within)?;
        }
        let mut content = blake3::Hasher::new();
        if entry.file_type().is_dir() {
            if let Some(copy) = copy {
                fs::create_dir_all(&copy)?;
                set_mode(&copy, 0o755)?;
            }
        } else if entry.file_type().is_symlink() {
            let Some(target) = inner_target(entry.path(), self.root) else {
                self.survey.links_out.push(text::of_name(&within).into());
                return Ok(());
            };
            content.update(b"link").update(target.as_os_str().as_encoded_bytes());
            if let Some(copy) = copy {
                symlink(&target, copy)?;
            }
        } else if entry.file_type().is_file() {
            match open_at_once(entry.path(), false) {
                Ok(file) => {
                    let start =
                        hash_and_copy(&file, copy.as_deref(), &mut content, &mut self.buffer)?;
                    // Or make could take what the team has built for up to date.
                    if let Some(copy) = copy.filter(|_| self.is_overlay) {
                        File::options().write(true).open(copy)?.set_modified(SystemTime::now())?;
                    }
                    self.survey.interpreters.extend(interpreter_of(&start));
                    self.survey.foreign.extend(is_foreign(&within, &start).then(|| within.clone()));
                }
                Err(_) => self.note_unreadable(entry.path()),
            }
        }
        self.hasher.update(within.as_os_str().as_encoded_bytes()).update(b"\0");
        self.hasher.update(content.finalize().as_bytes());
        Ok(())
    }

    /// Removes what the team has in the place of an entry, so that no link of its own is followed.
    fn make_room(&mut self, entry: &DirEntry, copy: &Path, within: &Path) -> io::Result<()> {
        let Ok(theirs) = copy.symlink_metadata() else { return Ok(()) };
        if theirs.is_dir() && entry.file_type().is_dir() {
            return Ok(());
        }
        let is_same = theirs.is_file()
            && entry.metadata().is_ok_and(|ours| ours.is_file() && ours.len() == theirs.len())
            && fs::read(copy)? == fs::read(entry.path())?;
        if !is_same {
            self.survey.replaced.push(text::of_name(within).into());
        }
        exec::remove_all(copy)
    }

    fn note_unreadable(&mut self, path: &Path) {
        self.survey.unreadable.push(text::of_name(&paths::relative(path, self.root)).into());
    }
}

fn interpreter_of(start: &[u8]) -> Option<PathBuf> {
    Some(String::from_utf8_lossy(start.strip_prefix(b"#!")?).split_whitespace().next()?.into())
}

/// Gives the start of the file.
fn hash_and_copy(
    mut file: &File,
    to: Option<&Path>,
    hasher: &mut blake3::Hasher,
    buffer: &mut [u8],
) -> io::Result<Vec<u8>> {
    let metadata = file.metadata()?;
    let is_executable = facts_of(&metadata).mode & 0o111 != 0;
    hasher.update(if is_executable { b"exec" } else { b"file" });
    let mode = if is_executable { 0o755 } else { 0o644 };
    let mut copy = match to {
        Some(to) => Some(File::options().write(true).create_new(true).open(to)?),
        None => None,
    };
    let mut start = None;
    while let length @ 1.. = file.read(buffer)? {
        start.get_or_insert_with(|| buffer[..length.min(256)].to_vec());
        hasher.update(&buffer[..length]);
        if let Some(copy) = &mut copy {
            copy.write_all(&buffer[..length])?;
        }
    }
    if let Some((copy, path)) = copy.zip(to) {
        // Whatever our umask is.
        set_mode(path, mode)?;
        // make must see the same times as it would in the hand-in.
        copy.set_modified(metadata.modified()?)?;
    }
    Ok(start.unwrap_or_default())
}

/// A link's target as a path from its own folder, if that stays in the tree.
fn inner_target(link: &Path, root: &Path) -> Option<PathBuf> {
    let folder = link.parent()?;
    let target = match link.canonicalize() {
        Ok(target) => target,
        // The link may lead to something that the build has yet to make.
        Err(_) => paths::resolve_dots(&folder.join(link.read_link().ok()?)),
    };
    if !target.starts_with(root) {
        return None;
    }
    Some(paths::or_dot(&paths::relative(&target, folder)).to_owned())
}
