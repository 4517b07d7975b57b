//! Makes up requests, and makes them simpler.

use fastrand::Rng;

use super::board::{Board, CHECKERS, Color, Position};
use super::request::{BackgammonRequest, Move};
use crate::pick;

const EDGES: [u8; 12] = [0, 0, 25, 25, 1, 24, 6, 7, 12, 13, 18, 19];

pub fn request(rng: &mut Rng) -> BackgammonRequest {
    let anywhere =
        |rng: &mut Rng| Position(if rng.bool() { pick(rng, &EDGES) } else { rng.u8(0..=25) });
    // Both colours draw on a few favourite positions, which makes shared and crowded points.
    let favourites: Vec<Position> =
        (0..pick(rng, &[1, 2, 3, 5, 8])).map(|_| anywhere(rng)).collect();
    let somewhere = |rng: &mut Rng, bias: u8| {
        if rng.u8(..10) < bias { pick(rng, &favourites) } else { anywhere(rng) }
    };

    let start = board(Color::ALL.map(|_| {
        let bias = pick(rng, &[0, 3, 6, 9, 10]);
        (0..CHECKERS).map(|_| somewhere(rng, bias)).collect()
    }));
    let most = pick(rng, &[1, 3, 3, 8, 8, 20, 40, 130]);
    let mut end = start.clone();
    let mut moves: Vec<Move> = Vec::new();
    for _ in 0..rng.u8(..=most) {
        let color = pick(rng, &Color::ALL);
        let fresh = Move { color, from: pick(rng, &end.checkers(color)), to: somewhere(rng, 4) };
        let step = match (rng.u8(..14), moves.last()) {
            (0, _) => Move { to: fresh.from, ..fresh },
            (1, Some(&last)) => last,
            (2, Some(&last)) => Move { from: last.to, to: last.from, ..last },
            (3, Some(&last)) => Move { from: last.to, to: fresh.to, ..last },
            (4, Some(&last)) => Move { to: pick(rng, &[last.from, last.to]), ..fresh },
            _ => fresh,
        };
        if end.move_checker(step.color, step.from, step.to).is_ok() {
            moves.push(step);
        }
    }
    let mut query = None;
    if rng.bool() {
        let color = pick(rng, &Color::ALL);
        query = Some(match (rng.u8(..4), moves.last()) {
            (0, Some(last)) => (color, pick(rng, &[last.from, last.to])),
            (1, _) => (color, somewhere(rng, 3)),
            _ => (color, pick(rng, &end.checkers(color))),
        });
    }
    BackgammonRequest { start, moves, query }
}

fn board(mut lists: [Vec<Position>; 2]) -> Board {
    for list in &mut lists {
        list.sort();
    }
    Board::new(&lists[0], &lists[1]).expect("each list is full and sorted")
}

/// Each candidate has fewer moves, or as many and more checkers at home, so shrinking ends.
pub fn simplify(request: &BackgammonRequest) -> Vec<BackgammonRequest> {
    [with_moves_cut(request), with_legs_joined(request), with_checkers_home(request)].concat()
}

/// A run of moves is made part of the starting board, or dropped. Long runs come first.
fn with_moves_cut(request: &BackgammonRequest) -> Vec<BackgammonRequest> {
    let mut simpler = Vec::new();
    let count = request.moves.len();
    let sizes =
        std::iter::successors(Some(count), |size| Some(size / 2)).take_while(|&size| size > 0);
    for size in sizes {
        for first in (0..=count - size).step_by(size) {
            let mut rest = request.clone();
            let taken: Vec<Move> = rest.moves.drain(first..first + size).collect();
            let mut folded = rest.clone();
            if taken
                .iter()
                .all(|step| folded.start.move_checker(step.color, step.from, step.to).is_ok())
            {
                simpler.push(folded);
            }
            simpler.push(rest);
        }
    }
    simpler
}

/// Two legs of one checker's journey become one move.
fn with_legs_joined(request: &BackgammonRequest) -> Vec<BackgammonRequest> {
    let mut simpler = Vec::new();
    for (second, leg) in request.moves.iter().enumerate() {
        let arrives = |step: &Move| (step.color, step.to) == (leg.color, leg.from);
        if let Some(first) = request.moves[..second].iter().rposition(arrives) {
            let mut joined = request.clone();
            joined.moves[first].to = joined.moves.remove(second).to;
            simpler.push(joined);
        }
    }
    simpler
}

/// All the checkers on a position, or one of them, start at home instead.
fn with_checkers_home(request: &BackgammonRequest) -> Vec<BackgammonRequest> {
    let mut simpler = Vec::new();
    for color in Color::ALL {
        for from in Position::all().filter(|&from| from != Position::HOME) {
            let there = request.start.count(color, from);
            for leaving in (1..=there).rev().filter(|&leaving| leaving == there || leaving == 1) {
                let mut tidier = request.clone();
                if (0..leaving)
                    .all(|_| tidier.start.move_checker(color, from, Position::HOME).is_ok())
                {
                    simpler.push(tidier);
                }
            }
        }
    }
    simpler
}
