//! All that a case gives a driver.

use compare::json::{Digest, Value};

use super::{Case, Document, Expect, Extras, Setup};
use crate::settings::{Compare, digest};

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

    /// Cases that share it are duplicates: they give a driver the same, wherever their files lie, and
    /// examine the same parts of what it does. `output` is the case's own.
    pub fn identity(&self, output: Option<&Document>) -> Digest {
        let mut identity = self.input.digest();
        if let Some(Extras { setup, effects }) = self.case.extras() {
            let source = setup.source.as_ref().map(|source| source.digest);
            let given = (setup.args_with(""), &setup.files, source);
            let ignores_stdout = self.case.expect == Expect::Effects;
            if *setup != Setup::default() || effects.stderr.is_some() || ignores_stdout {
                let examined =
                    (ignores_stdout, &effects.stderr, Vec::from_iter(effects.files.keys()));
                identity = digest(&(identity, given, examined)).into();
            }
        }
        if let Some(output) = output.filter(|_| self.case.compare == Compare::Subset) {
            identity =
                digest(&(identity, Vec::from_iter(output.values.iter().map(keys_in)))).into();
        }
        identity
    }

    /// Requests that share it get the same execution, however their inputs are laid out.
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

/// The keys of its objects, each with its path.
fn keys_in(value: &Value) -> Vec<String> {
    let within = |step: String, inner: &Value| {
        let keys = keys_in(inner).into_iter();
        keys.map(move |key| format!("{step}{key}")).collect::<Vec<_>>()
    };
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(index, item)| within(format!("[{index}]"), item))
            .collect(),
        Value::Object(members) => {
            let of_member = |(key, member): &(Box<str>, Value)| {
                [vec![format!("{key:?}")], within(format!("{key:?}"), member)].concat()
            };
            members.iter().flat_map(of_member).collect()
        }
        _ => Vec::new(),
    }
}
