//! All that a case gives a driver.

use compare::json::Digest;

use super::{Case, Document, Extras, Setup};
use crate::settings::digest;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub case: &'a Case,
    pub input: &'a Document,
    /// For a referee. The driver never sees it, so it is no part of the digest.
    pub expected: Option<&'a Document>,
}

impl<'a> Request<'a> {
    pub fn new(case: &'a Case, input: &'a Document) -> Self {
        Self { case, input, expected: None }
    }

    /// Cases that share it are duplicates, however their inputs are laid out. It also keys the cache.
    pub fn digest(&self) -> Digest {
        let input = self.input.digest();
        match self.case.extras() {
            // An execution holds the files that are asked for, and all of stderr only if that is.
            Some(Extras { setup, effects })
                if *setup != Setup::default() || effects.stderr.is_some() =>
            {
                let kept = (Vec::from_iter(effects.files.keys()), effects.stderr.is_some());
                digest(&(input, setup, kept)).into()
            }
            _ => input,
        }
    }
}
