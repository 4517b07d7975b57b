//! Holds a suite against the catalogue of wrong boards.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use games::{GAMES, Topic};

use crate::driver::Driver;
use crate::engine::Examined;
use crate::outcome::{Coverage, MissedMistake, Strength};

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
        if oracle.is_none() || !examined.fixture.findings.is_empty() {
            return None;
        }
        let requests = &examined.fixture.input.as_ref()?.values;
        let index = games::shape_of(requests)?;
        let game = GAMES[index];
        let replies = games::answer_all(game, requests).ok()?;
        let mut reach = Self { game: index, cases: 1, ..Self::default() };
        for (request, reply) in requests.iter().zip(replies) {
            reach.caught.extend(game.mistakes_caught(request, &reply));
            reach.covered.extend(game.topics_covered(request));
        }
        Some(reach.into())
    }

    fn add(&mut self, other: &Self) {
        self.cases += other.cases;
        self.caught.extend(&other.caught);
        self.covered.extend(other.covered.iter().cloned());
    }

    fn strength(&self, team: Option<Arc<str>>) -> Strength {
        let game = GAMES[self.game];
        let mistakes = game.mistakes();
        let missed = mistakes.iter().enumerate().filter(|(index, _)| !self.caught.contains(index));
        let missed =
            missed.map(|(_, it)| MissedMistake { fault: it.fault.into(), test: it.test.into() });
        let topics = game.topics();
        let groups = topics.chunk_by(|(a, _), (b, _)| a == b);
        Strength {
            game: game.name().into(),
            team,
            cases: self.cases,
            caught: self.caught.len(),
            mistakes: mistakes.len(),
            missed: missed.collect(),
            coverage: groups.map(|topics| self.coverage(topics)).collect(),
        }
    }

    /// The topics are all of one group.
    fn coverage(&self, topics: &[Topic]) -> Coverage {
        let names = |is_covered| {
            let topics = topics.iter().filter(|topic| self.covered.contains(topic) == is_covered);
            topics.map(|(_, name)| name.clone()).collect()
        };
        Coverage { group: topics[0].0.into(), covered: names(true), missing: names(false) }
    }
}

/// For each game, all teams together and then each team.
pub fn summarise<'a>(cases: impl Iterator<Item = (&'a Arc<str>, &'a Reach)>) -> Vec<Strength> {
    let mut sums = BTreeMap::new();
    for (team, reach) in cases {
        let empty = || Reach { game: reach.game, ..Reach::default() };
        // `None` stands for all teams, and sorts first.
        for team in [None, Some(team)] {
            let order = team.map(|team| text::natural_key(team));
            sums.entry((reach.game, order, team)).or_insert_with(empty).add(reach);
        }
    }
    sums.into_iter().map(|((_, _, team), sum)| sum.strength(team.cloned())).collect()
}
