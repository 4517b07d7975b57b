//! An id starts at the current directory. A list or a glob of ids starts at a folder of its own.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};

use crate::paths;
use crate::settings::Glob;

pub struct IdBase {
    /// The current directory, as seen from the base.
    here: PathBuf,
    /// How ids start that lead into the base, if that lies below the current directory.
    ways_in: Vec<String>,
}

impl IdBase {
    pub fn new(base: &Path) -> Result<Self> {
        let current = paths::here()?;
        let real =
            base.canonicalize().with_context(|| format!("cannot find {}", text::of_name(base)))?;
        let ways = [paths::tidy(base), paths::relative(&real, &current)];
        let mut ways_in: Vec<String> = ways.iter().map(|way| id_prefix(way)).collect();
        ways_in.retain(|way| !way.is_empty());
        Ok(Self { here: paths::relative(&current, &real), ways_in })
    }

    /// Only the start of the id is read as a path, since its end may be a name in a table.
    pub fn name<'a>(&self, id: &'a str) -> Cow<'a, str> {
        if self.here.as_os_str().is_empty() {
            return id.into();
        }
        if let Some(rest) = self.ways_in.iter().find_map(|way| id.strip_prefix(way)) {
            return rest.into();
        }
        let rest = id.trim_start_matches("../");
        let up = &id[..id.len() - rest.len()];
        (id_prefix(&paths::resolve_dots(&self.here.join(up))) + rest).into()
    }
}

/// How the ids of the cases in a folder start: empty, or ending in `/`.
pub fn id_prefix(folder: &Path) -> String {
    let name = text::of_name(&paths::tidy(folder)).into_owned();
    if name.is_empty() || name.ends_with('/') { name } else { name + "/" }
}

/// The shared files that an id may name a case in. Each `#` may be the one of `FILE#name`.
pub fn possible_files(id: &str) -> impl Iterator<Item = &str> {
    id.match_indices('#').map(|(at, _)| &id[..at])
}

/// [`id_prefix`] for a folder as it is typed.
pub fn id_start(folder: &Path) -> std::io::Result<String> {
    let real = paths::or_dot(folder).canonicalize()?;
    Ok(id_prefix(&super::discover::root_in_ids(folder, &real, &paths::here()?)))
}

/// As in a list of known failures, `*` matches a `/` too.
pub struct IdGlob {
    base: IdBase,
    matcher: GlobMatcher,
}

impl IdGlob {
    pub fn new(glob: &Glob) -> Result<Self> {
        let built =
            GlobBuilder::new(glob.text.trim_start_matches("./")).backslash_escape(true).build()?;
        Ok(Self { base: IdBase::new(&glob.folder)?, matcher: built.compile_matcher() })
    }

    pub fn matches(&self, id: &str) -> bool {
        let name = self.base.name(id);
        name == self.matcher.glob().glob() || self.matcher.is_match(&*name)
    }
}
