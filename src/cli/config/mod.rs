//! `testfest.toml`. Its keys become the defaults of the flags with those names, so every flag is a
//! key, is checked as a flag is, and wins when it is given.

mod assignments;
mod lines;
mod suite_sections;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use assignments::Assignments;
use clap::error::ContextKind;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, parser::ValueSource};
use compare::json::Place;
use serde_path_to_error::Segment;
pub use suite_sections::SuiteSection;
use toml::{Table, Value};

use crate::paths;
use crate::settings::staff::Staff;
use crate::settings::{Mistake, mistake};

/// No flag or table takes a path out of this list, which would publish its cases.
const HIDDEN: &str = "hidden";

#[derive(Default)]
pub struct Config {
    pub path: Option<PathBuf>,
    pub staff: Staff,
    /// Commands by their names.
    pub drivers: BTreeMap<String, String>,
    pub suites: Vec<SuiteSection>,
    /// The names of the tables under `[assignments]`, in order.
    pub assignments: Vec<String>,
    pub warnings: Vec<String>,
    /// The file's folder, as seen from the current directory.
    folder: PathBuf,
    /// The flags that took their value from the file.
    supplied: Vec<String>,
    /// The keys of the command's own table.
    in_section: Vec<String>,
    source: String,
    /// The tables whose keys apply, each after those that it wins over.
    scopes: Vec<Vec<String>>,
}

fn flags(command: &Command) -> impl Iterator<Item = (&str, &Arg)> {
    let named = command.get_arguments().filter_map(|arg| Some((arg.get_long()?, arg)));
    named.filter(|(name, _)| !["config", "no-config"].contains(name))
}

fn find_flag<'a>(command: &'a Command, key: &str) -> Option<&'a Arg> {
    flags(command).find(|(name, _)| *name == key).map(|(_, arg)| arg)
}

/// `table` is the way to the key, and `place` that in words.
fn check_key(table: &[&str], key: &str, known: &[&str], place: &str) -> Result<()> {
    if known.contains(&key) {
        return Ok(());
    }
    let help = match text::closest(key, known.iter().copied()) {
        Some(meant) => format!("did you mean {meant}?"),
        None => "keys are named as the flags are, without the dashes in front".into(),
    };
    Err(mistake(&[table, &[key]].concat(), format!("{key} is not a known key{place}; {help}")))
}

fn read_table(source: &str) -> Result<Table> {
    let mut table = source.parse().map_err(|error| syntax_error(source, &error))?;
    times_to_text(&mut table);
    Ok(table)
}

/// A time is then read as the flag's value is, with quotes around it or not.
fn times_to_text(table: &mut Table) {
    for (_, value) in table.iter_mut() {
        match value {
            Value::Datetime(time) => *value = time.to_string().into(),
            Value::Table(inner) => times_to_text(inner),
            _ => {}
        }
    }
}

fn syntax_error(source: &str, error: &toml::de::Error) -> anyhow::Error {
    let Place { line, column, excerpt } = Place::of(source, error.span().unwrap_or_default());
    let mut place = format!("line {line}, column {column}");
    // A curly quote or a no-break space looks like the right character.
    let culprit = excerpt.culprit.chars().chain(excerpt.after.chars()).next();
    if let Some(c) = culprit
        && !c.is_ascii()
    {
        place += &format!(", at U+{:04X}", c as u32);
    }
    anyhow!("{place}: {}", error.message())
}

/// Takes out the keys that are no flags, such as the marks and the roster.
fn staff_keys(table: &mut Table) -> Table {
    Staff::KEYS.iter().filter_map(|key| table.remove_entry(*key)).collect()
}

fn take_staff(table: &mut Table) -> Result<Staff> {
    let staff: Staff = serde_path_to_error::deserialize(staff_keys(table)).map_err(wrong_value)?;
    staff.check()?;
    staff.with_composed_names()
}

