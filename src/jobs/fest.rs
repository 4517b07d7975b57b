//! The fest: a matrix whose rows are the teams' drivers, and whose columns are the cases that count.

use std::path::{Path, PathBuf};

use anyhow::Result;
use exec::interrupt;
use rayon::prelude::*;

use crate::class::build::scratch::{self, Scratch};
use crate::class::build::{Build, CacheRequest, Rehearsal, check_overlay};
use crate::class::cases::standing::CountedCase;
use crate::class::cases::{Selection, judging};
use crate::class::history::snapshots::Snapshots;
use crate::class::marks::Played;
use crate::class::roster::Roster;
use crate::class::share::Share;
use crate::class::{Class, ClassSource, HandIn, history, marks};
use crate::destinations::Destinations;
use crate::driver::{RecordName, Referee, loopback_notice};
use crate::engine::Engine;
use crate::outcome::{CaseInfo, Command, Grading, Report, Shard, Weights, start_up};
use crate::paths;
use crate::settings::{digest, mistake, programs};

/// How a fest uses this machine. None of it can change a result.
pub struct Venue<'a> {
    pub cache: Option<&'a Path>,
    pub keep_copies: bool,
    pub require_sandbox: bool,
    /// The reports and the configuration, which no team may see.
    pub private: Vec<PathBuf>,
    pub config_folder: Option<&'a Path>,
    pub destinations: &'a Destinations,
}

pub struct Fest<'a> {
    pub engine: &'a Engine<'a>,
    pub source: ClassSource<'a>,
    pub venue: Venue<'a>,
    pub shard: Option<Shard>,
}

