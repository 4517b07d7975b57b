//! A Santorini board that knows nothing of the game's rules.
//!
//! The board has 5 by 5 *cells*. A cell has a *height* from 0 to 4, where 4 means that it carries
//! a *dome*, and at most one *worker*. The *target* of a worker and a direction is the cell next
//! to the worker that way. The board allows a build under a worker, and a move up or down any
//! number of levels, onto a dome too.
//!
//! ```
//! # mod testfest { pub use testfest_games::santorini::board as santorini; }
//! use testfest::santorini::{Board, Cell, Direction, Worker};
//!
//! let mut board = Board::empty();
//! board.place_worker(Worker::Blue1, Cell::new(0, 0)?)?;
//! board.build(Worker::Blue1, Direction::E)?;
//! assert_eq!(board.target_height(Worker::Blue1, Direction::E)?.level(), 1);
//! assert!(!board.target_exists(Worker::Blue1, Direction::N)?);
//! # Ok::<(), testfest::santorini::BoardError>(())
//! ```

use std::fmt;

/// The number of rows, and of columns.
pub const SIZE: u8 = 5;

/// One of the four pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Worker {
    Blue1,
    Blue2,
    White1,
    White2,
}

impl Worker {
    /// All four workers.
    pub const ALL: [Self; 4] = [Self::Blue1, Self::Blue2, Self::White1, Self::White2];

    pub(crate) fn name(self) -> &'static str {
        ["blue1", "blue2", "white1", "white2"][self as usize]
    }
}

impl fmt::Display for Worker {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A compass direction. North is towards row 0, and west towards column 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Direction {
    N,
    S,
    W,
    E,
    NW,
    NE,
    SW,
    SE,
}

impl Direction {
    /// All eight directions.
    pub const ALL: [Self; 8] =
        [Self::N, Self::S, Self::W, Self::E, Self::NW, Self::NE, Self::SW, Self::SE];

    pub(crate) fn name(self) -> &'static str {
        ["N", "S", "W", "E", "NW", "NE", "SW", "SE"][self as usize]
    }

    /// The change in row and column.
    pub(crate) fn offset(self) -> (i8, i8) {
        [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)][self as usize]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A place on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    row: u8,
    column: u8,
}

impl Cell {
    /// The cell in this row, from the north, and this column, from the west. Both count from 0.
    ///
    /// # Errors
    /// [`BoardError::NoSuchCell`] unless both are below [`SIZE`].
    pub fn new(row: u8, column: u8) -> Result<Self, BoardError> {
        if row.max(column) < SIZE {
            Ok(Self { row, column })
        } else {
            Err(BoardError::NoSuchCell(row, column))
        }
    }

    /// All 25 cells, row by row.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..SIZE * SIZE).map(|index| Self { row: index / SIZE, column: index % SIZE })
    }

    /// The row, 0 to 4.
    pub fn row(self) -> u8 {
        self.row
    }

    /// The column, 0 to 4.
    pub fn column(self) -> u8 {
        self.column
    }

    /// The next cell in this direction, if the board has one.
    pub fn neighbor(self, direction: Direction) -> Option<Self> {
        let (down, right) = direction.offset();
        Self::new(self.row.checked_add_signed(down)?, self.column.checked_add_signed(right)?).ok()
    }

    fn index(self) -> usize {
        usize::from(self.row * SIZE + self.column)
    }
}

/// How high a cell is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Height(pub(super) u8);

impl Height {
    /// Nothing is built.
    pub const GROUND: Self = Self(0);
    /// A dome: nothing more can be built.
    pub const DOME: Self = Self(4);

    /// The height with this level.
    ///
    /// # Errors
    /// [`BoardError::NoSuchHeight`] unless the level is 0 to 4.
    pub fn new(level: u8) -> Result<Self, BoardError> {
        if level <= Self::DOME.0 { Ok(Self(level)) } else { Err(BoardError::NoSuchHeight(level)) }
    }

    /// The level, 0 to 4.
    pub fn level(self) -> u8 {
        self.0
    }
}

