//! Finds the teams under a root.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::assignment::{self, has_program, is_numbered, name_of, subfolders};
use super::member::Member;
use crate::settings::ClassSettings;
use crate::suite::{self, DELIVERABLES, holds_deliverables};
use crate::{paths, text};

#[derive(Default)]
pub struct Class {
    pub members: Vec<Member>,
    pub assignment: Option<String>,
    pub notices: Vec<String>,
    /// Without `Deliverables`, a team's whole folder is its hand-in.
    pub is_plain: bool,
}

/// The outermost folders that hold `Deliverables`. An unpacked archive adds a level or two.
fn checkouts(folder: &Path, depth: usize) -> Vec<PathBuf> {
    if holds_deliverables(folder).is_some() {
        return vec![folder.to_owned()];
    }
    if depth == 0 {
        return Vec::new();
    }
    let inner = subfolders(folder).into_iter().filter(|inner| !inner.is_symlink());
    inner.flat_map(|inner| checkouts(&inner, depth - 1)).collect()
}

impl Class {
    /// `others` are folders that may lie under the root without being teams, such as the reports'.
    pub fn find(root: &Path, settings: &ClassSettings, others: &[PathBuf]) -> Result<Self> {
        let cannot_look = || format!("cannot look for teams in {}", text::of_name(root));
        let real = root.canonicalize().with_context(cannot_look)?;
        real.read_dir().with_context(cannot_look)?;
        let root = paths::tidy(root);
        let roster = &settings.staff.roster;

        let asked = settings.assignment.as_ref().map(|name| name.trim_end_matches('/').to_owned());
        let mut class = Self { assignment: asked, ..Self::default() };
        let deliverables =
            real.ancestors().find(|folder| name_of(folder).eq_ignore_ascii_case(DELIVERABLES));
        if holds_deliverables(&root).is_some() {
            class.members.push(Member::new(&name_of(&real), root));
        } else if let Some(checkout) = deliverables.and_then(Path::parent) {
            if class.assignment.is_none() && is_numbered(&real) {
                class.assignment = Some(name_of(&real));
            }
            let from_here = paths::relative(checkout, &std::env::current_dir()?);
            class.members.push(Member::new(&name_of(checkout), from_here));
        } else {
            class.enrol_beneath(&root, &name_of(&real), roster, others);
        }

        if !class.is_plain || class.assignment.is_some() {
            let asked = class.assignment.as_deref();
            class.assignment = Some(assignment::locate(&mut class.members, asked, class.is_plain)?);
        }
        class.hold_against(roster);
        class
            .members
            .sort_by_cached_key(|member| (text::natural_key(&member.name), member.name.clone()));
        Ok(class)
    }

    fn enrol_beneath(
        &mut self,
        root: &Path,
        root_name: &str,
        roster: &[String],
        others: &[PathBuf],
    ) {
        let mut strays = Vec::new();
        for folder in subfolders(root) {
            if folder.canonicalize().is_ok_and(|real| others.contains(&real)) {
                continue;
            }
            match &checkouts(&folder, 2)[..] {
                [] => strays.push(folder),
                [only] => self.members.push(Member::new(&name_of(&folder), only.clone())),
                several => {
                    for checkout in several {
                        let within = paths::relative(checkout, root);
                        self.members.push(Member::new(&text::of_name(&within), checkout.clone()));
                    }
                }
            }
        }
        self.is_plain = self.members.is_empty();
        if self.is_plain && has_program(root) && !strays.iter().any(|folder| has_program(folder)) {
            self.members.push(Member::new(root_name, root.to_owned()));
            return;
        }
        for folder in strays {
            self.enrol_stray(folder, roster);
        }
    }

    /// A folder with no `Deliverables` may still be a team.
    fn enrol_stray(&mut self, folder: PathBuf, roster: &[String]) {
        let name = name_of(&folder);
        let is_team = folder.join(".git").exists() || roster.contains(&name);
        let is_clutter =
            folder.join("grades.csv").exists() || suite::is_skipped_folder(name.as_ref());
        if is_team || (self.is_plain && !is_clutter) {
            self.members.push(Member::new(&name, folder));
        } else {
            self.notices.push(format!(
                "{} holds no {DELIVERABLES} folder, so it is not taken for a team",
                text::of_name(&folder)
            ));
        }
    }

    fn hold_against(&mut self, roster: &[String]) {
        if roster.is_empty() {
            return;
        }
        for member in &mut self.members {
            if !roster.iter().any(|name| **name == *member.name) {
                member.warnings.push("it is not on the roster".into());
            }
        }
        for name in roster {
            if !self.has_team(name) {
                let folder = Err("no hand-in: it is on the roster, but has no checkout".into());
                self.members.push(Member { folder, ..Member::new(name, PathBuf::new()) });
            }
        }
    }

    fn has_team(&self, name: &str) -> bool {
        self.members.iter().any(|member| *member.name == *name)
    }

    /// Fails if there is no team, or if the settings name one that is not here.
    pub fn check_names(&self, root: &Path, settings: &ClassSettings) -> Result<()> {
        ensure!(
            !self.members.is_empty(),
            "no teams found in {}; it should hold a folder for each team, with Deliverables in it",
            text::of_name(root)
        );
        let by_flag = settings.only_teams.iter().map(|name| (name, "--team"));
        let by_file = settings.staff.teams.keys().map(|name| (name, "testfest.toml"));
        let Some((name, source)) = by_flag.chain(by_file).find(|(name, _)| !self.has_team(name))
        else {
            return Ok(());
        };
        let names: Vec<&str> = self.members.iter().map(|member| &*member.name).collect();
        match text::closest(name, names.iter().copied()) {
            Some(meant) => {
                bail!("{source} names the team {name}, which is not here; did you mean {meant}?")
            }
            None => bail!(
                "{source} names the team {name}, which is not among {}",
                text::some_of(&names, 8)
            ),
        }
    }
}