fn wrong_value(error: serde_path_to_error::Error<toml::de::Error>) -> anyhow::Error {
    let keys = error.path().iter().filter_map(|step| match step {
        Segment::Map { key } => Some(key.as_str()),
        _ => None,
    });
    let keys: Vec<&str> = keys.collect();
    let message = error.inner().message();
    // serde names the unknown field and then the known ones, each in backticks.
    let mut names = message.split('`').skip(1).step_by(2);
    let unknown = names.next().filter(|_| message.starts_with("unknown field"));
    match unknown.zip(unknown.and_then(|key| text::closest(key, names))) {
        Some((key, meant)) => {
            mistake(&keys, format!("{key} is not a known key; did you mean {meant}?"))
        }
        None => mistake(&keys, format!("{message} in `{}`", keys.join("."))),
    }
}

/// Whether the command line has this flag, or one that conflicts with it.
fn is_overridden(arg: &Arg, command: &Command, given: &ArgMatches) -> bool {
    let is_given =
        |arg: &Arg| given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    let excludes =
        |a: &Arg, b: &Arg| !a.is_global_set() && command.get_arg_conflicts_with(a).contains(&b);
    let conflicts = |other: &Arg| excludes(arg, other) || excludes(other, arg);
    is_given(arg) || command.get_arguments().any(|other| is_given(other) && conflicts(other))
}

/// The rest of clap's message is advice about the command line, which is not at fault.
fn first_line(error: clap::Error) -> anyhow::Error {
    let message = error.to_string();
    let line = message.lines().next().unwrap_or_default();
    // As in `--timeout <SECONDS>`.
    let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let key = flag.trim_start_matches('-').split(' ').next().unwrap_or_default();
    mistake(&[key], line.trim_start_matches("error: "))
}

impl Config {
    /// Also gives the command line, `arguments`, parsed again with the file's defaults.
    pub fn load(path: &Path, root: Command, arguments: &[OsString]) -> Result<(Self, ArgMatches)> {
        let mut config = Self {
            path: Some(path.into()),
            folder: paths::tidy(paths::folder_of(path)),
            ..Self::default()
        };
        let error = match config.apply(path, root, arguments) {
            Ok(matches) => return Ok((config, matches)),
            Err(error) => error,
        };
        let line = error.downcast_ref::<Mistake>().and_then(|mistake| config.line_of(mistake));
        let line = line.map(|line| format!(": line {line}")).unwrap_or_default();
        Err(error.context(format!("{}{line}", text::of_name(path))))
    }

    fn apply(
        &mut self,
        path: &Path,
        mut root: Command,
        arguments: &[OsString],
    ) -> Result<ArgMatches> {
        let given = root.clone().try_get_matches_from(arguments).map_err(first_line)?;
        self.source = text::read_file(path)?;
        let mut table = read_table(&self.source)?;
        let assignments = Assignments::take(&mut table, &root, &mut self.scopes)?;
        self.assignments = assignments.names();
        let staff = staff_keys(&mut table);
        if let Some(drivers) = table.remove("drivers") {
            self.drivers = drivers
                .try_into()
                .map_err(|_| anyhow!("under [drivers], write name = \"command\""))?;
        }

        let (name, given) = given.subcommand().context("no command")?;
        self.scopes.push(vec![name.into()]);
        let section = table.get(name).and_then(Value::as_table);
        self.in_section = section.into_iter().flat_map(Table::keys).cloned().collect();
        let sections = suite_sections::take(&mut table)?;
        let mut settings = settings_for(name, table, &root)?;
        settings.extend(staff);
        let command = root.find_subcommand(name).context("no command")?;
        if find_flag(command, "assignment").is_some() {
            let mut keys = assignments.choose(given, &settings, &mut self.warnings)?;
            let chosen = keys.get("assignment").and_then(Value::as_str);
            self.scopes.extend(
                chosen.map(|name| vec!["assignments".into(), assignments::short_name(name).into()]),
            );
            keys.retain(|key, value| !is_for_another_command(key, value, name));
            assignments::overlay(&mut settings, keys);
        }
        self.staff = take_staff(&mut settings)?;
        for (name, section) in sections {
            let heading = format!("[suite.{name}]");
            self.suites
                .push(SuiteSection::read(name, section, &settings, given, self).context(heading)?);
        }
        let mut arguments = arguments.to_vec();
        for (key, value) in settings {
            let command = root.find_subcommand(name).context("no command")?;
            let Some(arg) = find_flag(command, &key).or(find_flag(&root, &key)) else { continue };
            if is_overridden(arg, command, given) {
                if key == HIDDEN {
                    let end = arguments.iter().take_while(|word| *word != "--").count();
                    let paths = self.values(&key, arg, value)?;
                    arguments.splice(
                        end..end,
                        paths.iter().map(|path| format!("--{key}={path}").into()),
                    );
                }
                continue;
            }
            let id = arg.get_id().clone();
            let values = self.values(&key, arg, value)?;
            let set = |command: Command| command.mut_arg(&id, |arg| arg.default_values(values));
            root = if arg.is_global_set() { set(root) } else { root.mut_subcommand(name, set) };
            self.supplied.push(key);
        }
        root.try_get_matches_from(arguments).map_err(first_line)
    }

