//! The files that a glob names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::GlobBuilder;
use walkdir::{DirEntry, WalkDir};

use super::discover::{is_litter, is_skipped_folder, root_in_ids};
use crate::paths;

#[derive(Clone)]
pub struct FoundFile {
    /// The path as the user would type it.
    pub typed: PathBuf,
    /// Canonical, but for its last step.
    pub real: PathBuf,
    pub id: String,
}

#[derive(Default)]
pub struct Matches {
    pub files: Vec<FoundFile>,
    /// The folder that holds all that the glob can match, as ids name it.
    pub root: Option<PathBuf>,
    /// What was passed over.
    pub notices: Vec<String>,
}

impl FoundFile {
    pub fn folder_in_id(&self) -> &str {
        self.id.rsplit_once('/').map_or(".", |(folder, _)| folder)
    }

    pub fn at(path: &Path) -> Result<Self> {
        let folder = paths::folder_of(path);
        let real = folder.canonicalize()?;
        let name = path.file_name().unwrap_or_default();
        let id = root_in_ids(folder, &real, &paths::here()?).join(name);
        Ok(Self { typed: paths::tidy(path), real: real.join(name), id: text::of_name(&id).into() })
    }
}

/// The folders at the start of a glob that have no wildcard, and the rest.
fn split_fixed(glob: &str) -> (&str, &str) {
    let first_wildcard = glob.find(['*', '?', '[', '{', '\\']).unwrap_or(glob.len());
    glob.split_at(glob[..first_wildcard].rfind('/').map_or(0, |slash| slash + 1))
}

/// The folder that holds all that a glob can match.
pub fn root_of(glob: &str, from: &Path) -> PathBuf {
    paths::tidy(&from.join(split_fixed(glob).0))
}

/// As in a shell, `*` stays within one name, and a name that starts with a dot must be asked for.
pub fn matches(glob: &str, from: &Path) -> Result<Matches> {
    let (_, rest) = split_fixed(glob);
    let built = GlobBuilder::new(rest).literal_separator(true).backslash_escape(true).build();
    let matcher = built.with_context(|| format!("{glob} is not a glob"))?.compile_matcher();
    let root = root_of(glob, from);
    let Ok(real) = paths::or_dot(&root).canonicalize() else { return Ok(Matches::default()) };
    let named = root_in_ids(&root, &real, &paths::here()?);

    let wants_hidden = rest.split('/').any(|part| part.starts_with('.'));
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name();
        let is_named = rest.split('/').any(|part| name == part);
        is_named || (!is_skipped_folder(name) && (wants_hidden || !is_litter(name)))
    };
    let depth = if rest.contains("**") { usize::MAX } else { rest.matches('/').count() + 1 };
    let mut found = Matches::default();
    for entry in
        WalkDir::new(&real).min_depth(1).max_depth(depth).into_iter().filter_entry(is_wanted)
    {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                found.notices.push(format!("any cases there are left out: {error}"));
                continue;
            }
        };
        let within = entry.path().strip_prefix(&real)?;
        let typed = root.join(within);
        if entry.file_type().is_symlink() && typed.is_dir() {
            if entry.depth() < depth {
                found.notices.push(format!(
                    "{} links to a folder and was not followed",
                    text::of_name(&typed)
                ));
            }
        } else if !entry.file_type().is_dir() && matcher.is_match(within) {
            let id = text::of_name(&named.join(within)).into();
            found.files.push(FoundFile { typed, id, real: entry.into_path() });
        }
    }
    found.root = Some(named);
    Ok(found)
}

/// A file as `--expect` names it: from the input's folder, with `{stem}` and `{name}` filled in.
pub fn beside(input: &Path, template: &str) -> PathBuf {
    let mut named = std::ffi::OsString::new();
    let mut rest = template;
    while let Some(c) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix("{stem}") {
            named.push(input.file_stem().unwrap_or_default());
            rest = after;
        } else if let Some(after) = rest.strip_prefix("{name}") {
            named.push(input.file_name().unwrap_or_default());
            rest = after;
        } else {
            named.push(&rest[..c.len_utf8()]);
            rest = &rest[c.len_utf8()..];
        }
    }
    paths::tidy(&input.with_file_name(named))
}
