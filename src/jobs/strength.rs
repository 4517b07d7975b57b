//! Holds a suite against the catalogue of wrong boards.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::driver::Driver;
use crate::engine::Examined;
use crate::games::{self, GAMES, Topic};
use crate::outcome::{Coverage, MissedMistake, Strength};
use crate::text;

/// What some valid cases of one game catch and cover.
#[derive(Default)]
pub struct Reach {
    game: usize,
    cases: usize,
    caught: BTreeSet<usize>,
    covered: BTreeSet<Topic>,
}

impl Reach {
    /// A broken case catches nothing, since it is never run.
    pub fn of(examined: &Examined, oracle: Option<&dyn Driver>) -> Option<Box<Self>> {
        let requests = examined
            .fixture
            .requests()
            .filter(|_| examined.fixture.findings.is_empty() && oracle.is_some())?;
        let index = games::shape_of(requests)?;
        let (game, mut reach) = (GAMES[index], Self { game: index, cases: 1, ..Self::default() });
        for (request, reply) in requests.iter().zip(games::answer_all(game, requests).ok()?) {
            reach.caught.extend(game.mistakes_caught(request, &reply));
            reach.covered.extend(game.topics_covered(request));
        }
        Some(reach.into())
    }

    fn strength(&self, team: Option<Arc<str>>) -> Strength {
        let (game, mistakes) = (GAMES[self.game], GAMES[self.game].mistakes());
        let missed = mistakes.iter().enumerate().filter(|(index, _)| !self.caught.contains(index));
        let coverage = |group: &[Topic]| {
            let names = |covered| {
                group
                    .iter()
                    .filter(|topic| self.covered.contains(topic) == covered)
                    .map(|topic| topic.1.clone())
                    .collect()
            };
            Coverage { group: group[0].0.into(), covered: names(true), missing: names(false) }
        };
        Strength {
            game: game.name().into(),
            team,
            cases: self.cases,
            caught: self.caught.len(),
            mistakes: mistakes.len(),
            missed: missed
                .map(|(_, mistake)| MissedMistake {
                    fault: mistake.fault.into(),
                    test: mistake.test.into(),
                })
                .collect(),
            coverage: game.topics().chunk_by(|a, b| a.0 == b.0).map(coverage).collect(),
        }
    }
}

/// For each game, all teams together and then each team.
pub fn summarise<'a>(cases: impl Iterator<Item = (&'a Arc<str>, &'a Reach)>) -> Vec<Strength> {
    let mut sums: BTreeMap<_, Reach> = BTreeMap::new();
    for (team, reach) in cases {
        for team in [None, Some((text::natural_key(team), team))] {
            let sum = sums.entry((reach.game, team)).or_default();
            (sum.game, sum.cases) = (reach.game, sum.cases + 1);
            sum.caught.extend(&reach.caught);
            sum.covered.extend(reach.covered.iter().cloned());
        }
    }
    sums.into_iter()
        .map(|((_, team), sum)| sum.strength(team.map(|(_, team)| team.clone())))
        .collect()
}
