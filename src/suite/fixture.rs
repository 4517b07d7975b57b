//! Reads a case's files, and finds what is wrong with them short of asking an oracle.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use compare::json::{Digest, SyntaxError};

use super::document::{Document, Form, Unusable};
use crate::outcome::{CaseInfo, Excerpts, Finding, FindingKind};
use crate::paths;
use crate::settings::{Feed, digest};
use crate::suite::{Case, Expect, Origin, Request};

impl Unusable {
    pub fn finding(self, case: &Case, file: &Path) -> Finding {
        let found = match self {
            Self::Unreadable { message, help } => Finding::new(FindingKind::BadJson, message, help),
            Self::Malformed(error) => not_json(*error),
            Self::PlainText(error)
                if !error.is_prose && file.extension() == Some("json".as_ref()) =>
            {
                not_json(*error)
            }
            Self::PlainText(mut error) => {
                error.help += "; if the file is plain text, pass --compare text, tokens or exact";
                not_json(*error)
            }
        };
        case.own(found).in_file(file)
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
    let message = format!("this input equals {}{}", first.id, first.input_form.equality());
    Finding {
        original: Some(first.id.clone()),
        ..finding(case, FindingKind::Duplicate, message, help)
    }
}

pub fn not_json(error: SyntaxError) -> Finding {
    Finding::new(FindingKind::BadJson, error.message, error.help).at(error.place)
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
    /// Empty if the case expects no output.
    pub expected: Document,
    /// Further right answers.
    pub alternatives: Vec<Document>,
    /// `expected` is not what an output file holds.
    pub expects_oracles_replies: bool,
}

impl LoadedCase {
    pub fn request(&self) -> Request<'_> {
        Request { case: &self.case, input: &self.input, expected: Some(&self.expected) }
    }

    pub fn answers(&self) -> impl Iterator<Item = &Document> {
        std::iter::once(&self.expected).chain(&self.alternatives)
    }

    pub fn has_output(&self) -> bool {
        self.case.expect == Expect::Output || self.expects_oracles_replies
    }

    pub fn excerpts(&self, feed: Feed) -> Box<Excerpts> {
        let mut excerpts = Excerpts::of(&self.input.as_fed(feed), &self.expected_for_people());
        if let Some(extras) = self.case.extras() {
            excerpts.extras = [extras.given(), extras.wanted()].concat();
        }
        excerpts
    }

    fn expected_for_people(&self) -> Cow<'_, [u8]> {
        match self.case.expect {
            Expect::Effects => b"(any output)".into(),
            Expect::Rejection => b"(a rejection)".into(),
            _ if self.alternatives.is_empty() => self.expected.bytes().into(),
            _ => {
                let answers: Vec<&[u8]> =
                    self.answers().map(|answer| answer.bytes().trim_ascii_end()).collect();
                answers.join(b"\n(or)\n".as_slice()).into()
            }
        }
    }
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
        must_reject: case.expect == Expect::Rejection,
        suite: case.suite,
        hidden: case.is_hidden,
        shares_file: case.shares_file(),
        ..CaseInfo::default()
    }
}

#[derive(Clone, Default)]
pub struct Fixture {
    pub input: Option<Document>,
    pub output: Option<Document>,
    /// Further right answers.
    pub alternatives: Vec<Document>,
    pub findings: Vec<Finding>,
}

impl Fixture {
    pub fn read(case: &Case, max_size: u64) -> Self {
        let mut findings = pairing_findings(case);
        if let Some(row) = case.row() {
            return Self::of_row(case, &row.input, findings);
        }
        let mut read = |path: &Path, form| match read_file(case, path, form, max_size) {
            Ok(document) => Some(document),
            Err(problem) => {
                findings.push(problem.finding(case, path));
                None
            }
        };
        let input = case.input.as_deref().and_then(|path| read(path, case.input_form));
        let output = case.output.as_deref().and_then(|path| read(path, case.compare.into()));
        Self { input, output, alternatives: Vec::new(), findings }
    }

