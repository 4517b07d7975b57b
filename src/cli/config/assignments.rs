//! `[assignments."NAME"]`: flags of `fest`, and the staff's keys, for one assignment.

use anyhow::{Context, Result, bail};
use clap::{ArgMatches, Command};
use toml::{Table, Value};

use super::{check_key, flags, take_staff};
use crate::settings::FILE_NAME;
use crate::settings::staff::Staff;

pub struct Assignments(Table);

impl Assignments {
    /// Takes them out of the file, and checks the keys of all, whichever is used. On an error, the last
    /// of the `scopes` is the table at fault.
    pub fn take(file: &mut Table, root: &Command, scopes: &mut Vec<Vec<String>>) -> Result<Self> {
        let all = match file.remove("assignments") {
            None => Table::new(),
            Some(Value::Table(all)) => all,
            Some(_) => bail!("write each assignment as a table, such as [assignments.\"3.1\"]"),
        };
        let fest = root.find_subcommand("fest").context("no command")?;
        let mut known: Vec<&str> =
            flags(fest).chain(flags(root)).map(|(key, _)| key).chain(Staff::KEYS).collect();
        known.retain(|key| *key != "assignment");
        for (name, section) in &all {
            let Value::Table(section) = section else {
                bail!("{name} under [assignments] must be a table")
            };
            scopes.push(vec!["assignments".into(), name.clone()]);
            for key in section.keys() {
                if key.starts_with(|c: char| c.is_ascii_digit()) {
                    bail!("a name with a dot needs quotes: [assignments.\"{name}.{key}\"]");
                }
                check_key(&[], key, &known, &format!(" of {}", heading(name)))?;
            }
            take_staff(&mut section.clone()).with_context(|| heading(name))?;
            scopes.pop();
        }
        Ok(Self(all))
    }

    /// The keys of the assignment that a command is about, with its name among them.
    pub fn choose(
        mut self,
        given: &ArgMatches,
        settings: &Table,
        warnings: &mut Vec<String>,
    ) -> Result<Table> {
        let flag = given.get_one::<String>("assignment");
        let asked = flag.map(String::as_str).or(settings.get("assignment").and_then(Value::as_str));
        let names: Vec<&str> = self.0.keys().map(String::as_str).collect();
        let name = match (asked, &names[..]) {
            (_, []) => return Ok(Table::new()),
            (Some(asked), _) => asked.trim_end_matches('/').to_owned(),
            (None, [only]) => (*only).to_owned(),
            (None, _) => bail!(
                "there are several assignments: {}; choose one with --assignment",
                names.join(", ")
            ),
        };
        let warning = format!(
            "{FILE_NAME} has no table for the assignment {name}, only for {}, so no deadline or other key of those applies",
            names.join(", ")
        );
        let Some(Value::Table(mut keys)) =
            self.0.remove(&name).or_else(|| self.0.remove(short_name(&name)))
        else {
            warnings.push(warning);
            return Ok(Table::new());
        };
        keys.insert("assignment".into(), name.into());
        Ok(keys)
    }
}

/// 3.1 can be named by its path too, which is 3/3.1.
pub fn short_name(name: &str) -> &str {
    match name.rsplit('/').collect::<Vec<_>>()[..] {
        [short, major, ..] if short.starts_with(&format!("{major}.")) => short,
        _ => name,
    }
}

fn heading(name: &str) -> String {
    format!("[assignments.{name:?}]")
}

/// Lays an assignment's keys over the file's. Tables are merged key by key, and rulings add up.
pub fn overlay(base: &mut Table, over: Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(over)) => overlay(base, over),
            (Some(Value::Array(base)), Value::Array(more))
                if key == "accept" || key == "reject" =>
            {
                base.extend(more)
            }
            (_, value) => _ = base.insert(key, value),
        }
    }
}
