//! One file of a case, read within its limit and parsed.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use crate::json::{self, SyntaxError, Value};
use crate::text;

/// A stream of JSON values and the text that it came from.
#[derive(Clone)]
pub struct Document {
    pub text: String,
    pub values: Vec<Value>,
    /// The file's bytes are not the text's, so a shell's `<` would feed a driver something else.
    pub was_recoded: bool,
}

pub enum Unusable {
    Unreadable { message: String, help: &'static str },
    Malformed(Box<SyntaxError>),
}

impl Document {
    pub fn of(values: Vec<Value>) -> Self {
        Self { text: json::readable(&values), values, was_recoded: false }
    }

    pub fn read(path: &Path, max_size: u64) -> Result<Self, Unusable> {
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound if path.is_symlink() => Unusable::Unreadable {
                message: "this link leads nowhere".into(),
                help: "put the file itself here",
            },
            _ => Unusable::from(error),
        };
        // Without O_NONBLOCK, opening a FIFO waits for a writer.
        let file = File::options()
            .read(true)
            .custom_flags(libc::O_NONBLOCK)
            .open(path)
            .map_err(unreadable)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(Unusable::Unreadable {
                message: "this is not a regular file".into(),
                help: "put a file of JSON in its place",
            });
        }
        if metadata.len() > max_size {
            return Err(Unusable::too_large(max_size));
        }
        let mut bytes = vec![0; metadata.len() as usize];
        (&file).read_exact(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// For stdin, or any file that the user names: it may be a pipe.
    pub fn read_stream(stream: impl Read, max_size: u64) -> Result<Self, Unusable> {
        let mut bytes = Vec::new();
        if stream.take(max_size.saturating_add(1)).read_to_end(&mut bytes)? as u64 > max_size {
            return Err(Unusable::too_large(max_size));
        }
        Self::from_bytes(&bytes)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, Unusable> {
        let text = text::decode(bytes)
            .map_err(|marked| Unusable::Malformed(SyntaxError::undecodable(&marked)))?;
        let values = json::parse(&text).map_err(Unusable::Malformed)?;
        let was_recoded = matches!(text, Cow::Owned(_)) || text.len() != bytes.len();
        Ok(Self { text: text.into_owned(), values, was_recoded })
    }
}

impl From<io::Error> for Unusable {
    fn from(error: io::Error) -> Self {
        Self::Unreadable {
            message: format!("cannot read this file: {error}"),
            help: "make it a readable file",
        }
    }
}

impl Unusable {
    fn too_large(max_size: u64) -> Self {
        let message = format!("this file is larger than the limit of {}", text::size(max_size));
        Self::Unreadable { message, help: "split the case, or raise --max-fixture" }
    }
}
