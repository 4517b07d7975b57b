//! Runs every build on every case, and puts what the drivers did into the report.

use anyhow::Result;
use rayon::prelude::*;

use super::disputes::{self, Vote};
use super::handouts::Handouts;
use super::unjudged;
use crate::class::Class;
use crate::class::build::Build;
use crate::class::cases::standing::CountedCase;
use crate::engine::{Cell, Engine, Row};
use crate::outcome::{CaseResult, HandIn, LateHandIn, Marks, Report, Team};
use crate::settings::Settings;

pub struct Played<'a, 'b> {
    engine: &'a Engine<'a>,
    builds: &'a [Build<'b>],
    cases: &'a [&'a CountedCase],
    /// A row for each build, and a column for each case.
    votes: Vec<Vec<Option<Vote>>>,
}

impl<'a, 'b> Played<'a, 'b> {
    /// The builds that were on time come first.
    pub fn play(
        engine: &'a Engine,
        builds: &'a [Build<'b>],
        cases: &'a [&CountedCase],
    ) -> Result<Self> {
        let rows: Vec<Row> =
            builds.iter().map(|build| Row { length: cases.len(), driver: Some(build) }).collect();
        engine.progress.begin("running", rows.len() * cases.len());
        let votes = engine.run(&rows, |worker, Cell { row, column }| {
            let tested = worker.test(&builds[row], &cases[column].loaded);
            Vote::cast(tested, cases[column], engine.judge(&cases[column].loaded.case))
        })?;
        Ok(Self { engine, builds, cases, votes })
    }

    pub fn record(self, class: &Class, keep_copies: bool, report: &mut Report) {
        let Self { engine, builds, cases, votes } = self;
        let settings = engine.settings;
        let grading = report.grading.get_or_insert_default();
        let rows = builds.iter().zip(&votes).filter(|(build, _)| !build.hand_in.is_outsider);
        let enrolled: Vec<&[Option<Vote>]> = rows.clone().map(|(_, row)| &row[..]).collect();
        // A team has one vote, and its late hand-ins come last.
        let on_time = rows.filter(|(build, _)| !build.hand_in.is_alternative).count();
        disputes::collect(cases, &enrolled[..on_time], engine, grading);
        grading.disputes.extend(unjudged::disputes(cases, &enrolled, &settings.class.staff));

        let is_graded = |build: &Build| settings.class.grades(&build.hand_in.name);
        let finish = |build: &Build| {
            let keep = keep_copies && is_graded(build);
            build.finish(keep)
        };
        let hand_ins: Vec<_> = builds.par_iter().map(finish).collect();
        let mut reused = 0;
        let mut handouts = Handouts::new(engine, &mut report.cases);
        for ((build, hand_in), mut row) in builds.iter().zip(hand_ins).zip(votes) {
            if !is_graded(build) {
                continue;
            }
            reused += build.replayed();
            let played = row.iter_mut().zip(cases);
            handouts
                .add(build, played.filter_map(|(vote, case)| Some((vote.as_mut()?, &case.loaded))));
            let counted = row.into_iter().zip(cases).filter(|(_, case)| !case.is_capped);
            let results: Vec<CaseResult> =
                counted.filter_map(|(vote, _)| Some(vote?.result)).collect();
            if build.hand_in.is_alternative {
                grading.late.push(LateHandIn {
                    team: build.hand_in.name.clone(),
                    hand_in,
                    results,
                });
            } else {
                report.teams.push(team(settings, build, hand_in));
                report.results.extend(results);
            }
        }
        grading.reused = grading.reused.map(|_| reused);
        let names = class.teams.iter().map(|team| team.code.name.clone());
        grading.other_teams =
            names.filter(|name| report.teams.iter().all(|team| team.name != *name)).collect();
    }
}

fn team(settings: &Settings, build: &Build, hand_in: HandIn) -> Team {
    let name = &build.hand_in.name;
    let decided = settings.class.staff.team(name);
    let marks = Marks {
        adjustment: decided.adjustment,
        set_score: decided.score,
        reason: decided.reason.clone(),
        ..Marks::default()
    };
    Team { marks: Some(marks), hand_in: Some(hand_in), ..Team::named(name) }
}
