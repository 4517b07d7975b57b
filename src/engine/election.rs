//! Which built-in game some inputs are for: the one whose shape more than half of those that parse
//! have.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use exec::interrupt;
use games::GAMES;
use rayon::prelude::*;

use crate::driver::{self, Driver};
use crate::paths::or_dot;
use crate::suite::fixture::Fixture;
use crate::suite::{Case, Document, Suite};

/// How many of a folder's inputs the first guess at its game may read.
const SAMPLE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Ballot {
    /// The input is empty or does not parse, so it does not count.
    Blank,
    NoGame,
    /// An index into [`GAMES`].
    Game(usize),
}

impl Ballot {
    pub fn of(case: &Case, input: Option<&Document>) -> Self {
        let Some(input) = input.filter(|input| !input.lacks_request()) else { return Self::Blank };
        if !case.compare.is_json() || case.extras().is_some() {
            return Self::NoGame;
        }
        let game = input.as_json().ok().and_then(|input| games::shape_of(&input.values));
        game.map_or(Self::NoGame, Self::Game)
    }

    pub fn read(case: &Case, max_fixture: u64) -> Self {
        Self::of(case, Fixture::read_input(case, max_fixture).as_ref())
    }

    fn game(self) -> Option<usize> {
        if let Self::Game(game) = self { Some(game) } else { None }
    }
}

#[derive(Clone, Default)]
pub struct Election {
    cast: usize,
    votes: [usize; GAMES.len()],
}

impl Election {
    pub fn of(ballots: impl IntoIterator<Item = Ballot>) -> Self {
        let mut election = Self::default();
        for ballot in ballots {
            election.count(ballot);
        }
        election
    }

    fn count(&mut self, ballot: Ballot) {
        if ballot != Ballot::Blank {
            self.cast += 1;
        }
        if let Ballot::Game(game) = ballot {
            self.votes[game] += 1;
        }
    }

    fn winning_game(&self) -> Option<usize> {
        self.votes.iter().position(|&votes| votes * 2 > self.cast)
    }

    /// The outcome, as a vote in a wider election.
    pub fn as_one_ballot(&self) -> Ballot {
        match self.winning_game() {
            Some(game) => Ballot::Game(game),
            None if self.cast > 0 => Ballot::NoGame,
            None => Ballot::Blank,
        }
    }

    pub fn winner(&self) -> Option<&'static dyn Driver> {
        self.winning_game().map(driver::built_in)
    }
}

/// Each folder's game, for one attempt at a job.
pub struct FolderGames<'a> {
    suite: &'a Suite,
    max_fixture: u64,
    winners: Vec<Option<usize>>,
    /// For each case, once its input has been read. Empty if there is no election.
    ballots: Vec<OnceLock<Ballot>>,
    /// The folders with usable inputs that fit no game.
    pub without_game: Vec<&'a Path>,
}

impl<'a> FolderGames<'a> {
    /// For a job that has a program of the user's in their place.
    pub fn unused(suite: &'a Suite, max_fixture: u64) -> Self {
        Self {
            suite,
            max_fixture,
            winners: vec![None; suite.folders.len()],
            ballots: Vec::new(),
            without_game: Vec::new(),
        }
    }

    /// Elects each folder's game, and gives what `job` makes of them.
    ///
    /// Reading every input twice would cost more than the job. So it runs on a guess from a few
    /// inputs of each folder, and again in the rare event that the full count says otherwise.
    pub fn elect_during<T>(&mut self, job: impl Fn(&Self) -> Result<T>) -> Result<T> {
        self.ballots = self.suite.cases.iter().map(|_| OnceLock::new()).collect();
        self.guess();
        let outcome = job(self)?;
        if interrupt::happened() {
            return Ok(outcome);
        }
        let guessed = self.winners.clone();
        self.count_all();
        if self.winners == guessed { Ok(outcome) } else { job(self) }
    }

    fn guess(&mut self) {
        let folders: Vec<&[Case]> =
            self.suite.cases.chunk_by(|a, b| a.folder == b.folder).collect();
        let first_game = |cases: &&[Case]| {
            cases.iter().take(SAMPLE).find_map(|case| Ballot::read(case, self.max_fixture).game())
        };
        let guesses: Vec<_> = folders.par_iter().map(first_game).collect();
        for (cases, game) in folders.iter().zip(guesses) {
            self.winners[cases[0].folder] = game;
        }
    }

    fn count_all(&mut self) {
        let Self { suite, max_fixture, .. } = *self;
        let mut elections: Vec<Option<Election>> = vec![None; suite.folders.len()];
        for (case, ballot) in suite.cases.iter().zip(&self.ballots) {
            let ballot = *ballot.get_or_init(|| Ballot::read(case, max_fixture));
            elections[case.folder].get_or_insert_default().count(ballot);
        }
        let bystanders =
            suite.bystanders.par_iter().filter(|case| elections[case.folder].is_some());
        let ballots: Vec<_> =
            bystanders.map(|case| (case.folder, Ballot::read(case, max_fixture))).collect();
        for (folder, ballot) in ballots {
            elections[folder].get_or_insert_default().count(ballot);
        }
        for (folder, election) in elections.into_iter().enumerate() {
            let Some(election) = election else { continue };
            self.winners[folder] = election.winning_game();
            if election.cast > 0 && self.winners[folder].is_none() {
                self.without_game.push(or_dot(&suite.folders[folder]));
            }
        }
    }

    pub fn driver_for(&self, case: &Case) -> Option<&'static dyn Driver> {
        self.winners[case.folder].map(driver::built_in)
    }

    /// Saves reading the input of the suite's case number `index` again.
    pub fn note(&self, index: usize, fixture: &Fixture) {
        if let Some(ballot) = self.ballots.get(index) {
            ballot.get_or_init(|| Ballot::of(&self.suite.cases[index], fixture.input.as_ref()));
        }
    }

    /// The games in use, as one name.
    pub fn name(&self) -> Option<String> {
        let used = (0..GAMES.len()).filter(|&game| self.winners.contains(&Some(game)));
        let names: Vec<&str> = used.map(|game| &**driver::built_in(game).name()).collect();
        if names.is_empty() { None } else { Some(names.join(" and ")) }
    }
}
