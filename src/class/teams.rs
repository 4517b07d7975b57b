//! Finds the teams under a root, and each one's folder for the assignment.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::workspace;
use crate::paths;
use crate::suite::{self, DELIVERABLES, holds_deliverables};
use crate::text;

pub struct Member {
    pub name: Arc<str>,
    /// The checkout, as typed.
    pub root: PathBuf,
    /// The assignment's folder within the checkout, or why there is none.
    pub folder: Result<PathBuf, String>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Class {
    pub members: Vec<Member>,
    pub assignment: Option<String>,
    pub notices: Vec<String>,
    /// Without `Deliverables`, a team's whole folder is its hand-in.
    pub is_plain: bool,
}

fn name_of(path: &Path) -> String {
    text::of_name(path.file_name().unwrap_or_default()).into_owned()
}

/// Hidden ones aside. Links count, so check where a folder really is before using it.
fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = paths::entries(folder);
    let visible = entries
        .map(|entry| entry.file_name())
        .filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    let mut folders: Vec<PathBuf> =
        visible.map(|name| folder.join(name)).filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
}

/// The outermost folders that hold `Deliverables`. An unpacked archive adds a level or two.
fn checkouts(folder: &Path, depth: usize) -> Vec<PathBuf> {
    match holds_deliverables(folder) {
        Some(_) => vec![folder.to_owned()],
        None if depth == 0 => Vec::new(),
        None => subfolders(folder)
            .iter()
            .filter(|inner| !inner.is_symlink())
            .flat_map(|inner| checkouts(inner, depth - 1))
            .collect(),
    }
}

fn has_program(folder: &Path) -> bool {
    workspace::has_makefile(folder) || workspace::find_driver(folder).is_some()
}

/// The folders one and two levels down, where assignments are.
fn candidates(base: &Path) -> Vec<PathBuf> {
    let outer = subfolders(base);
    let inner = outer.iter().flat_map(|folder| subfolders(folder));
    inner.chain(outer.iter().cloned()).collect()
}

/// `3.1`, as in `Deliverables/3/3.1`.
fn is_numbered(folder: &Path) -> bool {
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    name_of(folder)
        .split_once('.')
        .is_some_and(|(major, minor)| is_number(major) && is_number(minor))
}

/// For classes that do not number their assignments: the outermost folders with a program or cases.
fn unnumbered(folder: &Path, depth: usize) -> Vec<PathBuf> {
    match workspace::find_driver(folder).is_some() || suite::holds_cases(folder) {
        true => vec![folder.to_owned()],
        false if depth == 0 => Vec::new(),
        false => subfolders(folder).iter().flat_map(|inner| unnumbered(inner, depth - 1)).collect(),
    }
}

impl Class {
    /// `others` are folders that may lie under the root without being teams, such as the reports'.
    pub fn find(
        root: &Path,
        assignment: Option<&str>,
        roster: &[String],
        others: &[PathBuf],
    ) -> Result<Self> {
        let real = root.canonicalize().and_then(|real| real.read_dir().and(Ok(real)));
        let real =
            real.with_context(|| format!("cannot look for teams in {}", text::of_name(root)))?;
        let mut class = Self {
            assignment: assignment.map(|name| name.trim_end_matches('/').to_owned()),
            ..Self::default()
        };
        let root = paths::tidy(root);
        let levels_up =
            real.ancestors().position(|folder| name_of(folder).eq_ignore_ascii_case(DELIVERABLES));
        let mut strays = Vec::new();
        if holds_deliverables(&root).is_some() {
            class.enrol(name_of(&real), root);
        } else if let Some(checkout) = levels_up.and_then(|levels| real.ancestors().nth(levels + 1))
        {
            class.assignment = class.assignment.or(is_numbered(&real).then(|| name_of(&real)));
            class.enrol(name_of(checkout), paths::relative(checkout, &std::env::current_dir()?));
        } else {
            let is_other =
                |folder: &PathBuf| folder.canonicalize().is_ok_and(|real| others.contains(&real));
            for folder in subfolders(&root).into_iter().filter(|folder| !is_other(folder)) {
                match &checkouts(&folder, 2)[..] {
                    [] => strays.push(folder),
                    [only] => class.enrol(name_of(&folder), only.clone()),
                    several => several.iter().for_each(|one| {
                        class.enrol(text::of_name(&paths::relative(one, &root)).into(), one.clone())
                    }),
                }
            }
            class.is_plain = class.members.is_empty();
            if class.is_plain
                && has_program(&root)
                && !strays.iter().any(|folder| has_program(folder))
            {
                strays.clear();
                class.enrol(name_of(&real), root);
            }
        }
        for folder in strays {
            let is_team = folder.join(".git").exists() || roster.contains(&name_of(&folder));
            let is_clutter = folder.join("grades.csv").exists()
                || suite::is_skipped_folder(name_of(&folder).as_ref());
            if is_team || (class.is_plain && !is_clutter) {
                class.enrol(name_of(&folder), folder);
            } else {
                class.notices.push(format!(
                    "{} holds no {DELIVERABLES} folder, so it is not taken for a team",
                    text::of_name(&folder)
                ));
            }
        }
        class.locate_assignment()?;
        class.hold_against(roster);
        class
            .members
            .sort_by_cached_key(|member| (text::natural_key(&member.name), member.name.clone()));
        Ok(class)
    }

