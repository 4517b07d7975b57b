//! Puts what the drivers did into the report.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Fest;
use crate::class::build::Entrant;
use crate::class::cases::standing::CountedCase;
use crate::class::marks::disputes::{self, Vote};
use crate::class::marks::unjudged;
use crate::class::roster::Class;
use crate::outcome::{CaseResult, HandIn, Identity, LateHandIn, Marks, Report, Team};
use crate::settings::{ComparisonSettings, digest};
use crate::suite::Case;

pub struct Played<'a> {
    pub entrants: Vec<Entrant<'a>>,
    pub cases: Vec<&'a CountedCase>,
    /// A row for each entrant, and a column for each case.
    pub votes: Vec<Vec<Option<Vote>>>,
}

impl Fest<'_> {
    pub(super) fn record(&self, class: &Class, played: Played, report: &mut Report) {
        let settings = self.engine.settings;
        let Played { entrants, cases, votes } = played;
        self.stamp(&entrants, report);
        let grading = report.grading.get_or_insert_default();
        // A team has one vote, and its late hand-ins come last.
        let on_time = entrants.partition_point(|entrant| !entrant.member().is_late());
        disputes::collect(&cases, &votes[..on_time], self.engine, grading);
        grading.disputes.extend(unjudged::disputes(&cases, &votes, &settings.class.staff));

        let is_graded = |entrant: &Entrant| settings.class.grades(&entrant.member().name);
        let finish = |entrant: &Entrant| {
            let keep = self.venue.keep_copies && is_graded(entrant);
            entrant.finish(settings.execution.sandbox.is_some(), keep)
        };
        let hand_ins: Vec<_> = entrants.par_iter().map(finish).collect();
        let mut reused = 0;
        for ((entrant, hand_in), row) in entrants.iter().zip(hand_ins).zip(votes) {
            if !is_graded(entrant) {
                continue;
            }
            reused += entrant.driver.replayed();
            let counted = row.into_iter().zip(&cases).filter(|(_, case)| !case.is_capped);
            let results: Vec<CaseResult> =
                counted.filter_map(|(vote, _)| Some(vote?.result)).collect();
            if entrant.member().is_late() {
                grading.late.push(LateHandIn {
                    team: entrant.member().name.clone(),
                    hand_in,
                    results,
                });
            } else {
                report.teams.push(self.team(entrant, hand_in));
                report.results.extend(results);
            }
        }
        grading.reused = self.venue.cache.map(|_| reused);
        let names = class.members.iter().map(|member| member.name.clone());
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

    fn stamp(&self, entrants: &[Entrant], report: &mut Report) {
        let trees: Vec<_> = entrants
            .iter()
            .map(|entrant| (&entrant.member().name, &entrant.member().dates, entrant.tree_digest))
            .collect();
        let standings: Vec<_> =
            report.cases.iter().map(|case| (case.standing, case.credited)).collect();
        let contents =
            [("the hand-ins", digest(&trees)), ("which cases count", digest(&standings))];
        self.engine.settings.stamp(report, &contents);
    }

    fn team(&self, entrant: &Entrant, hand_in: HandIn) -> Team {
        let name = &entrant.member().name;
        let decided = self.engine.settings.class.staff.team(name);
        let marks = Marks {
            adjustment: decided.adjustment,
            reason: decided.reason.clone(),
            ..Marks::default()
        };
        Team { marks: Some(marks), hand_in: Some(hand_in), ..Team::named(name) }
    }
}
