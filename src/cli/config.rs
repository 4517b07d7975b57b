//! `testfest.toml`. Its keys become the defaults of the flags with those names, so every flag is a
//! key, is checked as a flag is, and wins when it is given.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, parser::ValueSource};
use toml::{Table, Value};

use crate::paths;
use crate::settings::staff::Staff;
use crate::text;

#[derive(Default)]
pub struct Config {
    pub path: Option<PathBuf>,
    pub staff: Staff,
    /// The file's folder, as seen from the current directory.
    folder: PathBuf,
    /// The flags that took their value from the file.
    supplied: Vec<String>,
}

fn flags(command: &Command) -> impl Iterator<Item = (&str, &Arg)> {
    let named = command.get_arguments().filter_map(|arg| Some((arg.get_long()?, arg)));
    named.filter(|(name, _)| !["config", "no-config"].contains(name))
}

fn check_key<'a>(
    key: &str,
    known: impl Iterator<Item = &'a str> + Clone,
    place: &str,
) -> Result<()> {
    match text::closest(key, known.clone()) {
        _ if known.into_iter().any(|name| name == key) => Ok(()),
        Some(meant) => bail!("{key} is not a known key{place}; did you mean {meant}?"),
        None => bail!(
            "{key} is not a known key{place}; keys are named as the flags are, without the dashes in front"
        ),
    }
}

impl Config {
    /// Also gives the command line, parsed again with the file's defaults.
    pub fn load(path: &Path, root: Command, given: &ArgMatches) -> Result<(Self, ArgMatches)> {
        let mut config = Self {
            path: Some(path.into()),
            folder: paths::tidy(paths::folder_of(path)),
            ..Self::default()
        };
        let matches =
            config.apply(path, root, given).with_context(|| text::of_name(path).into_owned())?;
        Ok((config, matches))
    }

    fn apply(&mut self, path: &Path, mut root: Command, given: &ArgMatches) -> Result<ArgMatches> {
        let source = text::read_file(path)?;
        let mut table: Table = source.parse().map_err(|error: toml::de::Error| {
            let place = crate::json::Place::of(&source, error.span().unwrap_or_default());
            let at = place
                .excerpt
                .culprit
                .chars()
                .chain(place.excerpt.after.chars())
                .next()
                .filter(|c| !c.is_ascii());
            let odd = at.map(|c| format!(", at U+{:04X}", c as u32)).unwrap_or_default();
            anyhow!("line {}, column {}{odd}: {}", place.line, place.column, error.message())
        })?;
        let staff: Table = Staff::KEYS.iter().filter_map(|key| table.remove_entry(*key)).collect();
        self.staff = staff.try_into().map_err(|error: toml::de::Error| {
            anyhow!(error.to_string().trim().replace('\n', " "))
        })?;
        self.staff.check()?;

        let (name, given) = given.subcommand().context("no command")?;
        for (key, value) in settings_for(name, table, &root)? {
            let command = root.find_subcommand(name).context("no command")?;
            let Some((_, arg)) = flags(command).chain(flags(&root)).find(|(name, _)| *name == key)
            else {
                continue;
            };
            let is_given = |arg: &Arg| {
                given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
            };
            let clashes = |a: &Arg, b: &Arg| {
                !a.is_global_set() && command.get_arg_conflicts_with(a).contains(&b)
            };
            if is_given(arg)
                || command
                    .get_arguments()
                    .any(|other| is_given(other) && (clashes(arg, other) || clashes(other, arg)))
            {
                continue;
            }
            let (id, is_global, values) =
                (arg.get_id().clone(), arg.is_global_set(), self.values(&key, arg, value)?);
            let set = |command: Command| command.mut_arg(&id, |arg| arg.default_values(values));
            root = if is_global { set(root) } else { root.mut_subcommand(name, set) };
            self.supplied.push(key);
        }
        root.try_get_matches().map_err(|error| {
            anyhow!(
                error
                    .to_string()
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("error: ")
                    .to_owned()
            )
        })
    }

    fn values(&self, key: &str, arg: &Arg, value: Value) -> Result<Vec<String>> {
        let is_path = matches!(
            arg.get_value_hint(),
            ValueHint::AnyPath | ValueHint::DirPath | ValueHint::FilePath
        );
        let one = |value| match value {
            Value::String(path) if is_path && path != "-" => {
                Ok(self.folder.join(path).to_string_lossy().into_owned())
            }
            Value::String(text) => Ok(text),
            Value::Integer(_) | Value::Float(_) if !is_path => Ok(value.to_string()),
            Value::Boolean(truth) if !arg.get_action().takes_values() => Ok(truth.to_string()),
            other => bail!("{key} cannot be {other}"),
        };
        match value {
            Value::Array(items) if matches!(arg.get_action(), ArgAction::Append) => {
                items.into_iter().map(one).collect()
            }
            value => one(value).map(|value| vec![value]),
        }
    }

    /// The folder that a flag's value is relative to: the file's, if it came from there.
    pub fn home_of(&self, flag: &str) -> &Path {
        if self.supplied.iter().any(|key| key == flag) {
            paths::or_dot(&self.folder)
        } else {
            Path::new(".")
        }
    }
}

/// Checks every key, and gives those for one command: the top level's, then its own section's.
fn settings_for(name: &str, table: Table, root: &Command) -> Result<Table> {
    let all = root.get_subcommands().chain([root]).flat_map(flags).map(|(name, _)| name);
    let all: Vec<&str> = all.chain(Staff::KEYS).collect();
    let (mut settings, mut own) = (Table::new(), Table::new());
    for (key, value) in table {
        match (root.find_subcommand(&key), value) {
            (Some(command), Value::Table(section)) => {
                let known: Vec<&str> =
                    flags(command).chain(flags(root)).map(|(name, _)| name).collect();
                for inner in section.keys() {
                    if Staff::KEYS.contains(&inner.as_str()) {
                        bail!("{inner} belongs at the top of the file, before [{key}]");
                    }
                    check_key(inner, known.iter().copied(), &format!(" of [{key}]"))?;
                }
                own.extend(section.into_iter().filter(|_| key == name));
            }
            // --cases is a number under fuzz, and paths under fest and pool.
            (_, value) if key == "cases" && value.is_integer() != (name == "fuzz") => {}
            (_, _) if key == "out" && name != "fest" => {}
            (_, value) => {
                check_key(&key, all.iter().copied(), "")?;
                settings.insert(key, value);
            }
        }
    }
    settings.extend(own);
    Ok(settings)
}