/// A broken contract. The operation that gave it changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// This row or column is off the board.
    #[error("there is no cell in row {0}, column {1}; both are 0 to 4")]
    NoSuchCell(u8, u8),
    /// This level is above a dome.
    #[error("there is no height {0}; heights are 0 to 4")]
    NoSuchHeight(u8),
    /// This worker is on the board already.
    #[error("{0} is already on the board")]
    AlreadyPlaced(Worker),
    /// This worker is not on the board yet.
    #[error("{0} is not on the board")]
    NotPlaced(Worker),
    /// This worker stands on the cell that was to take one.
    #[error("{0} stands on that cell")]
    Occupied(Worker),
    /// The board ends next to this worker in this direction.
    #[error("there is no cell {1} of {0}")]
    NoTarget(Worker, Direction),
    /// The target of this worker and direction has a dome.
    #[error("the cell {1} of {0} has a dome")]
    Domed(Worker, Direction),
}

/// The height of every cell, and where each placed worker stands. No two workers share a cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    heights: [Height; 25],
    workers: [Option<Cell>; 4],
}

impl Board {
    /// Creates a board with no buildings and no workers.
    pub fn empty() -> Self {
        Self { heights: [Height::GROUND; 25], workers: [None; 4] }
    }

    /// Puts a worker on the board.
    ///
    /// # Errors
    /// The worker must be off the board ([`BoardError::AlreadyPlaced`]), and the cell free of
    /// workers ([`BoardError::Occupied`]).
    pub fn place_worker(&mut self, worker: Worker, cell: Cell) -> Result<(), BoardError> {
        if self.cell_of(worker).is_some() {
            return Err(BoardError::AlreadyPlaced(worker));
        }
        self.stand(worker, cell)
    }

    /// Sets a cell's height, whatever it was. A worker on the cell stays there.
    pub fn place_building(&mut self, cell: Cell, height: Height) {
        self.heights[cell.index()] = height;
    }

    /// The height of a cell.
    pub fn height(&self, cell: Cell) -> Height {
        self.heights[cell.index()]
    }

    /// The worker that stands on a cell, if any.
    pub fn worker_on(&self, cell: Cell) -> Option<Worker> {
        Worker::ALL.into_iter().find(|&worker| self.cell_of(worker) == Some(cell))
    }

    /// Where a worker stands, once it has been placed.
    pub fn cell_of(&self, worker: Worker) -> Option<Cell> {
        self.workers[worker as usize]
    }

    /// Whether the target is on the board.
    ///
    /// # Errors
    /// The worker must be on the board ([`BoardError::NotPlaced`]).
    pub fn target_exists(&self, worker: Worker, direction: Direction) -> Result<bool, BoardError> {
        Ok(self.placed(worker)?.neighbor(direction).is_some())
    }

    /// The target's height.
    ///
    /// # Errors
    /// As [`Board::target_exists`], and the target must exist ([`BoardError::NoTarget`]).
    pub fn target_height(
        &self,
        worker: Worker,
        direction: Direction,
    ) -> Result<Height, BoardError> {
        Ok(self.height(self.target(worker, direction)?))
    }

    /// Whether a worker stands on the target.
    ///
    /// # Errors
    /// As [`Board::target_height`].
    pub fn target_occupied(
        &self,
        worker: Worker,
        direction: Direction,
    ) -> Result<bool, BoardError> {
        Ok(self.worker_on(self.target(worker, direction)?).is_some())
    }

    /// Raises the target by one level, also under a worker.
    ///
    /// # Errors
    /// As [`Board::target_height`], and the target must have no dome ([`BoardError::Domed`]).
    pub fn build(&mut self, worker: Worker, direction: Direction) -> Result<(), BoardError> {
        let target = self.target(worker, direction)?;
        let raised = Height::new(self.height(target).0 + 1);
        self.place_building(target, raised.map_err(|_| BoardError::Domed(worker, direction))?);
        Ok(())
    }

    /// Moves the worker to the target, whatever its height. No height changes.
    ///
    /// # Errors
    /// As [`Board::target_height`], and the target must be free of workers
    /// ([`BoardError::Occupied`]).
    pub fn move_worker(&mut self, worker: Worker, direction: Direction) -> Result<(), BoardError> {
        self.stand(worker, self.target(worker, direction)?)
    }

    fn placed(&self, worker: Worker) -> Result<Cell, BoardError> {
        self.cell_of(worker).ok_or(BoardError::NotPlaced(worker))
    }

    fn target(&self, worker: Worker, direction: Direction) -> Result<Cell, BoardError> {
        self.placed(worker)?.neighbor(direction).ok_or(BoardError::NoTarget(worker, direction))
    }

    fn stand(&mut self, worker: Worker, cell: Cell) -> Result<(), BoardError> {
        if let Some(other) = self.worker_on(cell) {
            return Err(BoardError::Occupied(other));
        }
        self.workers[worker as usize] = Some(cell);
        Ok(())
    }
}
