//! The executions of one version of one driver, in an append-only file.
//!
//! A line is a checksum, the name of a record, and the record as JSON. Each is appended in one write
//! that starts with a line break, so runs can share a file, and a torn line costs only itself.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use exec::files::read_exact_at;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::suite::Request;

const CHECKSUM_LENGTH: usize = 16;
const NAME_LENGTH: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RecordName([u8; NAME_LENGTH]);

impl RecordName {
    /// What a build is stored under. No input has this name, which is not hexadecimal.
    pub const BUILD: Self = Self([b'-'; NAME_LENGTH]);

    /// The input's layout counts too, since a driver may be sensitive to it.
    pub fn of(request: Request) -> Self {
        let mut hasher = blake3::Hasher::new();
        let hex =
            hasher.update(&request.digest()).update(request.input.bytes()).finalize().to_hex();
        Self(*hex.as_bytes().first_chunk().expect("a hash has 64 digits"))
    }
}

pub struct CacheFile {
    path: PathBuf,
    key: blake3::Hash,
    /// Each sound line's offset and length, as of when the file was indexed.
    lines: HashMap<RecordName, (u64, usize)>,
}

impl CacheFile {
    /// `key` stands for all that can change what the driver does. The file need not exist.
    pub fn index(cache: &Path, key: blake3::Hash) -> Self {
        let path = cache.join(format!("{}.log", &key.to_hex()[..32]));
        let mut indexed = Self { path, key, lines: HashMap::new() };
        let Ok(file) = File::open(&indexed.path) else { return indexed };
        let mut offset = 0;
        for line in BufReader::with_capacity(1 << 16, file).split(b'\n').map_while(Result::ok) {
            if let Some((name, _)) = indexed.parse(&line) {
                indexed.lines.insert(name, (offset, line.len()));
            }
            offset += line.len() as u64 + 1;
        }
        indexed
    }

    pub fn holds(&self, name: &RecordName) -> bool {
        self.lines.contains_key(name)
    }

    /// A cache that cannot be read or written only costs time, so no error is reported.
    pub fn open(&self) -> OpenCacheFile<'_> {
        let writable = File::options().read(true).append(true).create(true).open(&self.path);
        OpenCacheFile { indexed: self, file: writable.or_else(|_| File::open(&self.path)).ok() }
    }

    fn checksum(&self, content: &[u8]) -> [u8; CHECKSUM_LENGTH] {
        let hex = blake3::keyed_hash(self.key.as_bytes(), content).to_hex();
        *hex.as_bytes().first_chunk().expect("a hash has 64 digits")
    }

    fn parse<'a>(&self, line: &'a [u8]) -> Option<(RecordName, &'a [u8])> {
        let (checksum, content) = line.split_first_chunk()?;
        let (name, json) = content.split_first_chunk()?;
        (self.checksum(content) == *checksum).then_some((RecordName(*name), json))
    }
}

pub struct OpenCacheFile<'a> {
    indexed: &'a CacheFile,
    file: Option<File>,
}

impl OpenCacheFile<'_> {
    pub fn read<T: DeserializeOwned>(&self, name: RecordName) -> Option<T> {
        let &(offset, length) = self.indexed.lines.get(&name)?;
        let mut line = vec![0; length];
        read_exact_at(self.file.as_ref()?, &mut line, offset).ok()?;
        // The file may have been replaced since it was indexed.
        let (found, json) = self.indexed.parse(&line)?;
        if found == name { serde_json::from_slice(json).ok() } else { None }
    }

    pub fn append(&self, name: RecordName, record: &impl Serialize) {
        let (Some(mut file), Ok(json)) = (self.file.as_ref(), serde_json::to_vec(record)) else {
            return;
        };
        let content = [&name.0[..], &json].concat();
        let _ = file.write_all(&[&b"\n"[..], &self.indexed.checksum(&content), &content].concat());
    }
}
