//! One file of a case, read within its limit and parsed.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use compare::json::{self, Digest, JsonLayout, SyntaxError, Value};
use compare::plain::{self, Mode};
use exec::files::open_at_once;

use crate::settings::{Compare, Feed};

/// What a file is read as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// A stream of JSON values.
    Json,
    /// A byte order mark is taken off, and UTF-16 becomes UTF-8.
    Text,
    /// Untouched.
    Bytes,
}

impl Form {
    pub fn extension(self) -> &'static str {
        if self == Self::Json { "json" } else { "txt" }
    }

    /// Completes "this equals that".
    pub fn equality(self) -> &'static str {
        if self == Self::Json { " as JSON" } else { "" }
    }
}

impl From<Compare> for Form {
    fn from(compare: Compare) -> Self {
        match compare {
            Compare::Json | Compare::Subset => Self::Json,
            Compare::Text | Compare::Tokens => Self::Text,
            Compare::Exact => Self::Bytes,
        }
    }
}

/// An input, or the replies to one.
#[derive(Clone)]
pub struct Document {
    pub form: Form,
    /// Values that no file gave are written out only when that is needed.
    bytes: OnceLock<Vec<u8>>,
    /// Empty unless the form is JSON.
    pub values: Vec<Value>,
    /// The file holds other bytes, so a shell's `<` would feed a driver something else.
    pub was_recoded: bool,
}

pub enum Unusable {
    Unreadable {
        message: String,
        help: &'static str,
    },
    Malformed(Box<SyntaxError>),
    /// It is not JSON, and does not start like an attempt at it.
    PlainText(Box<SyntaxError>),
}

impl Document {
    pub fn of(values: Vec<Value>) -> Self {
        Self { form: Form::Json, bytes: OnceLock::new(), values, was_recoded: false }
    }

    /// What reading a program that prints these values would give.
    pub fn printed(values: Vec<Value>, form: Form) -> Self {
        if form == Form::Json {
            return Self::of(values);
        }
        let bytes = json::lines(&values).into_bytes().into();
        Self { form, bytes, values: Vec::new(), was_recoded: false }
    }

    /// Only JSON can be malformed.
    pub fn parse(bytes: &[u8], form: Form) -> Result<Self, Box<SyntaxError>> {
        let mut values = Vec::new();
        let content = match form {
            Form::Json => {
                let text =
                    text::decode(bytes).map_err(|marked| SyntaxError::undecodable(&marked))?;
                values = json::parse(&text)?;
                text.into_owned().into_bytes()
            }
            Form::Text => {
                let mut content = Vec::with_capacity(bytes.len());
                text::without_bom(bytes).read_to_end(&mut content).expect("memory can be read");
                content
            }
            Form::Bytes => bytes.to_vec(),
        };
        Ok(Self { form, was_recoded: content != bytes, bytes: content.into(), values })
    }

    /// JSON in the layout that testfest writes. Anything else stays as it is.
    pub fn tidied(self) -> Self {
        if self.form == Form::Json { Self::of(self.values) } else { self }
    }

    pub fn bytes(&self) -> &[u8] {
        self.bytes.get_or_init(|| json::readable(&self.values).into_bytes())
    }

    /// An input as a driver gets it. Only JSON has other layouts.
    pub fn as_fed(&self, feed: Feed) -> Cow<'_, [u8]> {
        let layout = match feed {
            _ if self.form != Form::Json => return self.bytes().into(),
            Feed::Verbatim | Feed::Dribble => return self.bytes().into(),
            Feed::Pretty => JsonLayout::Pretty,
            Feed::Compact => JsonLayout::Compact,
            Feed::Padded => JsonLayout::Padded,
        };
        json::lay_out(&self.text(), layout).into_bytes().into()
    }

    /// For people, and for JSON, which is always UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes())
    }

    /// The document as JSON, whatever it was read as.
    pub fn as_json(&self) -> Result<Cow<'_, Self>, Box<SyntaxError>> {
        if self.form == Form::Json {
            return Ok(Cow::Borrowed(self));
        }
        Ok(Cow::Owned(Self::parse(self.bytes(), Form::Json)?))
    }

    pub fn is_empty(&self) -> bool {
        if self.form == Form::Json { self.values.is_empty() } else { self.bytes().is_empty() }
    }

    /// Plain text may be empty, but JSON with no value asks for nothing.
    pub fn lacks_request(&self) -> bool {
        self.form == Form::Json && self.values.is_empty()
    }

    pub fn has_same_content(&self, other: &Self) -> bool {
        if self.form == Form::Json && other.form == Form::Json {
            return self.values == other.values;
        }
        self.digest() == other.digest()
    }

    /// Shared by documents that differ only in what their form ignores.
    pub fn digest(&self) -> Digest {
        match self.form {
            Form::Json => json::digest(&self.values),
            Form::Text => plain::digest(Mode::Text, self.bytes()),
            Form::Bytes => plain::digest(Mode::Exact, self.bytes()),
        }
    }

    pub fn read(path: &Path, form: Form, max_size: u64) -> Result<Self, Unusable> {
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound if path.is_symlink() => Unusable::Unreadable {
                message: "this link leads nowhere".into(),
                help: "put the file itself here",
            },
            _ => Unusable::from(error),
        };
        // Without O_NONBLOCK, opening a FIFO waits for a writer.
        let file = open_at_once(path, true).map_err(unreadable)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(Unusable::Unreadable {
                message: "this is not a regular file".into(),
                help: "put a file in its place",
            });
        }
        if metadata.len() > max_size {
            return Err(Unusable::too_large(max_size));
        }
        let mut bytes = vec![0; metadata.len() as usize];
        (&file).read_exact(&mut bytes)?;
        Self::parse(&bytes, form).map_err(|error| Unusable::not_json(&bytes, error))
    }

    /// For stdin, or any file that the user names: it may be a pipe.
    pub fn read_stream(stream: impl Read, form: Form, max_size: u64) -> Result<Self, Unusable> {
        let mut bytes = Vec::new();
        if stream.take(max_size.saturating_add(1)).read_to_end(&mut bytes)? as u64 > max_size {
            return Err(Unusable::too_large(max_size));
        }
        Self::parse(&bytes, form).map_err(|error| Unusable::not_json(&bytes, error))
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
    fn not_json(bytes: &[u8], error: Box<SyntaxError>) -> Self {
        let text = text::decode(bytes).unwrap_or_else(Cow::Owned);
        if text.trim_start().starts_with(['{', '[', '"']) {
            Self::Malformed(error)
        } else {
            Self::PlainText(error)
        }
    }

    fn too_large(max_size: u64) -> Self {
        let message = format!("this file is larger than the limit of {}", text::size(max_size));
        Self::Unreadable { message, help: "split the case, or raise --max-fixture" }
    }
}
