//! The fest: every team's driver on every team's valid cases.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::parallel;
use crate::class::entrant::{Entrant, Stage};
use crate::class::marks::conclude;
use crate::class::selection::Selection;
use crate::class::teams::{Class, Member};
use crate::class::workspace::Site;
use crate::class::{cache, disputes, schedule, tree};
use crate::engine::Engine;
use crate::interrupt;
use crate::outcome::{Command, Grading, Identity, Marks, Report, Shard, Team};
use crate::paths::{self, or_dot};
use crate::process::{self, Grants};
use crate::settings::digest;
use crate::settings::staff::TeamSettings;
use crate::{files, text};

pub struct Fest<'a> {
    pub root: &'a Path,
    pub added: &'a [PathBuf],
    pub filter: Option<&'a str>,
    pub keep: bool,
    pub cache: Option<&'a Path>,
    pub shard: Option<Shard>,
    pub require_sandbox: bool,
    /// The reports and the configuration, which no team may see.
    pub private: Vec<PathBuf>,
    pub settings: &'a crate::settings::Settings,
    pub engine: &'a Engine<'a>,
}

impl Fest<'_> {
    pub fn hold(&self) -> Result<Report> {
        let scratch = files::scratch_folder().context("cannot make scratch space; check TMPDIR")?;
        let private = self
            .private
            .iter()
            .chain(self.added)
            .map(PathBuf::as_path)
            .chain(self.cache)
            .chain([scratch.path()]);
        let private: Vec<PathBuf> = private.filter_map(paths::real).collect();
        let class = Class::find(
            self.root,
            self.settings.class.assignment.as_deref(),
            &self.settings.class.staff.roster,
            &private,
        )?;
        self.check_names(&class)?;
        let mut report = Report {
            grading: Some(Grading {
                assignment: class.assignment.clone(),
                weights: self.settings.class.staff.weights(),
                ..Grading::default()
            }),
            shard: self.shard,
            ..Report::new(Command::Fest)
        };
        let site =
            self.site(&class, scratch.path().canonicalize()?, &private, &mut report.notices)?;
        let mut selection = Selection::make(self.engine, &class, self.added, self.filter)?;
        report.notices.append(&mut selection.standings.notices);
        report.grading.get_or_insert_default().disputes.append(&mut selection.standings.disputes);
        self.play(&class, &selection, &site, &private, &mut report);
        if self.keep {
            let _ = scratch.keep();
        }

        let Selection {
            standings: crate::class::standing::Standings { cases, findings, .. },
            oracle,
            suite_digest,
        } = selection;
        let mut report = Report {
            cases,
            findings,
            oracle,
            identity: Identity { suite: suite_digest, ..report.identity },
            complete: !interrupt::happened(),
            ..report
        };
        conclude(&mut report);
        Ok(report)
    }

    fn check_names(&self, class: &Class) -> Result<()> {
        ensure!(
            !class.members.is_empty(),
            "no teams found in {}; it should hold a folder for each team, with Deliverables in it",
            text::of_name(self.root)
        );
        let names = || class.members.iter().map(|member| &*member.name);
        let mut asked = self
            .settings
            .class
            .only_teams
            .iter()
            .map(|name| (name, "--team"))
            .chain(self.settings.class.staff.teams.keys().map(|name| (name, "testfest.toml")));
        if let Some((name, source)) = asked.find(|(name, _)| !names().any(|known| known == *name)) {
            match text::closest(name, names()) {
                Some(meant) => bail!(
                    "{source} names the team {name}, which is not here; did you mean {meant}?"
                ),
                None => bail!(
                    "{source} names the team {name}, which is not among {}",
                    text::some_of(&names().collect::<Vec<_>>(), 8)
                ),
            }
        }
        Ok(())
    }

    fn site(
        &self,
        class: &Class,
        scratch: PathBuf,
        private: &[PathBuf],
        notices: &mut Vec<String>,
    ) -> Result<Site> {
        let mut site = Site {
            scratch,
            environment: self.settings.execution.environment.clone(),
            grants: None,
            memory: self.settings.execution.memory,
            build_timeout: self.settings.execution.build_timeout,
        };
        let Some(sandbox) = &self.settings.execution.sandbox else { return Ok(site) };
        let gaps = process::sandbox_gaps().join(", or ");
        if !gaps.is_empty() {
            ensure!(
                !self.require_sandbox,
                "--require-sandbox is set, but this system cannot enforce {gaps}"
            );
            notices.push(format!("the sandbox is weaker here: this system cannot enforce {gaps}"));
        }
        for path in sandbox.allow_read.iter().chain(&sandbox.allow_write) {
            path.metadata()
                .with_context(|| format!("cannot allow the sandbox {}", text::of_name(path)))?;
        }
        let checkouts = class
            .members
            .iter()
            .filter(|member| member.folder.is_ok())
            .map(|member| or_dot(&member.root));
        let secrets: Vec<PathBuf> = checkouts
            .chain([self.root])
            .filter_map(paths::real)
            .chain(private.iter().cloned())
            .collect();
        site.grants = Some(Grants::new(
            &site.environment,
            &sandbox.allow_read,
            &sandbox.allow_write,
            &secrets,
        ));
        Ok(site)
    }

    fn is_graded(&self, member: &Member) -> bool {
        self.settings.class.only_teams.is_empty()
            || self.settings.class.only_teams.iter().any(|name| **name == *member.name)
    }

    /// The shards of one fest have these in common too.
    fn stamp(&self, selection: &Selection, entrants: &[Entrant], report: &mut Report) {
        let standings: Vec<_> =
            selection.standings.cases.iter().map(|case| case.standing).collect();
        let trees: Vec<_> =
            entrants.iter().map(|entrant| (&entrant.member.name, entrant.tree_digest)).collect();
        self.settings.stamp(
            report,
            &[("the hand-ins", digest(&trees)), ("which cases count", digest(&standings))],
        );
    }

    /// Builds and runs the teams, and fills in the report's results, disputes and teams.
    fn play(
        &self,
        class: &Class,
        selection: &Selection,
        site: &Site,
        private: &[PathBuf],
        report: &mut Report,
    ) {
        let (judge, progress) = (&self.engine.judge, self.engine.progress);
        let tasks: Vec<_> = selection
            .standings
            .counted
            .iter()
            .enumerate()
            .filter(|(index, _)| Shard::takes(self.shard, *index))
            .map(|(_, task)| task)
            .collect();
        let keys: Vec<String> =
            tasks.iter().map(|task| cache::input_key(&task.loaded.input.text)).collect();
        let by_key = keys.iter().map(String::as_str).zip(0..).collect();
        let stage = Stage {
            site,
            tasks: &tasks,
            keys: &keys,
            by_key,
            judge,
            execution: &self.settings.execution,
            run: self.settings.execution.driver.as_ref().map(|run| &*run.text),
            cache: self.cache,
            private,
            keep: self.keep,
            progress,
        };

        // Disputes change the marks, and take every driver's vote.
        let needs_votes = selection.standings.counted.iter().any(|task| !task.is_settled);
        if needs_votes && !self.settings.class.only_teams.is_empty() {
            report.notices.push(
                "with no oracle, the other teams' drivers were run too, to find the disputed cases"
                    .into(),
            );
        }
        let members: Vec<&Member> =
            class.members.iter().filter(|member| needs_votes || self.is_graded(member)).collect();
        let defaults = TeamSettings::default();
        let settings = |member: &Member| {
            self.settings.class.staff.teams.get(&*member.name).unwrap_or(&defaults)
        };
        let slots = parallel::slots(members.len());
        progress.begin("building", members.len());
        parallel::fill(
            &slots,
            || false,
            |index| {
                let entrant = Entrant::prepare(&stage, members[index], settings(members[index]));
                progress.step(entrant.hand_in.build_failed);
                Some(entrant).filter(|_| !interrupt::happened())
            },
        );
        let mut entrants: Vec<Entrant> =
            slots.into_iter().filter_map(OnceLock::into_inner).collect();
        progress.begin("running", entrants.iter().map(Entrant::waiting).sum());
        schedule::run_all(&entrants);
        entrants.iter_mut().for_each(Entrant::confirm_timeouts);

        disputes::collect(
            &tasks,
            &entrants,
            &self.settings.comparison.rules,
            report.grading.get_or_insert_default(),
        );
        let unwanted =
            entrants.par_iter().filter(|entrant| !self.keep || !self.is_graded(entrant.member));
        unwanted
            .filter_map(|entrant| entrant.workspace.as_ref())
            .for_each(|workspace| tree::remove(&workspace.root));

        self.stamp(selection, &entrants, report);
        entrants.retain(|entrant| self.is_graded(entrant.member));
        report.grading.get_or_insert_default().reused =
            self.cache.map(|_| entrants.iter().map(|entrant| entrant.reused).sum());
        report.results.reserve(entrants.len() * tasks.len());
        for entrant in entrants {
            let TeamSettings { adjustment, reason, .. } = settings(entrant.member).clone();
            let marks = Some(Marks { adjustment, reason, ..Marks::default() });
            let (name, (hand_in, results)) = (entrant.member.name.clone(), entrant.finish());
            report.teams.push(Team { name, marks, hand_in: Some(hand_in), ..Team::default() });
            report.results.extend(results);
        }
    }
}
