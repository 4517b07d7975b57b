//! Finds the first lines, tokens or words that differ.
//!
//! What matches is skipped in one pass. Only a window after each difference is aligned, so the
//! size of the outputs sets neither the memory used nor the work of aligning.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;
use std::time::{Duration, Instant};

use super::pairing::{self, Key, Words};
use super::{compare, split};
use crate::json::{Number, Rules};

const ALIGNMENT_TIME: Duration = Duration::from_millis(300);
/// The search ends once it has found this many changes.
const ENOUGH_CHANGES: usize = 200;
/// Aligning compares each number many times, so a longer one is aligned by its spelling.
const LONGEST_ALIGNED_NUMBER: usize = 100;

#[derive(Clone, Copy)]
pub enum Unit<'a> {
    /// A line whose line break does not count.
    TextLine,
    ExactLine,
    Token(&'a Rules),
    Word,
}

/// The bytes of one unit in the expected and in the actual output. The side that lacks the unit
/// has an empty range, at the end of the unit before.
pub type ChangedUnit = [Range<usize>; 2];

pub struct ChangedUnits {
    pub found: Vec<ChangedUnit>,
    /// The search ended before the outputs did.
    pub stopped_early: bool,
}

impl<'a> Unit<'a> {
    fn next(self, bytes: &[u8], from: usize) -> Option<Range<usize>> {
        match self {
            Self::TextLine | Self::ExactLine => split::next_line(bytes, from),
            Self::Token(_) => split::next_token(bytes, from),
            Self::Word => split::next_word(bytes, from),
        }
    }

    fn matches(self, expected: &[u8], actual: &[u8]) -> bool {
        match self {
            Self::TextLine => split::text_and_break(expected).0 == split::text_and_break(actual).0,
            Self::Token(rules) => compare::tokens_match(rules, expected, actual),
            Self::ExactLine | Self::Word => expected == actual,
        }
    }

    /// White space is left out, so that lines which differ only in it are shown together.
    fn key(self, bytes: &[u8]) -> Key<'a> {
        let mut hasher = DefaultHasher::new();
        for token in split::tokens(bytes) {
            hasher.write(token);
        }
        let mut key = Key { hash: hasher.finish(), number: None, words: None };
        if matches!(self, Self::TextLine | Self::ExactLine) {
            key.words = Some(Words::of(bytes));
        }
        if let Self::Token(rules) = self
            && rules.has_tolerance()
            && bytes.len() <= LONGEST_ALIGNED_NUMBER
        {
            key.number = Number::from_plain_text(bytes).map(|number| (number, rules));
        }
        key
    }

    fn window_size(self) -> usize {
        // Only the start of a line's changes is ever shown.
        if matches!(self, Self::Word) { 200 } else { 2000 }
    }

    fn window(self, bytes: &[u8], from: usize) -> Vec<Range<usize>> {
        let units =
            std::iter::successors(self.next(bytes, from), |last| self.next(bytes, last.end));
        units.take(self.window_size()).collect()
    }
}

pub fn changes(unit: Unit, sides: [&[u8]; 2]) -> ChangedUnits {
    let mut search = ChangeSearch { unit, sides, offsets: [0, 0], found: Vec::new() };
    let mut differs = search.skip_matches();
    let deadline = Instant::now() + ALIGNMENT_TIME;
    while differs {
        search.read_window(deadline);
        differs = search.skip_matches();
        if search.found.len() >= ENOUGH_CHANGES || Instant::now() >= deadline {
            break;
        }
    }
    ChangedUnits { found: search.found, stopped_early: differs }
}

struct ChangeSearch<'a> {
    unit: Unit<'a>,
    sides: [&'a [u8]; 2],
    /// The end of the last unit read from each side.
    offsets: [usize; 2],
    found: Vec<ChangedUnit>,
}

impl ChangeSearch<'_> {
    fn matches(&self, [a, b]: &ChangedUnit) -> bool {
        let [expected, actual] = self.sides;
        !a.is_empty()
            && !b.is_empty()
            && self.unit.matches(&expected[a.clone()], &actual[b.clone()])
    }

    /// Says whether it stopped at a difference.
    fn skip_matches(&mut self) -> bool {
        loop {
            let next = [0, 1].map(|side| self.unit.next(self.sides[side], self.offsets[side]));
            match next {
                [None, None] => return false,
                [Some(a), Some(b)] if self.matches(&[a.clone(), b.clone()]) => {
                    self.offsets = [a.end, b.end];
                }
                _ => return true,
            }
        }
    }

    fn read_window(&mut self, deadline: Instant) {
        let Self { unit, sides, offsets, .. } = *self;
        let windows = [0, 1].map(|side| unit.window(sides[side], offsets[side]));
        let [expected, actual] = [0, 1].map(|side| {
            windows[side]
                .iter()
                .map(|range| unit.key(&sides[side][range.clone()]))
                .collect::<Vec<_>>()
        });
        let mut pairs = pairing::pair_up(&expected, &actual, deadline);
        // A unit near the edge may have its partner just beyond it.
        if expected.len().max(actual.len()) == unit.window_size() {
            pairs.truncate(unit.window_size() / 2);
        }
        for pair in pairs {
            let change = [0, 1].map(|side| match pair[side] {
                Some(index) => windows[side][index].clone(),
                None => self.offsets[side]..self.offsets[side],
            });
            self.offsets = [change[0].end, change[1].end];
            if !self.matches(&change) {
                self.found.push(change);
            }
        }
    }
}
