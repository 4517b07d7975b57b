//! How the cases of a pool are compared, as a `testfest.toml` to lie beside them.

use std::path::Path;

use toml::{Table, Value};

use crate::paths;
use crate::settings::{CommandLine, Compare, ComparisonSettings, ICPC};
use crate::suite::Form;
use crate::suite::fixture::LoadedCase;

#[derive(Default)]
pub struct PoolRules {
    /// One for each folder.
    suites: Table,
    /// Some case would be misjudged as a plain pair.
    are_needed: bool,
}

impl PoolRules {
    /// All cases of a folder must have the same rules.
    pub fn add(&mut self, folder: &Path, loaded: &LoadedCase, settings: &ComparisonSettings) {
        let name = text::of_name(folder.file_name().unwrap_or_default()).into_owned();
        let mut keys = keys_of(settings, paths::folder_of(folder));
        let compare = loaded.case.compare;
        self.are_needed |=
            !keys.is_empty() || compare != Compare::Json || loaded.input.form != Form::Json;
        keys.insert("files".into(), format!("{name}/input*").into());
        keys.insert("compare".into(), compare.name().into());
        let earlier = self.suites.get(&name).and_then(|suite| suite.get("unpaired"));
        if !loaded.has_output() || earlier.is_some() {
            keys.insert("unpaired".into(), "run".into());
        }
        self.suites.insert(name, keys.into());
    }

    pub fn into_toml(self) -> Option<String> {
        self.are_needed
            .then(|| Table::from_iter([("suite".into(), self.suites.into())]).to_string())
    }
}

fn keys_of(settings: &ComparisonSettings, pool: &Path) -> Table {
    // Every field is named, so that a new one cannot be forgotten. No pair is to be rejected.
    let ComparisonSettings {
        compare: _,
        reject_code: _,
        rules,
        ignore_case,
        normalize,
        checker,
        strict_stderr,
        ignore_exit_code,
    } = settings;
    let unordered: Vec<String> = rules.unordered.iter().map(ToString::to_string).collect();
    let keys: [(&str, Option<Value>); 8] = [
        ("tolerance", rules.tolerance.as_ref().map(|number| number.to_string().into())),
        (
            "relative-tolerance",
            rules.relative_tolerance.as_ref().map(|number| number.to_string().into()),
        ),
        ("unordered", (!unordered.is_empty()).then(|| unordered.into())),
        ("normalize", normalize.clone().map(Value::from)),
        ("checker", checker.as_ref().map(|command| as_from(pool, command).into())),
        ("ignore-case", ignore_case.then_some(true.into())),
        ("strict-stderr", strict_stderr.then_some(true.into())),
        ("ignore-exit-code", ignore_exit_code.then_some(true.into())),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

/// The command with the files that it names written from the pool's folder.
fn as_from(pool: &Path, command: &CommandLine) -> String {
    let words = exec::split(command.program_text(), &command.folder).unwrap_or_default();
    let moved = |(index, word): (usize, &String)| {
        let file = command.folder.join(word);
        let is_path = !Path::new(word).has_root()
            && (index > 0 || word.contains(std::path::is_separator))
            && file.is_file();
        match paths::real(&file).zip(paths::real(pool)).filter(|_| is_path) {
            Some((file, pool)) => text::of_name(&paths::relative(&file, &pool)).into_owned(),
            None => word.clone(),
        }
    };
    let prefix = if command.is_icpc() { ICPC } else { "" };
    format!(
        "{prefix}{}",
        text::shell::command(&words.iter().enumerate().map(moved).collect::<Vec<_>>())
    )
}
