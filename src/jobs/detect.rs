//! Which built-in game a folder's inputs are for: the one whose shape more than half of those
//! that parse have.

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::driver::{BuiltInDriver, Driver};
use crate::games::{self, GAMES};
use crate::interrupt;
use crate::json::Value;
use crate::suite::fixture::Document;
use crate::suite::{Case, Suite};

/// `None` if the input is empty or does not parse, else the index of its game, if it has one.
pub type Ballot = Option<Option<usize>>;

pub fn ballot(requests: Option<&[Value]>) -> Ballot {
    requests.filter(|requests| !requests.is_empty()).map(games::shape_of)
}

pub fn read_ballot(case: &Case, max_fixture: u64) -> Ballot {
    ballot(Some(&Document::read(case.input.as_ref()?, max_fixture).ok()?.values))
}

#[derive(Clone, Default)]
pub struct Election {
    parsed: usize,
    votes: [usize; GAMES.len()],
}

impl Election {
    pub fn count(&mut self, ballot: Ballot) {
        self.parsed += usize::from(ballot.is_some());
        ballot.flatten().into_iter().for_each(|game| self.votes[game] += 1);
    }

    pub fn winner(&self) -> Option<usize> {
        self.votes.iter().position(|&votes| votes * 2 > self.parsed)
    }
}

/// Each folder's built-in driver, for one attempt at a job.
pub struct FolderGames {
    drivers: [BuiltInDriver; GAMES.len()],
    winners: Vec<Option<usize>>,
    ballots: Vec<OnceLock<Ballot>>,
}

impl FolderGames {
    pub fn of(&self, case: &Case) -> Option<&dyn Driver> {
        self.winners[case.folder].map(|game| &self.drivers[game] as &dyn Driver)
    }

    /// Saves reading the input of case number `index` again.
    pub fn note(&self, index: usize, requests: Option<&[Value]>) {
        self.ballots[index].get_or_init(|| ballot(requests));
    }

    /// The games in use, as one label.
    pub fn label(&self) -> Option<String> {
        let used =
            self.drivers.iter().enumerate().filter(|(game, _)| self.winners.contains(&Some(*game)));
        Some(used.map(|(_, driver)| &**driver.name()).collect::<Vec<_>>().join(" and "))
            .filter(|label| !label.is_empty())
    }
}

/// Runs a job with each folder's game, and also gives the folders with usable inputs but no game.
///
/// Reading every input twice would cost more than the job. So it runs on a guess from a few inputs
/// of each folder, and again in the rare event that the full count says otherwise.
pub fn with_games<T>(
    suite: &Suite,
    max_fixture: u64,
    wanted: bool,
    job: impl Fn(&FolderGames) -> T,
) -> (T, Vec<usize>) {
    let mut games = FolderGames {
        drivers: GAMES.map(BuiltInDriver::of),
        winners: vec![None; suite.folders.len()],
        ballots: super::parallel::slots(suite.cases.len()),
    };
    if !wanted {
        return (job(&games), Vec::new());
    }
    let folders: Vec<&[Case]> = suite.cases.chunk_by(|a, b| a.folder == b.folder).collect();
    let guess = |cases: &&[Case]| {
        cases.iter().take(8).find_map(|case| read_ballot(case, max_fixture).flatten())
    };
    for (cases, game) in folders.iter().zip(folders.par_iter().map(guess).collect::<Vec<_>>()) {
        games.winners[cases[0].folder] = game;
    }
    let outcome = job(&games);
    if interrupt::happened() {
        return (outcome, Vec::new());
    }

    let mut elections = vec![Election::default(); suite.folders.len()];
    for (case, ballot) in suite.cases.iter().zip(&games.ballots) {
        elections[case.folder].count(*ballot.get_or_init(|| read_ballot(case, max_fixture)));
    }
    let used: Vec<usize> = folders.iter().map(|cases| cases[0].folder).collect();
    let bystanders =
        suite.bystanders.par_iter().filter(|case| used.binary_search(&case.folder).is_ok());
    for (folder, ballot) in
        bystanders.map(|case| (case.folder, read_ballot(case, max_fixture))).collect::<Vec<_>>()
    {
        elections[folder].count(ballot);
    }
    let winners: Vec<_> = elections.iter().map(Election::winner).collect();
    let gameless = used
        .into_iter()
        .filter(|&folder| winners[folder].is_none() && elections[folder].parsed > 0)
        .collect();
    if winners == games.winners {
        return (outcome, gameless);
    }
    games.winners = winners;
    (job(&games), gameless)
}
