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
            shared.execution.environment = shared.execution.environment.scrubbed(&[]);
        }
        let mut parts = shared.parts();
        parts.extend(contents.iter().map(|(name, hash)| (name.to_string(), hash.to_string())));

        // A fest has stamped the oracle's replies, which tell more, unless they may vary.
        let needs_oracle = report.grading.is_none() || !report.identity.loose_replies.is_empty();
        report.identity.programs = self.fingerprint(needs_oracle).to_hex()[..32].into();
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

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::time::Duration;

    use super::*;
    use crate::outcome::{Command, Shard};
    use crate::settings::{CommandLine, Compare, Feed, Glob, SandboxSettings};

    fn stamped(settings: &Settings, contents: &[(&str, blake3::Hash)]) -> Identity {
        let mut report = Report::new(Command::Run);
        report.shard = Some(Shard { index: 1, count: 2 });
        settings.stamp(&mut report, contents);
        report.identity
    }

    fn after(change: impl FnOnce(&mut Settings)) -> Identity {
        let mut settings = Settings::default();
        change(&mut settings);
        stamped(&settings, &[])
    }

    fn sandboxed_with(name: &str, value: &str) -> Identity {
        after(|settings| {
            let sandbox = SandboxSettings { allow_read: Vec::new(), allow_write: Vec::new() };
            settings.execution.sandbox = Some(sandbox);
            settings.execution.environment.set(name, value);
        })
    }

    fn differing_parts<'a>(one: &'a Identity, other: &Identity) -> Vec<&'a str> {
        let parts = one.setting_parts.iter();
        let differing = parts.filter(|&(name, hash)| other.setting_parts.get(name) != Some(hash));
        differing.map(|(name, _)| name.as_str()).collect()
    }

    #[test]
    fn a_digest_is_the_hash_of_compact_json() {
        assert_eq!(digest(&("a", [1, 2], None::<u8>)), blake3::hash(br#"["a",[1,2],null]"#));
    }

    #[test]
    fn a_changed_setting_changes_the_stamp_and_is_named_by_its_key() {
        type Change = fn(&mut Settings);
        let changes: [(&str, Change); 7] = [
            ("timeout", |settings| settings.execution.timeout = Duration::from_millis(10_001)),
            ("feed", |settings| settings.execution.feed = Feed::Pretty),
            ("compare", |settings| settings.comparison.compare = Some(Compare::Text)),
            ("oracle", |settings| settings.suite.oracle = Some(CommandLine::here("cat".into()))),
            ("each", |settings| settings.suite.layout.each = Some(".[]".into())),
            ("late-days", |settings| settings.class.deadlines.late_days = 1),
            ("reject", |settings| settings.class.staff.reject.push("input1.json".into())),
        ];
        let usual = after(|_| ());
        for (key, change) in changes {
            let changed = after(change);
            assert_ne!(changed.settings, usual.settings, "{key}");
            assert_eq!(differing_parts(&changed, &usual), [key]);
        }
    }

    #[test]
    fn the_files_that_were_read_count() {
        let with = |content| stamped(&Settings::default(), &[("hand-ins", digest(&content))]);
        assert_eq!(with("a").settings, with("a").settings);
        assert_ne!(with("a").settings, with("b").settings);
        assert_eq!(differing_parts(&with("a"), &with("b")), ["hand-ins"]);
    }

    #[test]
    fn a_shard_has_the_stamp_of_the_whole_run_and_only_a_shard_has_parts() {
        let mut whole = Report::new(Command::Run);
        Settings::default().stamp(&mut whole, &[]);
        assert_eq!(whole.identity.settings, after(|_| ()).settings);
        assert_eq!((whole.identity.setting_parts.len(), whole.identity.variables.len()), (0, 0));
    }

    #[test]
    fn a_variable_that_a_sandbox_passes_on_is_a_setting() {
        let [one, other] = ["a", "b"].map(|value| sandboxed_with("COURSE", value));
        assert_ne!(one.settings, other.settings);
        assert_eq!(differing_parts(&one, &other), ["$COURSE"]);
    }

    #[test]
    fn with_no_sandbox_a_variable_is_only_noted_and_by_a_short_hash() {
        let with = |value| after(|settings| settings.execution.environment.set("COURSE", value));
        let [one, other] = ["first secret", "second secret"].map(with);
        assert_eq!(one.settings, other.settings);
        assert_ne!(one.variables["COURSE"], other.variables["COURSE"]);
        assert_eq!(one.variables["COURSE"].len(), 3);
    }

    #[test]
    fn what_a_shell_sets_by_itself_does_not_count() {
        for name in ["_", "OLDPWD", "PWD", "SHLVL"] {
            let [one, other] = ["1", "2"].map(|value| sandboxed_with(name, value));
            assert_eq!((one.settings, one.variables), (other.settings, other.variables), "{name}");
        }
    }

    #[test]
    fn a_glob_counts_by_its_text_and_its_folder_whatever_bytes_that_has() {
        let glob = |text: &str, folder, must_match| {
            let folder = OsStr::from_bytes(folder).into();
            digest(&Glob { text: text.into(), folder, must_match })
        };
        assert_eq!(glob("*", b"a", true), glob("*", b"a", false));
        assert_ne!(glob("*", b"a", true), glob("?", b"a", true));
        assert_ne!(glob("*", b"a\xe9", true), glob("*", b"a\xe8", true));
    }
}
