//! A record of a tree, from which any part of it can be made again.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use exec::files::{facts_of, read_exact_at, set_mode};
use exec::interrupt;
use filetime::FileTime;

use crate::paths;

const CHUNK: usize = 1 << 16;

pub struct Image {
    pub root: Entry,
    /// How many entries it has.
    pub length: usize,
    /// The contents of all files, one after the other. It has no name.
    pack: File,
}

pub struct Entry {
    /// Below the image's length. All names of one file share it.
    pub id: usize,
    pub mode: u32,
    pub modified: FileTime,
    pub content: Content,
}

pub enum Content {
    Folder(Folder),
    /// Its place in the pack.
    File(Range<u64>),
    /// Another name of the file that has this path from the root.
    HardLink(PathBuf),
    Link(PathBuf),
    NamedPipe,
}

pub struct Folder {
    pub entries: BTreeMap<OsString, Entry>,
    /// As the file system lists them.
    pub order: Vec<OsString>,
}

impl Image {
    /// Nothing may be running in the tree. The pack goes beside it.
    pub fn capture(root: &Path) -> io::Result<Self> {
        let mut capture = Capture {
            root,
            pack: BufWriter::with_capacity(CHUNK, tempfile::tempfile_in(paths::folder_of(root))?),
            packed: 0,
            length: 0,
            first_names: HashMap::new(),
            buffer: vec![0; CHUNK],
        };
        let root = capture.entry(root)?.ok_or(io::ErrorKind::NotADirectory)?;
        Ok(Self { root, length: capture.length, pack: capture.pack.into_inner()? })
    }

    pub fn unpack(&self, content: &Range<u64>, to: &mut File) -> io::Result<()> {
        let mut buffer = vec![0; CHUNK.min((content.end - content.start) as usize)];
        for offset in content.clone().step_by(CHUNK) {
            let chunk = &mut buffer[..CHUNK.min((content.end - offset) as usize)];
            read_exact_at(&self.pack, chunk, offset)?;
            to.write_all(chunk)?;
        }
        Ok(())
    }

    /// Whether a file holds this path, or a link leads there.
    pub fn mentions(&self, path: &Path) -> io::Result<bool> {
        let wanted = path.as_os_str().as_encoded_bytes();
        let finder = memchr::memmem::Finder::new(wanted);
        let mut buffer = vec![0; CHUNK + wanted.len()];
        let size = self.pack.metadata()?.len();
        for offset in (0..size).step_by(CHUNK) {
            let length = buffer.len().min((size - offset) as usize);
            read_exact_at(&self.pack, &mut buffer[..length], offset)?;
            if finder.find(&buffer[..length]).is_some() {
                return Ok(true);
            }
        }
        Ok(self.root.links_into(path))
    }
}

impl Entry {
    fn links_into(&self, path: &Path) -> bool {
        match &self.content {
            Content::Folder(folder) => folder.entries.values().any(|entry| entry.links_into(path)),
            Content::Link(target) => target.starts_with(path),
            _ => false,
        }
    }
}

pub fn mode_of(found: &Metadata) -> u32 {
    facts_of(found).mode & 0o7777
}

pub fn time_of(found: &Metadata) -> FileTime {
    FileTime::from_last_modification_time(found)
}

/// The state of one call of [`Image::capture`].
struct Capture<'a> {
    root: &'a Path,
    pack: BufWriter<File>,
    packed: u64,
    length: usize,
    /// By inode, for the files that have several names.
    first_names: HashMap<u64, (usize, PathBuf)>,
    buffer: Vec<u8>,
}

impl Capture<'_> {
    /// `None` for a socket, which is removed, since its server has gone.
    fn entry(&mut self, path: &Path) -> io::Result<Option<Entry>> {
        if interrupt::happened() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let found = path.symlink_metadata()?;
        let (id, mode, kind) = (self.length, mode_of(&found), found.file_type());
        self.length += 1;
        let content = if kind.is_symlink() {
            Content::Link(path.read_link()?)
        } else if facts_of(&found).is_named_pipe {
            Content::NamedPipe
        } else if kind.is_dir() {
            while_granted(path, mode, 0o700, || self.folder(path))?
        } else if kind.is_file() {
            while_granted(path, mode, 0o400, || self.file(path, id, &found))?
        } else {
            return fs::remove_file(path).map(|()| None);
        };
        let id = self.first_names.get(&facts_of(&found).inode).map_or(id, |&(first, _)| first);
        Ok(Some(Entry { id, mode, modified: time_of(&found), content }))
    }

    fn folder(&mut self, path: &Path) -> io::Result<Content> {
        // In the order of a restore, which must meet a file before its other names.
        let mut order = names_in(path)?;
        let mut names = order.clone();
        names.sort();
        let mut entries = BTreeMap::new();
        for name in names {
            entries.extend(self.entry(&path.join(&name))?.map(|entry| (name, entry)));
        }
        order.retain(|name| entries.contains_key(name));
        Ok(Content::Folder(Folder { entries, order }))
    }

    fn file(&mut self, path: &Path, id: usize, found: &Metadata) -> io::Result<Content> {
        let facts = facts_of(found);
        if facts.names > 1 {
            if let Some((_, path)) = self.first_names.get(&facts.inode) {
                return Ok(Content::HardLink(path.clone()));
            }
            self.first_names.insert(facts.inode, (id, paths::relative(path, self.root)));
        }
        let start = self.packed;
        let mut file = File::open(path)?.take(found.len());
        while let length @ 1.. = file.read(&mut self.buffer)? {
            self.pack.write_all(&self.buffer[..length])?;
            self.packed += length as u64;
        }
        Ok(Content::File(start..self.packed))
    }
}

/// Listed at once, so that a deep tree does not hold a descriptor open for each level.
pub fn names_in(folder: &Path) -> io::Result<Vec<OsString>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect()
}

/// A build may have taken its owner's rights from a file.
fn while_granted<T>(
    path: &Path,
    mode: u32,
    rights: u32,
    work: impl FnOnce() -> io::Result<T>,
) -> io::Result<T> {
    if mode & rights == rights {
        return work();
    }
    set_mode(path, mode | rights)?;
    let done = work();
    set_mode(path, mode).and(done)
}
