//! Replays what a driver did in earlier runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use exec::{Ending, Execution, Usage};
use serde::{Deserialize, Serialize};

use super::cache_file::{CacheFile, OpenCacheFile, RecordName};
use super::{Isolation, Response, Session, Sharing, Warmth};
use crate::outcome::to_microseconds;
use crate::suite::Request;

pub struct Cache {
    file: CacheFile,
    /// Whether the file's key is known to fit what the driver will run.
    may_store: bool,
    replayed: AtomicUsize,
    warmth: Option<Arc<Warmth>>,
    /// A warm execution has been stored or replayed.
    has_warm: AtomicBool,
}

impl Cache {
    pub fn new(file: CacheFile, warmth: Option<Arc<Warmth>>) -> Self {
        Self {
            file,
            may_store: true,
            replayed: AtomicUsize::new(0),
            warmth,
            has_warm: false.into(),
        }
    }

    pub fn replaying_only(file: CacheFile, warmth: Option<Arc<Warmth>>) -> Self {
        Self { may_store: false, ..Self::new(file, warmth) }
    }

    /// How many requests were answered from the file.
    pub fn replayed(&self) -> usize {
        self.replayed.load(Relaxed)
    }

    /// A session that calls `open` at its first miss.
    pub fn session<'a>(
        &'a self,
        open: impl Fn() -> Box<dyn Session + 'a> + 'a,
    ) -> Box<dyn Session + 'a> {
        let file = self.file.open();
        Box::new(CachedSession { cache: self, open, file, inner: None, was_replayed: false })
    }
}

struct CachedSession<'a, F> {
    cache: &'a Cache,
    open: F,
    file: OpenCacheFile<'a>,
    inner: Option<Box<dyn Session + 'a>>,
    /// Of the response just given.
    was_replayed: bool,
}

impl<'a, F: Fn() -> Box<dyn Session + 'a>> Session for CachedSession<'a, F> {
    fn run(&mut self, request: Request, isolation: Isolation) -> Response {
        let name = RecordName::of(request);
        self.was_replayed = false;
        let is_second_try = isolation == Isolation::Alone;
        let has_gone_cold = self.cache.warmth.as_ref().is_some_and(|warmth| warmth.is_cold());
        let distrusts_warm = has_gone_cold && self.cache.has_warm.load(Relaxed);
        if !is_second_try
            && let Some(stored) = self.file.read::<StoredExecution>(name)
            && !(stored.is_warm && (has_gone_cold || isolation == Isolation::Fresh))
        {
            self.cache.has_warm.fetch_or(stored.is_warm, Relaxed);
            self.was_replayed = true;
            self.cache.replayed.fetch_add(1, Relaxed);
            return Response::Ran(stored.into());
        }
        let inner = self.inner.get_or_insert_with(&self.open);
        let response = inner.run(request, isolation);
        if distrusts_warm || (is_second_try && inner.sharing().is_some()) {
            // The pass that a fork or a shared process gave may be the very thing in doubt.
            self.file.append(name, &None::<StoredExecution>);
        }
        response
    }

    fn remember(&mut self, request: Request, response: &Response) {
        let name = RecordName::of(request);
        if let Response::Ran(execution) = response
            && self.cache.may_store
            && !self.was_replayed
        {
            self.cache.has_warm.fetch_or(execution.is_warm, Relaxed);
            self.file.append(name, &StoredExecution::from(execution));
        }
    }

    fn sharing(&self) -> Option<Sharing> {
        if self.was_replayed { None } else { self.inner.as_ref()?.sharing() }
    }

    fn close(&mut self) -> bool {
        self.inner.as_mut().is_some_and(|inner| inner.close())
    }
}

#[derive(Serialize, Deserialize)]
struct StoredExecution {
    stdout: StoredBytes,
    stderr: StoredBytes,
    ending: Ending,
    seconds: f64,
    usage: Option<Usage>,
    #[serde(default)]
    is_warm: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    files: Vec<Result<StoredBytes, String>>,
}

impl From<&Execution> for StoredExecution {
    fn from(execution: &Execution) -> Self {
        Self {
            stdout: StoredBytes::of(&execution.stdout),
            stderr: StoredBytes::of(&execution.stderr),
            ending: execution.ending.clone(),
            seconds: to_microseconds(execution.seconds),
            usage: execution.usage,
            is_warm: execution.is_warm,
            files: execution
                .files
                .iter()
                .map(|file| file.as_deref().map(StoredBytes::of).map_err(String::clone))
                .collect(),
        }
    }
}

impl From<StoredExecution> for Execution {
    fn from(stored: StoredExecution) -> Self {
        Self {
            stdout: stored.stdout.into_vec(),
            stderr: stored.stderr.into_vec(),
            ending: stored.ending,
            seconds: stored.seconds,
            usage: stored.usage,
            is_warm: stored.is_warm,
            files: stored.files.into_iter().map(|file| file.map(StoredBytes::into_vec)).collect(),
        }
    }
}

/// As a list of numbers, text would take four times the room.
#[derive(Serialize, Deserialize)]
enum StoredBytes {
    Text(String),
    Raw(Vec<u8>),
}

impl StoredBytes {
    fn of(bytes: &[u8]) -> Self {
        match str::from_utf8(bytes) {
            Ok(text) => Self::Text(text.into()),
            Err(_) => Self::Raw(bytes.into()),
        }
    }

    fn into_vec(self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.into_bytes(),
            Self::Raw(bytes) => bytes,
        }
    }
}
