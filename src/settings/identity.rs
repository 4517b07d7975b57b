//! Hashes of the settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use exec::Environment;
use serde::{Serialize, Serializer};

use super::Settings;
use crate::outcome::{Identity, Report};

/// A shell sets these by itself, differently from one command to the next.
const SHELL_VARIABLES: [&str; 4] = ["_", "OLDPWD", "PWD", "SHLVL"];

/// A part's hash serves only to name what differs. It is too short to give a secret away.
const PART_LENGTH: usize = 3;

pub fn digest(value: &impl Serialize) -> blake3::Hash {
    blake3::hash(&serde_json::to_vec(value).expect("settings always serialise"))
}

impl Settings {
    /// Stamps a report with all that can change its verdicts, so that `merge` can tell a stranger.
    /// `contents` has a name and a hash for each kind of file, other than cases, that the job read.
    pub fn stamp(&self, report: &mut Report, contents: &[(&str, blake3::Hash)]) {
        // With no sandbox a driver gets every variable, and those differ between any two CI jobs.
        // Shards must then agree on the ones that a sandbox would pass on.
        let mut shared = self.clone();
        if self.execution.sandbox.is_none() {
            shared.execution.environment = Environment::scrubbed(&[]);
        }
        let mut parts = shared.parts();
        parts.extend(contents.iter().map(|(name, hash)| (name.to_string(), hash.to_string())));

        let Identity { settings, setting_parts, variables, .. } = &mut report.identity;
        *settings = digest(&parts).to_hex()[..32].into();
        if report.shard.is_some() {
            *setting_parts = shortened(parts);
            *variables = shortened(lasting_variables(&self.execution.environment));
        }
    }

    /// Each setting as JSON, by its name. Each variable is a setting of its own.
    fn parts(&self) -> BTreeMap<String, String> {
        let whole = serde_json::to_value(self).expect("settings always serialise");
        let sections = whole.as_object().into_iter().flat_map(|whole| whole.values());
        let mut parts: BTreeMap<String, String> = BTreeMap::new();
        for (name, value) in
            sections.flat_map(|section| section.as_object().expect("a section is a struct"))
        {
            match value.as_object() {
                Some(variables) if name == "environment" => {
                    parts.extend(
                        variables
                            .iter()
                            .map(|(name, value)| (format!("${name}"), value.to_string())),
                    );
                }
                _ => parts.entry(name.clone()).or_default().push_str(&value.to_string()),
            }
        }
        parts
    }
}

fn shortened(parts: BTreeMap<String, String>) -> BTreeMap<String, String> {
    let shorten = |(name, value)| (name, digest(&value).to_hex()[..PART_LENGTH].into());
    parts.into_iter().map(shorten).collect()
}

fn lasting_variables(environment: &Environment) -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    for (name, value) in environment.pairs() {
        if !SHELL_VARIABLES.iter().any(|passing| name == *passing) {
            variables.insert(text::of_name(name).into(), text::of_name(value).into());
        }
    }
    variables
}

pub(super) fn variables<S: Serializer>(
    environment: &Environment,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    lasting_variables(environment).serialize(serializer)
}

/// serde refuses a path that is not UTF-8.
pub(super) fn path<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    text::of_name(path).serialize(serializer)
}

pub(super) fn paths<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(text::of_name))
}

pub(super) fn optional_path<S: Serializer>(
    path: &Option<PathBuf>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    path.as_ref().map(text::of_name).serialize(serializer)
}
