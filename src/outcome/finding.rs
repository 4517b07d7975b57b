//! Something wrong with a fixture.

use std::path::Path;
use std::sync::Arc;

use compare::json::{Excerpt, Place};
use compare::plain::TextDiff;
use serde::{Deserialize, Serialize};

use super::{Aside, Difference, Drawing, Quotation, StaffText, is_default};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    MissingOutput,
    MissingInput,
    AmbiguousPair,
    BadJson,
    InvalidInput,
    Unspecified,
    WrongOutput,
    OracleFailed,
    TooFew,
    Duplicate,
}

serde_plain::derive_display_from_serialize!(FindingKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding<S: Aside = StaffText> {
    pub case: Option<Arc<str>>,
    #[serde(default)]
    pub team: Arc<str>,
    pub kind: FindingKind,
    pub severity: Severity,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub message: String,
    /// The message as the team gets it, where the one for staff quotes a staff program.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team_message: Option<String>,
    /// The id of the case that it repeats, which the message names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub original: Option<Arc<str>>,
    #[serde(default)]
    pub help: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<Excerpt>,
    /// The oracle's or the checker's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stderr: S,
    /// The oracle's replies are `expected`, and the output file's `actual`.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub differences: Box<[Difference]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_differences: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub drawing: Option<Drawing>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text_diff: Option<TextDiff>,
    /// Why an oracle that is a program refused the input.
    #[serde(skip)]
    pub refusal: Option<S>,
    /// Its file holds other cases too.
    #[serde(skip)]
    pub shares_file: bool,
}

pub(super) const REFUSAL: &str = "the oracle refuses this input";

impl Finding {
    pub fn new(kind: FindingKind, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            case: None,
            team: Arc::default(),
            kind,
            severity: if kind == FindingKind::Duplicate {
                Severity::Warning
            } else {
                Severity::Error
            },
            file: None,
            line: None,
            column: None,
            message: message.into(),
            help: help.into(),
            source: None,
            team_message: None,
            original: None,
            stderr: StaffText::default(),
            differences: Box::default(),
            more_differences: 0,
            drawing: None,
            text_diff: None,
            refusal: None,
            shares_file: false,
        }
    }

    pub fn quoting(kind: FindingKind, quotation: &Quotation, help: impl Into<String>) -> Self {
        let (for_staff, for_team) = quotation.messages();
        Self { team_message: Some(for_team), ..Self::new(kind, for_staff, help) }
    }

    pub fn refusal(reason: StaffText) -> Self {
        let quotation =
            Quotation { sentence: REFUSAL.into(), open: String::new(), for_staff: reason };
        let refusal = Self::quoting(
            FindingKind::InvalidInput,
            &quotation,
            "make the input follow the protocol",
        );
        Self { refusal: Some(quotation.for_staff), ..refusal }
    }

    pub fn of_team(self, team: &Arc<str>) -> Self {
        Self { team: team.clone(), ..self }
    }

    pub fn in_file(self, file: &Path) -> Self {
        Self { file: Some(text::of_name(file).into_owned()), ..self }
    }

    pub fn at(self, place: Place) -> Self {
        Self {
            line: Some(place.line),
            column: Some(place.column),
            source: Some(place.excerpt),
            ..self
        }
    }
}

impl<S: Aside> Finding<S> {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn blames_oracle(&self) -> bool {
        self.kind == FindingKind::OracleFailed
    }

    /// `file:line:column`, as far as it is known. For a case with no file of its own, its id.
    pub fn location(&self) -> Option<String> {
        if self.shares_file && self.line.is_none() {
            return self.case.as_deref().map(String::from);
        }
        let position = self.line.zip(self.column).map(|(line, column)| format!(":{line}:{column}"));
        self.file.as_ref().map(|file| format!("{file}{}", position.unwrap_or_default()))
    }

    pub fn summary(&self) -> String {
        self.location().map_or_else(
            || self.message.clone(),
            |location| format!("{location}: {}", self.message),
        )
    }
}