    fn enrol(&mut self, name: String, root: PathBuf) {
        self.members.push(Member {
            name: name.into(),
            root,
            folder: Ok(PathBuf::new()),
            warnings: Vec::new(),
        });
    }

    fn locate_assignment(&mut self) -> Result<()> {
        if self.is_plain && self.assignment.is_none() {
            return Ok(());
        }
        let base = |member: &Member| {
            if self.is_plain { Some(member.root.clone()) } else { holds_deliverables(&member.root) }
        };
        let bases: Vec<Option<PathBuf>> = self.members.iter().map(base).collect();
        let numbered = bases
            .iter()
            .flatten()
            .flat_map(|base| candidates(base))
            .filter(|folder| is_numbered(folder));
        let mut present: BTreeSet<String> = numbered.map(|folder| name_of(&folder)).collect();
        if present.is_empty() {
            present.extend(
                bases
                    .iter()
                    .flatten()
                    .flat_map(|base| unnumbered(base, 2))
                    .map(|folder| name_of(&folder)),
            );
        }
        let mut present: Vec<String> = present.into_iter().collect();
        present.sort_by_key(|name| text::natural_key(name));
        let wanted = match (&self.assignment, &present[..]) {
            (Some(wanted), _) | (None, [wanted]) => wanted.clone(),
            (None, []) => {
                bail!("no team's {DELIVERABLES} holds an assignment, such as {DELIVERABLES}/3/3.1")
            }
            (None, _) => bail!(
                "there are several assignments: {}; choose one with --assignment",
                present.join(", ")
            ),
        };
        for (member, base) in self.members.iter_mut().zip(bases) {
            let places =
                base.iter().flat_map(|base| candidates(base).into_iter().chain([base.clone()]));
            let found = member.choose_folder(places.filter(|folder| folder.ends_with(&wanted)));
            member.folder = found
                .ok_or_else(|| format!("no hand-in: there is no folder for assignment {wanted}"));
        }
        if self.members.iter().all(|member| member.folder.is_err()) {
            bail!("no team has assignment {wanted}; those present are: {}", present.join(", "));
        }
        self.assignment = Some(wanted);
        Ok(())
    }

    fn hold_against(&mut self, roster: &[String]) {
        for member in self.members.iter_mut().filter(|member| {
            !roster.is_empty() && !roster.iter().any(|name| **name == *member.name)
        }) {
            member.warnings.push("it is not on the roster".into());
        }
        for name in roster {
            if !self.members.iter().any(|member| *member.name == **name) {
                let folder = Err("no hand-in: it is on the roster, but has no checkout".into());
                self.members.push(Member {
                    name: name.as_str().into(),
                    root: PathBuf::new(),
                    folder,
                    warnings: Vec::new(),
                });
            }
        }
    }
}

impl Member {
    /// Of the folders named like the assignment, the fullest that really lies in the checkout.
    fn choose_folder(&mut self, named: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
        let root = paths::or_dot(&self.root).canonicalize().ok()?;
        let within = |folder: PathBuf| {
            Some(folder.canonicalize().ok()?.strip_prefix(&root).ok()?.to_owned())
        };
        let mut folders: Vec<PathBuf> =
            named.filter_map(within).collect::<BTreeSet<_>>().into_iter().collect();
        folders.sort_by_cached_key(|folder| {
            std::cmp::Reverse((
                has_program(&root.join(folder)),
                suite::holds_cases(&root.join(folder)),
            ))
        });
        if let [used, other, ..] = &folders[..] {
            self.warnings.push(format!(
                "{} was used, and not {}",
                text::of_name(used),
                text::of_name(other)
            ));
        }
        folders.into_iter().next()
    }

    /// The assignment's folder, as typed.
    pub fn hand_in(&self) -> Option<PathBuf> {
        self.folder
            .as_ref()
            .ok()
            .map(|folder| paths::or_dot(&paths::tidy(&self.root.join(folder))).to_owned())
    }
}