impl Fest<'_> {
    pub fn hold(&self) -> Result<Report> {
        let settings = self.engine.settings;
        self.engine.ensure_judges()?;
        let mut report = Report { shard: self.shard, ..Report::new(Command::Fest) };
        let mut scratch = Scratch::new(&self.private_paths())?;
        let roster = Roster::find(self.source.root, &settings.class, &self.not_teams(&scratch))?;
        roster.check_names(self.source.root, &settings.class)?;
        self.venue.destinations.spare_class(&roster)?;
        if settings.execution.sandbox.is_some() {
            report.notices.extend(scratch::sandbox_notice(
                self.venue.require_sandbox,
                roster.is_one_checkout,
            )?);
        }
        report.notices.extend(settings.execution.quota_notice());
        scratch.referee = Referee::of(&settings.execution, Some(&scratch.root))?;
        report.notices.extend(loopback_notice(&settings.execution, self.venue.require_sandbox)?);
        scratch.confine(&roster, self.source.root, self.venue.config_folder, settings)?;
        if let Some(overlay) = &settings.execution.overlay {
            check_overlay(overlay).map_err(|error| mistake(&["overlay"], error))?;
        }
        let snapshots = Snapshots::new(&scratch.root);
        let class = history::class_of(roster, &settings.class, &snapshots)?;

        let Selection { standings, oracle, suite_digest } =
            Selection::make(self.engine, &class, self.source)?;
        report.oracle = oracle;
        report.identity.suite = suite_digest;
        judging::stamp(self.engine, &standings.counted, &mut report.identity);
        report.cases = standings.cases;
        report.findings = standings.findings;
        report.notices.extend(standings.notices);
        report.grading = Some(Grading {
            assignment: class.assignment.clone(),
            weights: Weights {
                late_penalty: settings.class.deadlines.late_penalty,
                ..settings.class.staff.weights()
            },
            directory: Some(text::of_name(&paths::here()?).into()),
            filter: self.source.filter(),
            disputes: standings.disputes,
            reused: self.venue.cache.map(|_| 0),
            ..Grading::default()
        });

        let hand_ins = self.hand_ins_to_run(&class, &standings.counted, &mut report.notices);
        let to_run: Vec<_> = standings.counted.iter().filter(|case| case.must_be_run()).collect();
        let rehearsal = Rehearsal::new(self.engine, to_run.iter().map(|case| &case.loaded));
        let share = Share::new(self.shard, &hand_ins, &to_run, self.engine);
        report.grading.get_or_insert_default().by_teams = matches!(share, Share::Teams(_));
        let cases = to_run.iter().zip(0..).filter(|(_, position)| share.has_case(*position));
        let cases: Vec<&CountedCase> = cases.map(|(case, _)| *case).collect();
        let ours: Vec<_> = hand_ins.iter().copied().filter(|own| share.has_team(own)).collect();
        let builds = self.prepare(&ours, &cases, &scratch, &rehearsal);
        self.stamp(&hand_ins, &share, &builds, &scratch, &mut report);
        Played::play(self.engine, &builds, &cases)?.record(
            &class,
            self.venue.keep_copies,
            &mut report,
        );
        drop(builds);
        snapshots.relabel(&mut report);
        if self.venue.keep_copies {
            scratch.keep();
        }
        report.notices.extend(self.engine.warnings());
        report.complete = !interrupt::happened();
        marks::conclude(&mut report);
        marks::ensure_judged(&report)?;
        let has_replays = report.grading.as_ref().is_some_and(|grading| grading.reused > Some(0));
        if !settings.execution.warm && settings.execution.referee.is_none() && !has_replays {
            report.hint = start_up::warm_hint(&report);
        }
        Ok(report)
    }

    /// A shard reads the other shards' hand-ins too, so that all have the same stamp.
    fn stamp(
        &self,
        hand_ins: &[&HandIn],
        share: &Share,
        builds: &[Build],
        scratch: &Scratch,
        report: &mut Report,
    ) {
        let settings = self.engine.settings;
        let read = |own: &&HandIn| {
            (!share.has_team(own)).then(|| Build::digest_of(own, settings, scratch))
        };
        let of_others: Vec<_> = hand_ins.par_iter().map(read).collect();
        let mut built = builds.iter().map(|build| build.tree_digest);
        let trees = hand_ins.iter().zip(of_others);
        let trees: Vec<_> = trees
            .map(|(own, read)| (&own.name, &own.dates, read.or_else(|| built.next())))
            .collect();
        let standings: Vec<_> = report.cases.iter().map(CaseInfo::part_in_marks).collect();
        let contents =
            [("the hand-ins", digest(&trees)), ("which cases count", digest(&standings))];
        settings.stamp(report, &contents);
    }

    fn private_paths(&self) -> Vec<PathBuf> {
        let mut private = self.source.staff_folders();
        private.extend_from_slice(&self.venue.private);
        if let Some(referee) = &self.engine.settings.execution.referee {
            let named = programs::named_by(&referee.command);
            private.extend(named.into_iter().filter(|path| path.is_file()));
        }
        private.extend(self.venue.cache.map(PathBuf::from));
        private.extend(self.engine.settings.execution.overlay.clone());
        private
    }

    /// The reports are not among these: a wrong `--out` must not hide a team.
    fn not_teams(&self, scratch: &Scratch) -> Vec<PathBuf> {
        let mut folders = self.source.staff_folders();
        folders.extend(self.venue.cache.map(PathBuf::from));
        folders.extend(self.engine.settings.execution.overlay.clone());
        folders.push(scratch.root.clone());
        folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect()
    }

    fn hand_ins_to_run<'c>(
        &self,
        class: &'c Class,
        cases: &[CountedCase],
        notices: &mut Vec<String>,
    ) -> Vec<&'c HandIn> {
        let settings = &self.engine.settings.class;
        // Disputes change the marks, and take every driver's vote.
        let needs_votes = cases.iter().any(|case| !case.is_settled);
        if needs_votes && !settings.only_teams.is_empty() {
            let notice =
                "with no oracle, the other teams' drivers were run too, to find the disputed cases";
            notices.push(notice.into());
        }
        let on_time = class.teams.iter().map(|team| &team.code);
        let on_time = on_time.filter(|hand_in| needs_votes || settings.grades(&hand_in.name));
        let late = class.teams.iter().flat_map(|team| &team.late);
        on_time.chain(late.filter(|hand_in| settings.grades(&hand_in.name))).collect()
    }

    /// All builds are over before any driver is timed.
    fn prepare<'s>(
        &'s self,
        hand_ins: &[&'s HandIn],
        cases: &[&CountedCase],
        scratch: &'s Scratch,
        rehearsal: &'s Rehearsal<'s>,
    ) -> Vec<Build<'s>> {
        let cache = self.venue.cache.map(|folder| CacheRequest {
            folder,
            inputs: cases.iter().map(|case| RecordName::of(case.loaded.request())).collect(),
            wants_copies: self.venue.keep_copies,
        });
        self.engine.progress.begin("building", hand_ins.len());
        let prepare = |hand_in: &&'s HandIn| {
            if interrupt::happened() {
                return None;
            }
            let build =
                Build::prepare(hand_in, self.engine.settings, scratch, rehearsal, cache.as_ref());
            self.engine.progress.step(build.has_failed());
            // A build that a signal cut short says nothing about the team.
            if interrupt::happened() {
                build.finish(false);
                return None;
            }
            Some(build)
        };
        hand_ins.par_iter().with_max_len(1).filter_map(prepare).collect()
    }
}
