//! `[assignments."NAME"]`: flags, and the staff's keys, for one assignment.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgMatches, Command};
use toml::{Table, Value};

use super::{HIDDEN, check_key, find_flag, flags, take_staff};
use crate::settings::FILE_NAME;
use crate::settings::staff::Staff;
use crate::suite::{DELIVERABLES, holds_deliverables};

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
        let obeying =
            root.get_subcommands().filter(|command| find_flag(command, "assignment").is_some());
        let mut known: Vec<&str> =
            obeying.chain([root]).flat_map(flags).map(|(key, _)| key).chain(Staff::KEYS).collect();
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

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.0.keys().cloned().collect();
        names.sort_by_cached_key(|name| text::natural_key(name));
        names
    }

    /// The keys of the assignment that a command is about, with its name among them.
    pub fn choose(
        mut self,
        given: &ArgMatches,
        settings: &Table,
        warnings: &mut Vec<String>,
    ) -> Result<Table> {
        let flag = given.get_one::<String>("assignment");
        let names: Vec<&str> = self.0.keys().map(String::as_str).collect();
        let paths = paths_in(given);
        let implied = if flag.is_some() { None } else { implied(&paths, &names)? };
        let in_file = settings.get("assignment").and_then(Value::as_str);
        let asked = flag.map(String::as_str).or(implied).or(in_file);
        // Only a debug build of clap gives an error for an id that the command lacks.
        let is_about_class = matches!(given.try_contains_id("root"), Ok(true));
        let name = match (asked, &names[..]) {
            (_, []) => return Ok(Table::new()),
            (Some(asked), _) => asked.trim_end_matches('/').to_owned(),
            (None, _) if !is_about_class => {
                if paths.iter().any(|path| {
                    holds_deliverables(path).is_some() || !within_deliverables(path).is_empty()
                }) {
                    warnings.push(format!("no table of [assignments] applies, since the path is not inside one of {}; choose one with --assignment", names.join(", ")));
                }
                return Ok(Table::new());
            }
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

/// Canonical, as far as they exist.
fn paths_in(given: &ArgMatches) -> Vec<PathBuf> {
    let typed =
        ["paths", "dir", "root"].into_iter().flat_map(|id| given.try_get_raw(id).ok().flatten());
    let mut typed: Vec<PathBuf> = typed.flatten().map(PathBuf::from).collect();
    if typed.is_empty() {
        typed.push(".".into());
    }
    typed
        .iter()
        .filter_map(|path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok())
        .collect()
}

/// The path's steps from its last `Deliverables` on.
fn within_deliverables(path: &Path) -> Vec<&OsStr> {
    let steps: Vec<&OsStr> = path.iter().collect();
    let start = steps.iter().rposition(|step| step.eq_ignore_ascii_case(DELIVERABLES));
    start.map(|start| steps[start..].to_vec()).unwrap_or_default()
}

/// The one of these assignments that the paths lie in.
fn implied<'a>(paths: &[PathBuf], names: &[&'a str]) -> Result<Option<&'a str>> {
    let named = |step: &OsStr| names.iter().copied().find(|name| step == short_name(name));
    let of_path =
        |path: &PathBuf| within_deliverables(path).into_iter().take(3).rev().find_map(named);
    let mut found: BTreeSet<&str> = paths.iter().filter_map(of_path).collect();
    ensure!(
        found.len() < 2,
        "the paths lie in the assignments {}, which have rules of their own; give one at a time",
        Vec::from_iter(found).join(" and ")
    );
    Ok(found.pop_first())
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

/// Lays an assignment's keys over the file's. Tables are merged key by key, and some lists add up.
pub fn overlay(base: &mut Table, over: Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(over)) => overlay(base, over),
            (Some(base), more) if ["accept", "reject", HIDDEN].contains(&&*key) => {
                let items =
                    |value: &Value| value.as_array().cloned().unwrap_or(vec![value.clone()]);
                *base = [items(base), items(&more)].concat().into();
            }
            (_, value) => _ = base.insert(key, value),
        }
    }
}
