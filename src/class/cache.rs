//! Executions from earlier fests, kept in one append-only file for each version of a hand-in.
//!
//! A line is a checksum and a JSON record. Each is appended in one write that starts with a line
//! break, so runs can share a file, and a torn line costs only itself.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::outcome::HandIn;
use crate::process::{Ending, Execution};

const CHECKSUM_LENGTH: usize = 16;

#[derive(Serialize, Deserialize)]
enum Record {
    Built(HandIn),
    Ran { input: String, stdout: Bytes, stderr: Bytes, ending: Ending, seconds: f64 },
}

#[derive(Serialize, Deserialize)]
enum Bytes {
    Text(String),
    Raw(Vec<u8>),
}

impl Bytes {
    fn of(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Raw(error.into_bytes()), Self::Text)
    }

    fn into_vec(self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.into_bytes(),
            Self::Raw(bytes) => bytes,
        }
    }
}

/// An input's key. Its layout counts, since a driver may be sensitive to it.
pub fn input_key(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].into()
}

pub struct Ledger {
    path: PathBuf,
    key: [u8; 32],
}

impl Ledger {
    /// `recipe` holds all else that can change what the team's driver does.
    pub fn new(cache: &Path, tree: &[u8; 32], recipe: &str, build_failed: bool) -> Self {
        let key = blake3::keyed_hash(
            tree,
            format!("2 {} {build_failed} {recipe}", env!("CARGO_PKG_VERSION")).as_bytes(),
        );
        Self { path: cache.join(format!("{}.log", &key.to_hex()[..32])), key: key.into() }
    }

    fn checksum(&self, json: &[u8]) -> impl AsRef<str> {
        let mut hex = blake3::keyed_hash(&self.key, json).to_hex();
        hex.truncate(CHECKSUM_LENGTH);
        hex
    }

    /// Passes on each stored execution with its input's key, and returns how the team was built.
    pub fn recall(&self, mut reuse: impl FnMut(&str, &Execution)) -> Option<HandIn> {
        let lines = BufReader::with_capacity(1 << 16, File::open(&self.path).ok()?)
            .split(b'\n')
            .map_while(Result::ok);
        let records = lines.filter_map(|line| {
            let (checksum, json) = line.split_at_checked(CHECKSUM_LENGTH)?;
            (self.checksum(json).as_ref().as_bytes() == checksum)
                .then(|| serde_json::from_slice(json).ok())?
        });
        let mut hand_in = None;
        for record in records {
            match record {
                Record::Built(built) => hand_in = Some(built),
                Record::Ran { input, stdout, stderr, ending, seconds } => {
                    let execution = Execution {
                        stdout: stdout.into_vec(),
                        stderr: stderr.into_vec(),
                        ending,
                        seconds,
                    };
                    reuse(&input, &execution);
                }
            }
        }
        hand_in
    }

    /// A cache that cannot be written only costs time, so errors are dropped.
    pub fn writer(&self) -> Writer<'_> {
        Writer {
            ledger: self,
            file: File::options().append(true).create(true).open(&self.path).ok(),
        }
    }
}

pub struct Writer<'a> {
    ledger: &'a Ledger,
    file: Option<File>,
}

impl Writer<'_> {
    pub fn built(&self, hand_in: &HandIn) {
        self.append(&Record::Built(hand_in.clone()));
    }

    pub fn ran(&self, input: &str, execution: &Execution) {
        self.append(&Record::Ran {
            input: input.into(),
            stdout: Bytes::of(execution.stdout.clone()),
            stderr: Bytes::of(execution.stderr.clone()),
            ending: execution.ending.clone(),
            seconds: crate::outcome::to_microseconds(execution.seconds),
        });
    }

    fn append(&self, record: &Record) {
        if let (Some(mut file), Ok(json)) = (self.file.as_ref(), serde_json::to_vec(record)) {
            let _ = file.write_all(
                &[b"\n", self.ledger.checksum(&json).as_ref().as_bytes(), &json].concat(),
            );
        }
    }
}
