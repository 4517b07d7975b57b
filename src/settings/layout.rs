//! Where a suite's cases are, and what each one expects.

use std::path::PathBuf;

use serde::Serialize;

use super::identity;

/// With nothing set, cases are found in the layouts that need no configuration.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct LayoutSettings {
    pub files: Option<Glob>,
    /// The expected output, named from the input's folder.
    pub expect: Option<String>,
    /// A jq filter that turns a file into cases.
    pub each: Option<String>,
    pub must_reject: Vec<Glob>,
    pub must_reject_if: Option<String>,
    pub exclude: Vec<Glob>,
    /// A file that lists the ids to keep.
    #[serde(serialize_with = "identity::optional_path")]
    pub only: Option<PathBuf>,
    pub unpaired: Unpaired,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Glob {
    pub text: String,
    /// The folder that it is written from.
    #[serde(serialize_with = "identity::path")]
    pub folder: PathBuf,
    /// False if it may be meant for cases that this job does not look at.
    #[serde(skip)]
    pub must_match: bool,
}

/// What becomes of an input with no expected output.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unpaired {
    #[default]
    Error,
    Skip,
    Run,
}
