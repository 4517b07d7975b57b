//! What a case of a program has beyond its input and its replies.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use compare::jq::Datum;
use compare::json::Digest;
use serde::Serialize;

use super::fields::stated;

/// In bytes. These are within what Linux and macOS take, so that no driver fails for a case's fault.
const LONGEST_ARGUMENTS: usize = 100 << 10;
const LONGEST_NAME: usize = 255;

#[derive(Debug, Default, PartialEq)]
pub struct Extras {
    pub setup: Setup,
    pub effects: Effects,
}

/// What the driver is given.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Setup {
    pub args: Vec<String>,
    /// Their texts by their names. It then starts in a folder that holds just these.
    pub files: Option<BTreeMap<String, String>>,
    /// The table itself, if an argument names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SourceFile {
    /// As `$file` has it.
    pub path: String,
    pub digest: Digest,
}

impl Setup {
    pub fn note_source(&mut self, source: &SourceFile) {
        let is_in_folder =
            self.files.as_ref().is_some_and(|files| files.contains_key(&source.path));
        if !is_in_folder && self.args.iter().any(|argument| argument.contains(&source.path)) {
            self.source = Some(source.clone());
        }
    }

    /// The arguments, with another path for the table.
    pub fn args_with(&self, path: &str) -> Vec<String> {
        let is_source =
            |argument| self.source.as_ref().is_some_and(|source| source.path == argument);
        self.args
            .iter()
            .map(|argument| if is_source(argument.as_str()) { path } else { argument }.into())
            .collect()
    }
}

/// What the driver must do, apart from its stdout.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Effects {
    pub exit: Option<u8>,
    /// In order.
    pub stderr: Option<Vec<String>>,
    pub files: BTreeMap<String, String>,
}

impl Extras {
    pub const KEYS: [&str; 5] = ["args", "files", "expect_exit", "expect_stderr", "expect_files"];

    /// `None` if the case has none of the keys.
    pub fn of(case: &Datum) -> Result<Option<Box<Self>>, String> {
        if Self::KEYS.iter().all(|key| stated(case, key).is_none()) {
            return Ok(None);
        }
        let args = stated(case, "args")
            .map(|args| strings("args", &args))
            .transpose()?
            .unwrap_or_default();
        if args.iter().any(|argument| argument.contains('\0')) {
            return Err("an argument cannot hold U+0000".into());
        }
        if args.iter().map(|argument| argument.len() + 1).sum::<usize>() > LONGEST_ARGUMENTS {
            return Err(format!(
                "args are longer than the limit of {}",
                text::size(LONGEST_ARGUMENTS as u64)
            ));
        }
        let stderr = stated(case, "expect_stderr").map(|wanted| match wanted.as_str() {
            Some(text) => Ok(vec![text.into()]),
            None => strings("expect_stderr", &wanted),
        });
        let exit = stated(case, "expect_exit").map(|code| {
            let number = code.to_json().ok().and_then(|number| number.parse().ok());
            number.ok_or(format!("expect_exit must be a whole number from 0 to 255, not {code}"))
        });
        let files = |key| stated(case, key).map(|all| files(key, &all)).transpose();
        let expected_files = files("expect_files")?;
        let setup = Setup {
            args,
            files: files("files")?.or(expected_files.as_ref().map(|_| BTreeMap::new())),
            source: None,
        };
        let effects = Effects {
            exit: exit.transpose()?,
            stderr: stderr.transpose()?,
            files: expected_files.unwrap_or_default(),
        };
        Ok(Some(Self { setup, effects }.into()))
    }

    /// Each with a label, for people.
    pub fn given(&self) -> Vec<(String, String)> {
        let Setup { args, files, .. } = &self.setup;
        let args = (!args.is_empty()).then(|| ("arguments".into(), text::shell::words(args)));
        args.into_iter().chain(labelled("file", files.iter().flatten())).collect()
    }

    pub fn wanted(&self) -> Vec<(String, String)> {
        let Effects { exit, stderr, files } = &self.effects;
        let exit = exit.map(|code| ("expected exit code".into(), code.to_string()));
        let stderr = stderr.as_ref().map(|parts| ("expected in stderr".into(), parts.join("\n")));
        exit.into_iter().chain(stderr).chain(labelled("expected file", files.iter())).collect()
    }
}

fn labelled<'a>(
    label: &str,
    files: impl Iterator<Item = (&'a String, &'a String)>,
) -> impl Iterator<Item = (String, String)> {
    files.map(move |(name, text)| {
        (format!("{label} {name}"), text::excerpt(text.as_bytes(), 64 << 10))
    })
}

fn strings(field: &str, value: &Datum) -> Result<Vec<String>, String> {
    let texts = value
        .elements()
        .and_then(|items| items.map(|item| item.as_str().map(String::from)).collect());
    texts.ok_or_else(|| format!("{field} must be an array of strings, not {value}"))
}

fn files(field: &str, value: &Datum) -> Result<BTreeMap<String, String>, String> {
    let names = value
        .keys()
        .ok_or_else(|| format!("{field} must be an object of names and texts, not {value}"))?;
    let mut files = BTreeMap::new();
    for name in names {
        let shown = text::printable(name);
        if name.len() > LONGEST_NAME {
            return Err(format!("in {field}, a name is longer than {LONGEST_NAME} bytes"));
        }
        let steps = Path::new(name).components().filter(|step| *step != Component::CurDir);
        let plain = |step| if let Component::Normal(step) = step { step.to_str() } else { None };
        let steps: Option<Vec<&str>> = steps.map(plain).collect();
        let Some(steps) =
            steps.filter(|steps| !steps.is_empty() && !name.contains('\0') && !name.ends_with('/'))
        else {
            return Err(format!(
                "in {field}, \"{shown}\" is not the name of a file within the case's folder"
            ));
        };
        let content = value.get(name).unwrap_or_default();
        let text = content.as_str().ok_or_else(|| {
            format!("in {field}, the text of {shown} must be a string, not {content}")
        })?;
        if files.insert(steps.join("/"), text.to_owned()).is_some() {
            return Err(format!("in {field}, {shown} is named twice"));
        }
    }
    let folders =
        files.keys().flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end]));
    match folders.into_iter().find(|folder| files.contains_key(*folder)) {
        Some(both) => {
            Err(format!("in {field}, {} is both a file and a folder", text::printable(both)))
        }
        None => Ok(files),
    }
}
