//! Finds the teams under a root.

pub(super) mod assignment;
pub(super) mod checkouts;
mod projects;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::class::HandIn;
use crate::paths;
use crate::settings::{ClassSettings, Due};
use crate::suite::{self, DELIVERABLES, holds_deliverables};
use assignment::{has_program, is_numbered, name_of, subfolders};
use checkouts::is_clone;

#[derive(Default)]
pub struct Roster {
    /// Each team's checkout.
    pub hand_ins: Vec<HandIn>,
    pub assignment: Option<String>,
    pub notices: Vec<String>,
    /// Without `Deliverables`, a team's whole folder is its hand-in.
    pub is_plain: bool,
    /// The root is a checkout, or lies in one, and is not a folder of them.
    pub is_one_checkout: bool,
    /// It is one checkout, and its deadline has not passed: a student is trying it out.
    pub is_trial: bool,
    /// As that, or in the late days.
    pub may_be_students: bool,
}

fn is_among(folder: &Path, canonical: &[PathBuf]) -> bool {
    folder.canonicalize().is_ok_and(|real| canonical.contains(&real))
}

impl Roster {
    /// `others` are folders that may lie under the root without being teams, such as the staff's.
    pub fn find(root: &Path, settings: &ClassSettings, others: &[PathBuf]) -> Result<Self> {
        let cannot_look = || format!("cannot look for teams in {}", text::of_name(root));
        let real = root.canonicalize().with_context(cannot_look)?;
        real.read_dir().with_context(cannot_look)?;
        let root = paths::tidy(root);
        let roster = &settings.staff.roster;

        let asked = settings.assignment.as_ref().map(|name| name.trim_end_matches('/').to_owned());
        let mut found = Self { assignment: asked, ..Self::default() };
        let deliverables =
            real.ancestors().find(|folder| name_of(folder).eq_ignore_ascii_case(DELIVERABLES));
        if holds_deliverables(&root).is_some() {
            for inner in subfolders(&root).iter().filter(|inner| !is_among(inner, others)) {
                found.leave_out(checkouts::find(inner), "the root is a checkout itself");
            }
            found.hand_ins.push(HandIn::new(&name_of(&real), root));
            found.is_one_checkout = true;
        } else if let Some(checkout) = deliverables.and_then(Path::parent) {
            if found.assignment.is_none() && is_numbered(&real) {
                found.assignment = Some(name_of(&real));
            }
            let from_here = paths::relative(checkout, &paths::here()?);
            found.hand_ins.push(HandIn::new(&name_of(checkout), from_here));
            found.is_one_checkout = true;
        } else {
            found.enrol_beneath(&root, &name_of(&real), roster, others);
            if settings.deadlines.tests_due.or(settings.deadlines.code_due).is_some() {
                projects::join_by_clone(&mut found.hand_ins, &root, found.assignment.as_deref());
            }
        }

        let is_in_time =
            |own: &HandIn| settings.deadlines_of(&own.name).last().is_none_or(Due::is_to_come);
        found.is_trial = found.is_one_checkout && found.hand_ins.iter().all(is_in_time);
        let is_open = |own: &HandIn| {
            let deadlines = settings.deadlines_of(&own.name);
            deadlines.last().is_none_or(|due| due.after_days(deadlines.late_days).is_to_come())
        };
        found.may_be_students = found.is_one_checkout && found.hand_ins.iter().all(is_open);
        if !found.may_be_students {
            found.hold_against(roster);
        }
        found
            .hand_ins
            .sort_by_cached_key(|hand_in| (text::natural_key(&hand_in.name), hand_in.name.clone()));
        Ok(found)
    }

