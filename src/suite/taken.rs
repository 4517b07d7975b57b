//! The inputs that `--against` names: a case that repeats one is a copy.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use compare::json::Digest;
use rayon::prelude::*;

use super::Case;
use super::fixture::Fixture;
use crate::settings::Settings;

#[derive(Default)]
pub struct TakenInputs(HashMap<Digest, Case>);

impl TakenInputs {
    /// Without those in the `hidden` paths, which no team could have copied.
    pub fn read(paths: &[PathBuf], hidden: &[PathBuf], settings: &Settings) -> Result<Self> {
        let mut taken = Self::default();
        if paths.is_empty() {
            return Ok(taken);
        }
        let mut cases = super::gather(paths, settings)?.cases;
        ensure!(!cases.is_empty(), "no cases found in {}", text::of_name(&paths[0]));
        let hidden: Vec<PathBuf> = hidden.iter().flat_map(|path| path.canonicalize()).collect();
        let is_hidden = |file: PathBuf| hidden.iter().any(|path| file.starts_with(path));
        cases.retain(|case| hidden.is_empty() || !case.real_file().is_some_and(is_hidden));
        let input_digest = |case| Fixture::read(case, settings.suite.max_fixture).digests(case)[0];
        let digests: Vec<Digest> = cases.par_iter().map(input_digest).collect();
        for (digest, case) in digests.into_iter().zip(cases) {
            taken.0.entry(digest).or_insert(case);
        }
        Ok(taken)
    }

    /// The case that has this input, unless that is the case `id` itself.
    pub fn original(&self, input: &Digest, id: &str) -> Option<&Case> {
        self.0.get(input).filter(|original| *original.id != *id)
    }
}