    fn of_row(case: &Case, input: &str, mut findings: Vec<Finding>) -> Self {
        let mut parse = |text: &str, form| match Document::parse(text.as_bytes(), form) {
            Ok(document) => Some(document),
            Err(error) => {
                findings.push(case.own(not_json(*error)));
                None
            }
        };
        let input = parse(input, case.input_form);
        let mut answers =
            case.answers_in_table().iter().filter_map(|answer| parse(answer, case.compare.into()));
        let output = answers.next();
        let alternatives = answers.collect();
        Self { input, output, alternatives, findings }
    }

    /// The input alone, if it is usable.
    pub fn read_input(case: &Case, max_size: u64) -> Option<Document> {
        if let Some(row) = case.row() {
            return Document::parse(row.input.as_bytes(), case.input_form).ok();
        }
        read_file(case, case.input.as_ref()?, case.input_form, max_size).ok()
    }

    /// Of its own files, whatever is wrong with them. `None` if the input is unusable.
    pub fn excerpts(&self, case: &Case, feed: Feed) -> Option<Box<Excerpts>> {
        let nothing = || Document::printed(Vec::new(), case.compare.into());
        let loaded = LoadedCase {
            case: case.clone(),
            input: self.input.clone()?,
            expected: self.output.clone().unwrap_or_else(nothing),
            alternatives: self.alternatives.clone(),
            expects_oracles_replies: false,
        };
        Some(loaded.excerpts(feed))
    }

    pub fn has_request(&self) -> bool {
        self.input.as_ref().is_some_and(|input| !input.lacks_request())
    }

    /// `None` if the input is unusable.
    pub fn request<'a>(&'a self, case: &'a Case) -> Option<Request<'a>> {
        Some(Request::new(case, self.input.as_ref()?))
    }

    /// `None` if the input is unusable.
    pub fn identity(&self, case: &Case) -> Option<Digest> {
        Some(self.request(case)?.identity(self.output.as_ref()))
    }

    /// Of what is asked and of the output, whatever their layout. Zeros stand for an unusable file.
    pub fn digests(&self, case: &Case) -> [Digest; 2] {
        let input = self.identity(case).unwrap_or_default();
        let mut output = self.output.as_ref().map(Document::digest).unwrap_or_default();
        for answer in &self.alternatives {
            output = blake3::hash(&[output, answer.digest()].concat()).into();
        }
        if let Some(effects) = case.effects() {
            output = digest(&(output, effects)).into();
        }
        [input, output]
    }
}

fn read_file(case: &Case, path: &Path, form: Form, max_size: u64) -> Result<Document, Unusable> {
    if case.leads_out(path) {
        return Err(Unusable::Unreadable {
            message: "this link leads out of the team's folder".into(),
            help: "put the file itself here",
        });
    }
    Document::read(path, form, max_size)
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
    let rename_to = |name: &str| {
        Some(format!(
            "{} looks like its partner; rename that to {name}",
            case.likely_partner.as_ref()?
        ))
    };
    if case.input.is_none() {
        let help = rename_to("match")
            .unwrap_or("add the input with the same ID, or delete this file".into());
        findings.push(finding(case, FindingKind::MissingInput, "this output has no input", help));
    }
    if case.is_unpaired() && case.row().is_some() {
        let message = "this case has no expect, expect_any or must_reject";
        findings.push(finding(
            case,
            FindingKind::MissingOutput,
            message,
            "mend the filter, or see --unpaired",
        ));
    } else if case.is_unpaired() {
        let path = case.output_path();
        let is_beside = path.parent() == case.file().parent();
        let output =
            if is_beside { name(&path) } else { text::of_name(&paths::resolve_dots(&path)).into() };
        let help = rename_to(&output).unwrap_or_else(|| {
            let otherwise = match case.origin {
                Origin::Pattern => "or see --expect, --must-reject and --unpaired",
                _ => "with an oracle, `testfest bless` does it for you",
            };
            format!("write the replies to {output}; {otherwise}")
        });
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
