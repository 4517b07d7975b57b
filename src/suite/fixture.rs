//! Reads a case's files, and finds what is wrong with them short of asking an oracle.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use crate::json::{self, Digest, SyntaxError, Value};
use crate::outcome::{CaseInfo, Finding, FindingKind};
use crate::suite::{self, Case};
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

    pub fn finding(self, case: &Case, file: &Path) -> Finding {
        match self {
            Self::Unreadable { message, help } => {
                finding(case, FindingKind::BadJson, message, help)
            }
            Self::Malformed(error) => {
                finding(case, FindingKind::BadJson, error.message, error.help).at(error.place)
            }
        }
        .in_file(file)
    }
}

/// A finding about a case, placed in its input.
pub fn finding(
    case: &Case,
    kind: FindingKind,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Finding {
    case.own(Finding::new(kind, message, help))
}

pub fn duplicate(case: &Case, first: &Case) -> Finding {
    let help = if case.team == first.team {
        "a repeat adds nothing; change it or delete it"
    } else {
        "change it, so that it tests something new"
    };
    finding(case, FindingKind::Duplicate, format!("this input equals {} as JSON", first.id), help)
}

pub fn no_request() -> Finding {
    let help = "write a request in it, or delete the pair";
    Finding::new(FindingKind::InvalidInput, "this input holds no request", help)
}

/// A case that is ready for a driver.
#[derive(Clone)]
pub struct LoadedCase {
    pub case: Case,
    pub input: Document,
    pub expected: Document,
}

pub fn info(case: &Case) -> CaseInfo {
    let shown = |path: &Option<std::path::PathBuf>| {
        path.as_ref()
            .map(text::of_name)
            .map(|path| if *path == *case.id { case.id.clone() } else { path.into() })
    };
    CaseInfo {
        id: case.id.clone(),
        team: case.team.clone(),
        input: shown(&case.input),
        output: shown(&case.output),
        ..CaseInfo::default()
    }
}

#[derive(Default)]
pub struct Fixture {
    pub input: Option<Document>,
    pub output: Option<Document>,
    pub findings: Vec<Finding>,
}

impl Fixture {
    pub fn read(case: &Case, max_size: u64) -> Self {
        let mut findings = pairing_findings(case);
        let mut read = |path: &Path| match read_file(case, path, max_size) {
            Ok(document) => Some(document),
            Err(problem) => {
                findings.push(problem.finding(case, path));
                None
            }
        };
        let input = case.input.as_deref().and_then(&mut read);
        let output = case.output.as_deref().and_then(&mut read);
        Self { input, output, findings }
    }

    /// The input alone, if it is usable.
    pub fn read_input(case: &Case, max_size: u64) -> Option<Document> {
        read_file(case, case.input.as_ref()?, max_size).ok()
    }

    pub fn requests(&self) -> Option<&[Value]> {
        self.input.as_ref().map(|input| &input.values[..])
    }

    /// Of the input and of the output, whatever their layout. Zeros stand for an unusable file.
    pub fn digests(&self) -> [Digest; 2] {
        [&self.input, &self.output]
            .map(|file| file.as_ref().map(|file| json::digest(&file.values)).unwrap_or_default())
    }
}

fn read_file(case: &Case, path: &Path, max_size: u64) -> Result<Document, Unusable> {
    if let Some(root) = &case.checkout_root
        && path.is_symlink()
        && path.canonicalize().is_ok_and(|real| !real.starts_with(root))
    {
        return Err(Unusable::Unreadable {
            message: "this link leads out of the team's folder".into(),
            help: "put the file itself here",
        });
    }
    Document::read(path, max_size)
}

fn pairing_findings(case: &Case) -> Vec<Finding> {
    let name = |path: &Path| text::of_name(path.file_name().unwrap_or_default()).into_owned();
    let mut findings = Vec::new();
    if !case.rivals.is_empty() {
        let mut files: Vec<String> = case
            .input
            .iter()
            .chain(&case.output)
            .chain(&case.rivals)
            .map(|path| name(path))
            .collect();
        files.sort();
        let message = format!("these files compete for one ID: {}", files.join(", "));
        findings.push(finding(
            case,
            FindingKind::AmbiguousPair,
            message,
            "keep one input and one output, and rename or delete the rest",
        ));
    }
    if case.input.is_none() {
        findings.push(finding(
            case,
            FindingKind::MissingInput,
            "this output has no input",
            "add the input with the same ID, or delete this file",
        ));
    }
    if case.output.is_none() {
        let help = format!(
            "write the replies to {}; with an oracle, `testfest bless` does it for you",
            name(&suite::output_for(case.file()))
        );
        findings.push(finding(case, FindingKind::MissingOutput, "this input has no output", help));
    }
    findings
}

/// Stands for a suite's ids and contents, and is the same on every machine with the same tree.
pub fn suite_digest<'a>(cases: impl Iterator<Item = (&'a str, &'a [Digest; 2])>) -> String {
    // BLAKE3 is several times faster on long writes.
    let mut hasher = io::BufWriter::with_capacity(1 << 16, blake3::Hasher::new());
    for (id, [input, output]) in cases {
        for part in [id.as_bytes(), b"\0", input, output] {
            io::Write::write_all(&mut hasher, part).expect("hashing cannot fail");
        }
    }
    hasher.into_inner().expect("hashing cannot fail").finalize().to_hex()[..32].into()
}
