//! Says which expected line, token or word each actual one stands for.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;
use std::time::Instant;

use similar::DiffTag;
use similar::algorithms::{Capture, myers};

use crate::json::{Number, Rules};

/// In bytes. The start of a line is enough to tell what it resembles.
const SAMPLE_LENGTH: usize = 100;

/// Indexes into the expected and the actual units.
pub type Pair = [Option<usize>; 2];

/// What a unit is aligned by.
pub struct Key<'a> {
    pub hash: u64,
    /// For a number under a tolerance.
    pub number: Option<(Number, &'a Rules)>,
    /// For a line.
    pub words: Option<Words>,
}

/// `similar` puts the actual unit on the left.
impl PartialEq for Key<'_> {
    fn eq(&self, expected: &Self) -> bool {
        match (&expected.number, &self.number) {
            _ if self.hash == expected.hash => true,
            (Some((expected, rules)), Some((actual, _))) => rules.numbers_match(expected, actual),
            _ => false,
        }
    }
}

/// A line's words, as one bit for each. Two are "equal" if they share about half.
#[derive(Clone, Copy)]
pub struct Words(u128);

impl Words {
    pub fn of(line: &[u8]) -> Self {
        let sample = line[..line.len().min(SAMPLE_LENGTH)].to_ascii_lowercase();
        let words = sample.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
        let mut bits = 0;
        for word in words.filter(|word| !word.is_empty()) {
            let mut hasher = DefaultHasher::new();
            hasher.write(word);
            bits |= 1 << (hasher.finish() % 128);
        }
        Self(bits)
    }
}

impl PartialEq for Words {
    fn eq(&self, other: &Self) -> bool {
        4 * (self.0 & other.0).count_ones() >= self.0.count_ones() + other.0.count_ones()
    }
}

pub fn pair_up(expected: &[Key], actual: &[Key], deadline: Instant) -> Vec<Pair> {
    let whole = [0..expected.len(), 0..actual.len()];
    let [old_words, new_words] =
        [expected, actual].map(|keys| keys.iter().filter_map(|key| key.words).collect::<Vec<_>>());
    let are_lines = !old_words.is_empty() && !new_words.is_empty();
    let mut shifted = Vec::new();
    for [old, new] in stretches(expected, actual, whole.clone(), deadline) {
        // Where a line was added among changed ones, the others still belong together.
        if are_lines && old.len() != new.len() {
            shifted.extend(
                stretches(&old_words, &new_words, [old, new], deadline)
                    .into_iter()
                    .flat_map(side_by_side),
            );
        } else {
            shifted.extend(side_by_side([old, new]));
        }
    }
    if are_lines && expected.len() != actual.len() {
        return shifted;
    }
    let in_place: Vec<Pair> = side_by_side(whole).collect();
    let is_match = |pair: &Pair| matches!(*pair, [Some(a), Some(b)] if actual[b] == expected[a]);
    let cost = |pairs: &[Pair]| pairs.iter().filter(|pair| !is_match(pair)).count();
    // A grid full of zeros aligns in many ways; shifting must earn its keep.
    if cost(&shifted) < cost(&in_place) { shifted } else { in_place }
}

/// A part of the expected units, and the part of the actual ones that stands for it.
type RangePair = [Range<usize>; 2];

/// Cuts a stretch into the runs that are equal and the gaps between them.
fn stretches<T: PartialEq>(
    expected: &[T],
    actual: &[T],
    [old, new]: RangePair,
    deadline: Instant,
) -> Vec<RangePair> {
    let mut edits = Capture::new();
    // The raw search needs no hash, which things that are only nearly equal do not have.
    let Ok(()) = myers::diff_deadline_raw(
        &mut edits,
        expected,
        old.clone(),
        actual,
        new.clone(),
        Some(deadline),
    );
    let mut stretches = Vec::new();
    let mut done = [old.start, new.start];
    for edit in edits.ops().iter().filter(|edit| edit.tag() == DiffTag::Equal) {
        let run = [edit.old_range(), edit.new_range()];
        stretches.push([done[0]..run[0].start, done[1]..run[1].start]);
        done = [run[0].end, run[1].end];
        stretches.push(run);
    }
    stretches.push([done[0]..old.end, done[1]..new.end]);
    stretches
}

fn side_by_side([mut old, mut new]: RangePair) -> impl Iterator<Item = Pair> {
    (0..old.len().max(new.len())).map(move |_| [old.next(), new.next()])
}
