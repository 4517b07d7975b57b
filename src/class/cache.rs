//! Executions from earlier fests, kept in one append-only file for each version of a hand-in.
//!
//! A line is a checksum and a JSON record. Each is appended in one write that starts with a line
//! break, so runs can share a file, and a torn line costs only itself.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::check::EXCERPT;
use crate::outcome::HandIn;
use crate::process::{Ending, Execution};

const CHECKSUM_LENGTH: usize = 16;

/// What interpreters and loaders print when the machine, not the driver, may be at fault.
const MACHINE_TROUBLE: [&str; 20] = [
    "not found",
    "no such file",
    "permission denied",
    "no space left",
    "cannot allocate memory",
    "temporarily unavailable",
    "too many open files",
    "no module named",
    "importerror",
    "cannot find module",
    "cannot find package",
    "noclassdeffounderror",
    "classnotfoundexception",
    "unsupportedclassversionerror",
    "shared libraries",
    "loaderror",
    "can't locate",
    "not installed",
    "outofmemory",
    "memoryerror",
];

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
            format!("{} {build_failed} {recipe}", env!("CARGO_PKG_VERSION")).as_bytes(),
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
        let (mut hand_in, mut has_replied, mut doubtful) = (None, false, Vec::new());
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
                    has_replied |= !execution.stdout.is_empty();
                    if has_replied {
                        reuse(&input, &execution)
                    } else {
                        doubtful.push((input, execution))
                    }
                }
            }
        }
        // A driver that has never printed a thing may lack something that we cannot recognise.
        doubtful
            .iter()
            .filter(|_| has_replied)
            .for_each(|(input, execution)| reuse(input, execution));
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
        if is_the_drivers_own(execution) {
            let Execution { stdout, stderr, ending, seconds } = execution;
            let seconds = crate::outcome::to_microseconds(*seconds);
            // Only its two ends are ever shown of a flood.
            let ends = stdout
                .first_chunk::<EXCERPT>()
                .zip(stdout.last_chunk::<EXCERPT>())
                .filter(|_| *ending == Ending::Flooded);
            let stdout =
                ends.map_or_else(|| stdout.clone(), |(start, end)| [*start, *end].concat());
            self.append(&Record::Ran {
                input: input.into(),
                stdout: Bytes::of(stdout),
                stderr: Bytes::of(stderr.clone()),
                ending: ending.clone(),
                seconds,
            });
        }
    }

    fn append(&self, record: &Record) {
        if let (Some(mut file), Ok(json)) = (self.file.as_ref(), serde_json::to_vec(record)) {
            let _ = file.write_all(
                &[b"\n", self.ledger.checksum(&json).as_ref().as_bytes(), &json].concat(),
            );
        }
    }
}

/// Whether the execution would be the same on a healthy machine.
fn is_the_drivers_own(execution: &Execution) -> bool {
    let is_fault = |signal| {
        [libc::SIGSEGV, libc::SIGABRT, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP].contains(&signal)
    };
    let by_ending = match execution.ending {
        Ending::Exited(code @ 126..160) => is_fault(code - 128),
        Ending::Exited(_) | Ending::Flooded => true,
        Ending::Signalled(signal) => is_fault(signal),
        Ending::TimedOut | Ending::NotStarted(_) | Ending::Interrupted => false,
    };
    // A wrapper may join stderr to stdout. Replies that are JSON are the driver's own words.
    let stdout = &execution.stdout[..execution.stdout.len().min(4096)];
    let blames_machine = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes).to_lowercase();
        MACHINE_TROUBLE.iter().any(|phrase| text.contains(phrase))
    };
    by_ending
        && !blames_machine(&execution.stderr)
        && !(blames_machine(stdout) && crate::json::parse_bytes(&execution.stdout).is_err())
}
