//! `[suite.NAME]`. A key there wins over the rest of the file, and a flag wins over both.

use anyhow::{Result, bail};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use toml::{Table, Value};

use super::{Config, check_key, first_line, flags};
use crate::cli::flags::SuiteKeys;

pub struct SuiteSection {
    pub name: String,
    pub keys: SuiteKeys,
    /// Tells which of the keys came from the file.
    pub config: Config,
}

/// Takes the sections out. A `suite` that is no table is the flag's value, and stays.
pub fn take(table: &mut Table) -> Result<Vec<(String, Table)>> {
    if !table.get("suite").is_some_and(Value::is_table) {
        return Ok(Vec::new());
    }
    let Some(Value::Table(all)) = table.remove("suite") else { return Ok(Vec::new()) };
    let mut sections = Vec::new();
    for (name, section) in all {
        let Value::Table(section) = section else {
            bail!("a suite needs a name: write [suite.NAME] above {name}");
        };
        sections.push((name, section));
    }
    Ok(sections)
}

fn on_command_line(given: &ArgMatches, id: &str) -> Option<Vec<String>> {
    let values = given.try_get_raw(id).ok()??;
    if given.value_source(id) != Some(ValueSource::CommandLine) {
        return None;
    }
    Some(values.map(|value| value.to_string_lossy().into()).collect())
}

impl SuiteSection {
    pub fn read(
        name: String,
        mut section: Table,
        inherited: &Table,
        given: &ArgMatches,
        file: &Config,
    ) -> Result<Self> {
        let blank = SuiteKeys::augment_args(Command::new("suite").no_binary_name(true));
        let known: Vec<&str> = flags(&blank).map(|(key, _)| key).collect();
        for key in section.keys() {
            check_key(&["suite", &name], key, &known, " of a suite")?;
        }
        // The job's own driver runs a suite that has none, and every suite if it is a flag.
        if on_command_line(given, "driver").is_some() {
            section.remove("driver");
        }
        let mut config = Config {
            path: file.path.clone(),
            folder: file.folder.clone(),
            drivers: file.drivers.clone(),
            ..Config::default()
        };
        let mut command = blank.clone();
        for (key, arg) in flags(&blank) {
            let id = arg.get_id();
            let is_driver = key == "driver";
            let in_file = section.get(key).or(if is_driver { None } else { inherited.get(key) });
            let values = match (on_command_line(given, id.as_str()), in_file) {
                (Some(values), _) if !is_driver => values,
                (_, Some(value)) => {
                    config.supplied.push(key.into());
                    config.values(key, arg, value.clone())?
                }
                _ => continue,
            };
            command = command.mut_arg(id, |arg| arg.default_values(values));
        }
        let matches = command.try_get_matches_from(Vec::<String>::new()).map_err(first_line)?;
        Ok(Self { name, keys: SuiteKeys::from_arg_matches(&matches)?, config })
    }
}
