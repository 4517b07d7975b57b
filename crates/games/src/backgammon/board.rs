//! A Backgammon board that knows nothing of the game's rules.
//!
//! A *checker* is a black or white piece. It sits on a *position*: the *bar*, one of the *points*
//! 1 to 24, or *home*. Points are numbered from black's side for both colours. Any checker may be
//! moved from any position to any other, or to the same one, and both colours may share a point.
//!
//! ```
//! # mod testfest { pub use testfest_games::backgammon::board as backgammon; }
//! use testfest::backgammon::{Board, Color, Position};
//!
//! let mut board = Board::opening();
//! board.move_checker(Color::Black, Position::point(6)?, Position::HOME)?;
//! assert_eq!(board.count(Color::Black, Position::point(6)?), 4);
//! assert!(board.move_checker(Color::White, Position::BAR, Position::HOME).is_err());
//! # Ok::<(), testfest::backgammon::BoardError>(())
//! ```

use std::fmt;

/// How many checkers each colour has.
pub const CHECKERS: usize = 15;

/// Whose a checker is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The player from whose side the points are numbered.
    Black,
    /// The other player.
    White,
}

impl Color {
    /// Both colours.
    pub const ALL: [Self; 2] = [Self::Black, Self::White];

    pub(crate) fn name(self) -> &'static str {
        ["black", "white"][self as usize]
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Where a checker can be. Positions sort as the bar, the points in rising order, then home.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub(super) u8);

impl Position {
    /// Where checkers wait to enter the board.
    pub const BAR: Self = Self(0);
    /// Where checkers go when they have left the board.
    pub const HOME: Self = Self(25);

    /// The point with this number.
    ///
    /// # Errors
    /// [`BoardError::NoSuchPoint`] unless the number is 1 to 24.
    pub fn point(number: u8) -> Result<Self, BoardError> {
        if (1..=24).contains(&number) {
            Ok(Self(number))
        } else {
            Err(BoardError::NoSuchPoint(number))
        }
    }

    /// The point's number, or `None` for the bar and home.
    pub fn number(self) -> Option<u8> {
        if self == Self::BAR || self == Self::HOME { None } else { Some(self.0) }
    }

    /// All 26 positions, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        (Self::BAR.0..=Self::HOME.0).map(Self)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::BAR => f.write_str("the bar"),
            Self::HOME => f.write_str("home"),
            Self(number) => write!(f, "point {number}"),
        }
    }
}

/// A broken contract. The operation that gave it changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// Points are numbered 1 to 24.
    #[error("there is no point {0}; points are 1 to 24")]
    NoSuchPoint(u8),
    /// This colour was given this many checkers.
    #[error("{0} has {1} checkers, but each colour has exactly 15")]
    CheckerCount(Color, usize),
    /// In this colour's list, the checker at this index is the first that sorts before its
    /// predecessor.
    #[error("{0}'s checker {n} is out of order; a list has bars first, then points in rising order, then homes", n = .1 + 1)]
    Unsorted(Color, usize),
    /// This colour has no checker on the position that a move starts from.
    #[error("{0} has no checker on {1}")]
    EmptySource(Color, Position),
}

/// Where all 30 checkers are. Each colour always has exactly [`CHECKERS`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    counts: [[u8; 26]; 2],
}

impl Board {
    /// Creates a board from the position of each checker.
    ///
    /// # Errors
    /// Each list must have exactly 15 positions ([`BoardError::CheckerCount`]) and be sorted
    /// ([`BoardError::Unsorted`]).
    pub fn new(black: &[Position], white: &[Position]) -> Result<Self, BoardError> {
        Ok(Self { counts: [tally(Color::Black, black)?, tally(Color::White, white)?] })
    }

    /// Creates the usual opening set-up: black has 5, 3, 5 and 2 checkers on the points 6, 8, 13
    /// and 24, and white has the mirror image.
    pub fn opening() -> Self {
        let mut counts = [[0; 26]; 2];
        for (point, count) in [(6, 5), (8, 3), (13, 5), (24, 2)] {
            counts[Color::Black as usize][point] = count;
            counts[Color::White as usize][25 - point] = count;
        }
        Self { counts }
    }

    /// Moves one checker of this colour. No other checker moves.
    ///
    /// # Errors
    /// [`BoardError::EmptySource`] unless `from` holds a checker of this colour.
    pub fn move_checker(
        &mut self,
        color: Color,
        from: Position,
        to: Position,
    ) -> Result<(), BoardError> {
        let counts = &mut self.counts[color as usize];
        let source = &mut counts[usize::from(from.0)];
        *source = source.checked_sub(1).ok_or(BoardError::EmptySource(color, from))?;
        counts[usize::from(to.0)] += 1;
        Ok(())
    }

    /// Counts this colour's checkers on a position: 0 to 15.
    pub fn count(&self, color: Color, position: Position) -> u8 {
        self.counts[color as usize][usize::from(position.0)]
    }

    /// Gives this colour's side of the board back: the position of each checker, sorted.
    pub fn checkers(&self, color: Color) -> Vec<Position> {
        let mut checkers = Vec::with_capacity(CHECKERS);
        for position in Position::all() {
            checkers.extend(std::iter::repeat_n(position, self.count(color, position).into()));
        }
        checkers
    }
}

/// Checks one colour's list against the contract, and counts it.
pub(super) fn tally(color: Color, checkers: &[Position]) -> Result<[u8; 26], BoardError> {
    if checkers.len() != CHECKERS {
        return Err(BoardError::CheckerCount(color, checkers.len()));
    }
    if let Some(index) = checkers.windows(2).position(|pair| pair[0] > pair[1]) {
        return Err(BoardError::Unsorted(color, index + 1));
    }
    let mut counts = [0; 26];
    for position in checkers {
        counts[usize::from(position.0)] += 1;
    }
    Ok(counts)
}
