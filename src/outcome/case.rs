//! What a report says of a case, apart from any driver.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Handout, Standing, is_default};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseInfo {
    pub id: Arc<str>,
    pub team: Arc<str>,
    pub input: Option<Arc<str>>,
    pub output: Option<Arc<str>>,
    /// In a fest: its name among the teams, which tells nothing of its author.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub must_reject: bool,
    /// The number of its named suite, or 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suite: usize,
    /// `input` holds other cases too, and their expected outputs.
    #[serde(rename = "in_table", default, skip_serializing_if = "is_default")]
    pub shares_file: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub known_failure: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub standing: Option<Standing>,
    /// Staff ruled that it is right.
    #[serde(default, skip_serializing_if = "is_default")]
    pub accepted: bool,
    /// It earns its author points.
    #[serde(default, skip_serializing_if = "is_default")]
    pub credited: bool,
    /// It comes from `--cases`, not from a hand-in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub added: bool,
    /// It comes from `--hidden`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Its input is a hidden case's, which its author must not learn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeats_hidden: bool,
    /// The name of the group whose points it helps to earn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: Option<Arc<str>>,
    /// How many drivers failed it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub caught: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub excerpts: Option<Box<Excerpts>>,
    /// In a fest, for a case that some driver failed and that is not hidden.
    #[serde(default, skip_serializing_if = "is_default")]
    pub handouts: Box<[Handout]>,
}

impl CaseInfo {
    pub fn label_for(digest: blake3::Hash) -> Arc<str> {
        format!("case-{}", &digest.to_hex()[..8]).into()
    }

    /// The reports of earlier releases have none, and hold only the id to make one from.
    pub fn label(&self) -> Arc<str> {
        self.label.clone().unwrap_or_else(|| Self::label_for(blake3::hash(self.id.as_bytes())))
    }

    /// Reports that are merged must agree on it.
    pub fn part_in_marks(&self) -> impl PartialEq + Serialize + use<> {
        (self.standing, self.credited, self.hidden, self.group.clone())
    }
}

/// The bounded text of a case, for reports that are read away from its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpts {
    pub input: String,
    pub expected: String,
    /// A checker or a referee decides, so other answers may be right too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_sample: bool,
    /// Its arguments and files, and what else it expects, each with a label.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extras: Vec<(String, String)>,
}

impl Excerpts {
    pub fn of(input: &[u8], expected: &[u8]) -> Box<Self> {
        Box::new(Self {
            input: text::excerpt(input, 64 << 10),
            expected: text::excerpt(expected, 8 << 10),
            is_sample: false,
            extras: Vec::new(),
        })
    }

    /// What to call the output.
    pub fn label(&self) -> &'static str {
        if self.is_sample { "sample answer" } else { "expected" }
    }
}
