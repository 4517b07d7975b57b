//! The interface of the Santorini board. `cargo test --test design` compiles it against the real
//! board, so the two cannot drift apart.
//!
//! # Terms
//!
//! - The *board* is a square of 5 by 5 *cells*. It knows nothing of the game's rules.
//! - A [`Cell`] is named by its *row*, 0 in the north to 4 in the south, and its *column*, 0 in
//!   the west to 4 in the east.
//! - A cell's [`Height`] is the number of *levels* of the *building* on it, from 0 (none) to 4. A
//!   cell of height 4 carries a *dome*.
//! - A [`Worker`] is one of the four pieces: blue1, blue2, white1 and white2. It is *placed* once
//!   it stands on a cell, and that cell is then *occupied*.
//! - A [`Direction`] is one of N, S, W, E, NW, NE, SW and SE.
//! - The *target* of a placed worker and a direction is the cell next to the worker that way. At
//!   the board's edge it may not *exist*.
//!
//! # Contracts
//!
//! Always: each worker is on at most one cell, and each cell has at most one worker.
//!
//! The types enforce the ranges: there is no `Cell` off the board and no `Height` above a dome.
//! Every other requirement is checked. An operation whose requirement fails gives the
//! [`BoardError`] named with it, and changes nothing.

use testfest::santorini::{Board, BoardError, Cell, Direction, Height, Worker};

type Checked<T> = Result<T, BoardError>;

/// The operations, with `Self` as the board.
pub trait BoardInterface {
    /// Creates a board. Ensures: every height is 0, and no worker is placed.
    const EMPTY: fn() -> Self;

    /// Puts a worker on a cell.
    /// Requires: the worker is not placed (`AlreadyPlaced`); the cell is not occupied (`Occupied`).
    /// Ensures: the worker stands on the cell, and nothing else has changed.
    const PLACE_WORKER: fn(&mut Self, Worker, Cell) -> Checked<()>;

    /// Puts a building on a cell, in place of what was there.
    /// Ensures: the cell has this height, and nothing else has changed.
    const PLACE_BUILDING: fn(&mut Self, Cell, Height);

    /// Gives a cell's height.
    const HEIGHT: fn(&Self, Cell) -> Height;

    /// Gives the worker on a cell, if it is occupied.
    const WORKER_ON: fn(&Self, Cell) -> Option<Worker>;

    /// Gives a worker's cell, if it is placed.
    const CELL_OF: fn(&Self, Worker) -> Option<Cell>;

    /// Says whether the target exists.
    /// Requires: the worker is placed (`NotPlaced`).
    const TARGET_EXISTS: fn(&Self, Worker, Direction) -> Checked<bool>;

    /// Gives the target's height.
    /// Requires: the worker is placed (`NotPlaced`); the target exists (`NoTarget`).
    const TARGET_HEIGHT: fn(&Self, Worker, Direction) -> Checked<Height>;

    /// Says whether the target is occupied.
    /// Requires: the worker is placed (`NotPlaced`); the target exists (`NoTarget`).
    const TARGET_OCCUPIED: fn(&Self, Worker, Direction) -> Checked<bool>;

    /// Adds a level to the target, whether or not it is occupied.
    /// Requires: the worker is placed (`NotPlaced`); the target exists (`NoTarget`) and has no
    /// dome (`Domed`).
    /// Ensures: the target is one level higher, and nothing else has changed.
    const BUILD: fn(&mut Self, Worker, Direction) -> Checked<()>;

    /// Moves the worker to the target, however high or low that is.
    /// Requires: the worker is placed (`NotPlaced`); the target exists (`NoTarget`) and is not
    /// occupied (`Occupied`).
    /// Ensures: the worker stands on the target, and nothing else has changed.
    const MOVE_WORKER: fn(&mut Self, Worker, Direction) -> Checked<()>;

    /// Names a cell by row and column. Requires: both are 0 to 4 (`NoSuchCell`).
    const NEW_CELL: fn(u8, u8) -> Checked<Cell> = Cell::new;

    /// Names a height by its levels. Requires: 0 to 4 (`NoSuchHeight`).
    const NEW_HEIGHT: fn(u8) -> Checked<Height> = Height::new;
}

impl BoardInterface for Board {
    const EMPTY: fn() -> Self = Self::empty;
    const PLACE_WORKER: fn(&mut Self, Worker, Cell) -> Checked<()> = Self::place_worker;
    const PLACE_BUILDING: fn(&mut Self, Cell, Height) = Self::place_building;
    const HEIGHT: fn(&Self, Cell) -> Height = Self::height;
    const WORKER_ON: fn(&Self, Cell) -> Option<Worker> = Self::worker_on;
    const CELL_OF: fn(&Self, Worker) -> Option<Cell> = Self::cell_of;
    const TARGET_EXISTS: fn(&Self, Worker, Direction) -> Checked<bool> = Self::target_exists;
    const TARGET_HEIGHT: fn(&Self, Worker, Direction) -> Checked<Height> = Self::target_height;
    const TARGET_OCCUPIED: fn(&Self, Worker, Direction) -> Checked<bool> = Self::target_occupied;
    const BUILD: fn(&mut Self, Worker, Direction) -> Checked<()> = Self::build;
    const MOVE_WORKER: fn(&mut Self, Worker, Direction) -> Checked<()> = Self::move_worker;
}

#[test]
fn the_real_board_keeps_these_contracts() -> Checked<()> {
    use BoardError::*;
    use Direction::{E, N, S};
    use Worker::{Blue1, Blue2, White1};

    assert_eq!(Board::NEW_CELL(0, 5), Err(NoSuchCell(0, 5)));
    assert_eq!(Board::NEW_HEIGHT(5), Err(NoSuchHeight(5)));
    let [corner, east, south] = [Cell::new(0, 0)?, Cell::new(0, 1)?, Cell::new(1, 0)?];
    let mut board = Board::EMPTY();
    Board::PLACE_WORKER(&mut board, Blue1, corner)?;
    Board::PLACE_WORKER(&mut board, White1, east)?;
    Board::PLACE_BUILDING(&mut board, south, Height::DOME);

    let before = board.clone();
    assert_eq!(Board::PLACE_WORKER(&mut board, Blue1, south), Err(AlreadyPlaced(Blue1)));
    assert_eq!(Board::PLACE_WORKER(&mut board, Blue2, east), Err(Occupied(White1)));
    assert_eq!(Board::TARGET_EXISTS(&board, Blue2, N), Err(NotPlaced(Blue2)));
    assert_eq!(Board::TARGET_HEIGHT(&board, Blue1, N), Err(NoTarget(Blue1, N)));
    assert_eq!(Board::BUILD(&mut board, Blue1, S), Err(Domed(Blue1, S)));
    assert_eq!(Board::MOVE_WORKER(&mut board, Blue1, E), Err(Occupied(White1)));
    assert_eq!(board, before);

    Board::BUILD(&mut board, Blue1, E)?;
    assert_eq!(Board::HEIGHT(&board, east).level(), 1);
    assert!(Board::TARGET_OCCUPIED(&board, Blue1, E)?);
    Board::MOVE_WORKER(&mut board, Blue1, S)?;
    assert_eq!(Board::CELL_OF(&board, Blue1), Some(south));
    assert_eq!(Board::WORKER_ON(&board, corner), None);
    Ok(())
}