    fn values(&self, key: &str, arg: &Arg, value: Value) -> Result<Vec<String>> {
        let is_path = matches!(
            arg.get_value_hint(),
            ValueHint::AnyPath | ValueHint::DirPath | ValueHint::FilePath
        );
        let as_text = |value| match value {
            Value::String(path) if is_path && path != "-" => {
                Ok(self.folder.join(path).to_string_lossy().into_owned())
            }
            Value::String(text) => Ok(text),
            Value::Integer(_) | Value::Float(_) if !is_path => Ok(value.to_string()),
            Value::Boolean(truth) if !arg.get_action().takes_values() => Ok(truth.to_string()),
            other => Err(mistake(&[key], format!("{key} cannot be {other}"))),
        };
        match value {
            Value::Array(items) if matches!(arg.get_action(), ArgAction::Append) => {
                items.into_iter().map(as_text).collect()
            }
            value => Ok(vec![as_text(value)?]),
        }
    }

    pub fn supplies(&self, flag: &str) -> bool {
        self.supplied.iter().any(|key| key == flag)
    }

    pub fn supplies_from_top(&self, flag: &str) -> bool {
        self.supplies(flag) && !self.in_section.iter().any(|key| key == flag)
    }

    pub fn folder(&self) -> &Path {
        paths::or_dot(&self.folder)
    }

    /// The folder that a flag's value is relative to: the file's, if it came from there.
    pub fn home_of(&self, flag: &str) -> &Path {
        if self.supplies(flag) { paths::or_dot(&self.folder) } else { Path::new(".") }
    }
}

/// Checks every key, and gives those for one command: the top level's, then its own section's.
fn settings_for(name: &str, table: Table, root: &Command) -> Result<Table> {
    let all = root.get_subcommands().chain([root]).flat_map(flags).map(|(name, _)| name);
    let all: Vec<&str> = all.chain(Staff::KEYS).chain(["drivers", "assignments"]).collect();
    let mut settings = Table::new();
    let mut own_section = Table::new();
    for (key, value) in table {
        if let Some(command) = root.find_subcommand(&key)
            && let Value::Table(section) = value
        {
            check_section(&key, &section, command, root)?;
            if key == name {
                own_section = section;
            }
        } else if !is_for_another_command(&key, &value, name) {
            check_key(&[], &key, &all, "")?;
            settings.insert(key, value);
        }
    }
    assignments::overlay(&mut settings, own_section);
    Ok(settings)
}

fn check_section(heading: &str, section: &Table, command: &Command, root: &Command) -> Result<()> {
    let known: Vec<&str> = flags(command).chain(flags(root)).map(|(name, _)| name).collect();
    for key in section.keys() {
        if Staff::KEYS.contains(&key.as_str()) {
            return Err(mistake(
                &[heading, key],
                format!("{key} belongs at the top of the file, before [{heading}]"),
            ));
        }
        check_key(&[heading], key, &known, &format!(" of [{heading}]"))?;
    }
    Ok(())
}

/// Two flags mean different things under different commands, so a top-level key cannot serve all.
fn is_for_another_command(key: &str, value: &Value, command: &str) -> bool {
    match key {
        // A number under fuzz, and paths under fest and pool.
        "cases" => value.is_integer() != (command == "fuzz"),
        "out" => command != "fest",
        _ => false,
    }
}
