//! Which built-in game a class plays. Each author has one vote, however many cases they wrote.

use games::GAMES;
use rayon::prelude::*;

use super::gather::OfferedCase;
use crate::driver::Driver;
use crate::engine::election::{Ballot, Election};

/// The game's driver, if most authors wrote cases for it. A split vote gets a notice.
pub fn elect(
    offers: &[OfferedCase],
    max_fixture: u64,
    notices: &mut Vec<String>,
) -> Option<&'static dyn Driver> {
    let mut by_author: Vec<&OfferedCase> = offers.iter().filter(|offer| offer.may_count).collect();
    // What staff add has one vote in all, be it a pool of many authors.
    let voter = |offer: &OfferedCase| offer.can_be_capped.then(|| offer.case.team.clone());
    by_author.sort_by_cached_key(|offer| (offer.is_added, voter(offer)));
    let mut votes = Vec::new();
    for own in by_author.chunk_by(|a, b| voter(a) == voter(b)) {
        let ballots: Vec<Ballot> =
            own.par_iter().map(|offer| Ballot::read(&offer.case, max_fixture)).collect();
        votes.push((&*own[0].case.team, Election::of(ballots).as_one_ballot()));
    }
    notices.extend(split_notice(&votes));
    Election::of(votes.into_iter().map(|(_, ballot)| ballot)).winner()
}

fn split_notice(votes: &[(&str, Ballot)]) -> Option<String> {
    let games = GAMES.iter().enumerate().map(|(index, game)| (Ballot::Game(index), game.name()));
    let mut camps = Vec::new();
    for (choice, name) in games.chain([(Ballot::NoGame, "no built-in game")]) {
        let voters = votes.iter().filter(|(_, ballot)| *ballot == choice);
        let voters: Vec<&str> = voters.map(|(author, _)| *author).collect();
        if !voters.is_empty() {
            camps.push(format!("{} for {name} ({})", voters.len(), text::some_of(&voters, 5)));
        }
    }
    if camps.len() < 2 {
        return None;
    }
    Some(format!(
        "the vote on the class's game is split: {}; a game needs more than half, and --oracle overrules the vote",
        camps.join(", ")
    ))
}
