//! Puts what the drivers did into the report.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Fest;
use crate::class::Class;
use crate::class::build::Build;
use crate::class::cases::standing::CountedCase;
use crate::class::marks::disputes::{self, Vote};
use crate::class::marks::unjudged;
use crate::outcome::{CaseResult, HandIn, Identity, LateHandIn, Marks, Report, Team};
use crate::settings::{ComparisonSettings, digest};
use crate::suite::Case;

pub struct Played<'a> {
    pub builds: Vec<Build<'a>>,
    pub cases: Vec<&'a CountedCase>,
    /// A row for each build, and a column for each case.
    pub votes: Vec<Vec<Option<Vote>>>,
}

impl Fest<'_> {
    pub(super) fn record(&self, class: &Class, played: Played, report: &mut Report) {
        let settings = self.engine.settings;
        let Played { builds, cases, votes } = played;
        self.stamp(&builds, report);
        let grading = report.grading.get_or_insert_default();
        // A team has one vote, and its late hand-ins come last.
        let on_time = builds.partition_point(|build| !build.hand_in.is_late());
        disputes::collect(&cases, &votes[..on_time], self.engine, grading);
        grading.disputes.extend(unjudged::disputes(&cases, &votes, &settings.class.staff));

        let is_graded = |build: &Build| settings.class.grades(&build.hand_in.name);
        let finish = |build: &Build| {
            let keep = self.venue.keep_copies && is_graded(build);
            build.finish(keep)
        };
        let hand_ins: Vec<_> = builds.par_iter().map(finish).collect();
        let mut reused = 0;
        for ((build, hand_in), row) in builds.iter().zip(hand_ins).zip(votes) {
            if !is_graded(build) {
                continue;
            }
            reused += build.replayed();
            let counted = row.into_iter().zip(&cases).filter(|(_, case)| !case.is_capped);
            let results: Vec<CaseResult> =
                counted.filter_map(|(vote, _)| Some(vote?.result)).collect();
            if build.hand_in.is_late() {
                grading.late.push(LateHandIn {
                    team: build.hand_in.name.clone(),
                    hand_in,
                    results,
                });
            } else {
                report.teams.push(self.team(build, hand_in));
                report.results.extend(results);
            }
        }
        grading.reused = self.venue.cache.map(|_| reused);
        let names = class.teams.iter().map(|team| team.code.name.clone());
        grading.other_teams =
            names.filter(|name| report.teams.iter().all(|team| team.name != *name)).collect();
    }

    pub(super) fn stamp_judging(&self, cases: &[CountedCase], identity: &mut Identity) {
        let mut rules = BTreeSet::new();
        let mut hashed = BTreeSet::new();
        let (mut exact, mut loose) = (Vec::new(), Vec::new());
        for CountedCase { loaded, .. } in cases {
            let judge = self.engine.judge(&loaded.case);
            let Case { suite, compare, .. } = loaded.case;
            if hashed.insert((suite, compare.name())) {
                let settings =
                    ComparisonSettings { compare: Some(compare), ..judge.settings.clone() };
                rules.insert(*digest(&settings).as_bytes());
            }
            if !loaded.expects_oracles_replies {
                continue;
            }
            if judge.is_loose() || judge.can_fail_alone() {
                loose.push(loaded.expected.digest());
            } else {
                exact.push(loaded.expected.digest());
            }
        }
        identity.judging = digest(&(rules, exact)).to_hex()[..32].into();
        if !loose.is_empty() {
            identity.loose_replies = digest(&loose).to_hex()[..32].into();
        }
    }

    fn stamp(&self, builds: &[Build], report: &mut Report) {
        let trees: Vec<_> = builds
            .iter()
            .map(|build| (&build.hand_in.name, &build.hand_in.dates, build.tree_digest))
            .collect();
        let standings: Vec<_> =
            report.cases.iter().map(|case| (case.standing, case.credited)).collect();
        let contents =
            [("the hand-ins", digest(&trees)), ("which cases count", digest(&standings))];
        self.engine.settings.stamp(report, &contents);
    }

    fn team(&self, build: &Build, hand_in: HandIn) -> Team {
        let name = &build.hand_in.name;
        let decided = self.engine.settings.class.staff.team(name);
        let marks = Marks {
            adjustment: decided.adjustment,
            reason: decided.reason.clone(),
            ..Marks::default()
        };
        Team { marks: Some(marks), hand_in: Some(hand_in), ..Team::named(name) }
    }
}