    fn enrol_beneath(
        &mut self,
        root: &Path,
        root_name: &str,
        roster: &[String],
        others: &[PathBuf],
    ) {
        let name = |folder: &Path| text::of_name(&paths::relative(folder, root)).into_owned();
        let mut strays = Vec::new();
        for folder in subfolders(root).into_iter().filter(|folder| !is_among(folder, others)) {
            let found = checkouts::find(&folder);
            if checkouts::is_group(&folder, &found) {
                strays.extend(checkouts::passed_over(&folder, &found));
                for checkout in found {
                    self.hand_ins.push(HandIn::new(&name(&checkout), checkout));
                }
            } else if let [only] = &found[..] {
                let mut clones = checkouts::passed_over(&folder, &found);
                clones.retain(|other| is_clone(other) || holds_deliverables(other).is_some());
                self.leave_out(clones, &format!("{} is the team's checkout", name(only)));
                let mut around = only.ancestors().take_while(|above| above.starts_with(&folder));
                let repository = around.find(|above| is_clone(above)).unwrap_or(only).to_owned();
                self.hand_ins
                    .push(HandIn { repository, ..HandIn::new(&name(&folder), only.clone()) });
            } else if !checkouts::is_testfests_own(&folder) {
                strays.push(folder);
            }
        }
        self.leave_out(checkouts::hidden(root), "its name starts with a dot");
        self.leave_out(checkouts::broken_links(root), "it is a link that leads nowhere");
        self.is_plain = self.hand_ins.is_empty();
        if self.is_plain && has_program(root) && !strays.iter().any(|folder| has_program(folder)) {
            self.hand_ins.push(HandIn::new(root_name, root.to_owned()));
            self.is_one_checkout = true;
            return;
        }
        for folder in strays {
            self.enrol_stray(&name(&folder), folder, roster);
        }
    }

    /// A folder with no `Deliverables` may still be a team.
    fn enrol_stray(&mut self, name: &str, folder: PathBuf, roster: &[String]) {
        let is_team =
            is_clone(&folder) || roster.iter().any(|listed| *listed == text::composed(name));
        if is_team || (self.is_plain && !suite::is_skipped_folder(name_of(&folder).as_ref())) {
            self.hand_ins.push(HandIn::new(name, folder));
        } else {
            self.leave_out(vec![folder], &format!("it holds no {DELIVERABLES} folder"));
        }
    }

    fn leave_out(&mut self, folders: Vec<PathBuf>, reason: &str) {
        for folder in folders {
            let folder = text::of_name(&folder);
            self.notices.push(format!("{folder} is not taken for a team, since {reason}"));
        }
    }

    fn hold_against(&mut self, roster: &[String]) {
        if roster.is_empty() {
            return;
        }
        for hand_in in &mut self.hand_ins {
            if !roster.iter().any(|name| **name == *hand_in.name) {
                hand_in.warnings.push("it is not on the roster".into());
                hand_in.is_outsider = !self.is_one_checkout;
            }
        }
        for name in roster {
            if !self.has_team(name) {
                let folder = Err("it is on the roster, but has no checkout".into());
                self.hand_ins.push(HandIn {
                    folder,
                    has_checkout: false,
                    ..HandIn::new(name, PathBuf::new())
                });
            }
        }
    }

    fn has_team(&self, name: &str) -> bool {
        self.hand_ins.iter().any(|hand_in| *hand_in.name == *name)
    }

    /// Fails if there is no team, or if the settings name one that is not here.
    pub fn check_names(&self, root: &Path, settings: &ClassSettings) -> Result<()> {
        ensure!(
            !self.hand_ins.is_empty(),
            "no teams found in {}; it should hold a folder for each team, with Deliverables in it",
            text::of_name(root)
        );
        if let Some([one, other]) =
            self.hand_ins.windows(2).find(|pair| pair[0].name == pair[1].name)
        {
            bail!(
                "{} and {} are both the team {}, with an accent stored in two ways; remove one",
                text::of_name(&one.root),
                text::of_name(&other.root),
                one.name
            );
        }
        let by_flag = settings.only_teams.iter().map(|name| (name, "--team"));
        let by_file = settings
            .staff
            .teams
            .keys()
            .filter(|_| !self.may_be_students)
            .map(|name| (name, "testfest.toml"));
        let Some((name, source)) = by_flag.chain(by_file).find(|(name, _)| !self.has_team(name))
        else {
            return Ok(());
        };
        let names: Vec<&str> = self.hand_ins.iter().map(|hand_in| &*hand_in.name).collect();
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
