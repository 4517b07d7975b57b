use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::backgammon::board::{self as gammon, Color, Position};
use super::santorini::board::{self as island, Cell, Direction, Worker};
use super::*;

#[test]
fn generated_requests_are_valid_and_reach_every_mistake_and_topic() {
    for game in GAMES {
        let mut rng = fastrand::Rng::with_seed(7);
        let mut caught = BTreeSet::new();
        let mut covered = BTreeSet::new();
        for request in std::iter::repeat_with(|| game.generate(&mut rng)).take(1000) {
            let reply =
                game.answer(&request).unwrap_or_else(|flaws| panic!("{}", flaws[0].message));
            assert_eq!(
                GAMES[shape_of(std::slice::from_ref(&request)).unwrap()].name(),
                game.name()
            );
            caught.extend(game.mistakes_caught(&request, &reply));
            covered.extend(game.topics_covered(&request));
        }
        assert!(game.mistakes().len() >= 15);
        assert_eq!(caught.len(), game.mistakes().len());
        assert_eq!(covered, game.topics().into_iter().collect());
    }
}

#[test]
fn the_opening_is_the_usual_one() {
    let points = |color| -> Vec<u8> {
        gammon::Board::opening().checkers(color).iter().filter_map(|at| at.number()).collect()
    };
    assert_eq!(points(Color::Black), [6, 6, 6, 6, 6, 8, 8, 8, 13, 13, 13, 13, 13, 24, 24]);
    assert_eq!(points(Color::White), [1, 1, 12, 12, 12, 12, 12, 17, 17, 17, 19, 19, 19, 19, 19]);
}

fn position() -> impl Strategy<Value = Position> {
    select(Position::all().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn checkers_are_conserved(moves in prop::collection::vec((select(&Color::ALL), position(), position()), 0..80)) {
        let mut board = gammon::Board::opening();
        for (color, from, to) in moves {
            let mut lists = Color::ALL.map(|color| board.checkers(color));
            let mover = lists[color as usize].iter_mut().find(|at| **at == from);
            prop_assert_eq!(board.move_checker(color, from, to).is_ok(), mover.is_some());
            if let Some(checker) = mover {
                *checker = to;
            }
            lists[color as usize].sort();
            prop_assert_eq!(Ok(board.clone()), gammon::Board::new(&lists[0], &lists[1]));
        }
    }

    #[test]
    fn workers_are_conserved(steps in prop::collection::vec((any::<bool>(), select(&Worker::ALL), select(&Direction::ALL)), 0..150)) {
        let mut board = island::Board::empty();
        for (worker, cell) in Worker::ALL.into_iter().zip(Cell::all().step_by(6)) {
            board.place_worker(worker, cell).unwrap();
        }
        let mut builds = 0;
        for (build, worker, direction) in steps {
            let before = board.clone();
            match if build { board.build(worker, direction) } else { board.move_worker(worker, direction) } {
                Ok(()) => builds += u8::from(build),
                Err(_) => prop_assert_eq!(&board, &before),
            }
            prop_assert_eq!(Cell::all().filter_map(|cell| board.worker_on(cell)).count(), 4);
            prop_assert_eq!(Cell::all().map(|cell| board.height(cell).level()).sum::<u8>(), builds);
        }
    }
}
