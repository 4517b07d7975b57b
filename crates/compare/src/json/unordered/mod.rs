//! Pairs the elements of two arrays whose order does not count.
//!
//! Under a tolerance equality is not transitive, so a greedy pairing can miss a perfect one. The
//! work is done in three steps, each on what the one before could not settle:
//!
//! 1. Elements are grouped by all but their numbers, and each group is paired in sorted order.
//! 2. A group is split wherever a gap wider than the tolerance parts its numbers.
//! 3. Each part gets a maximum matching, with its elements as points in space.
//!
//! After a signal everything here returns early, and what it returns means nothing.

mod matching;
mod sort;
mod space;

use crate::cancel;
pub(super) use sort::sort_by;
use space::Space;

use super::{Number, Value};

/// What counts as equal among the elements.
pub(super) trait ElementRules {
    fn equal(&self, expected: &Value, actual: &Value) -> bool;

    /// The numbers that match an expected one must form a range around it, and neither end of that
    /// range may fall as the expected number rises. Its width may vary.
    fn numbers_match(&self, expected: &Number, actual: &Number) -> bool;

    /// A hash that equal values share, provided that numbers which match get the same label.
    fn fingerprint(&self, value: &Value, label: &impl Fn(&Number) -> usize) -> u64;

    /// A value's numbers, in such an order that those of equal values match one by one.
    fn coordinates<'a>(&self, value: &'a Value) -> Vec<&'a Number>;
}

/// The indexes of the elements that have no partner when as many as possible have one.
#[derive(Default)]
pub(super) struct Leftovers {
    pub expected: Vec<usize>,
    pub actual: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Element<'a> {
    fingerprint: u64,
    value: &'a Value,
    index: usize,
}

/// The expected and the actual elements with one fingerprint, sorted.
type Group<'a> = [&'a [Element<'a>]; 2];

pub(super) fn all_pair_up(rules: &impl ElementRules, expected: &[Value], actual: &[Value]) -> bool {
    let sides = [expected, actual].map(|values| by_shape(rules, values));
    let groups = groups(&sides);
    groups.iter().all(|[expected, actual]| expected.len() == actual.len())
        && groups.iter().all(|&group| pair_group(rules, group).expected.is_empty())
        && !cancel::is_requested()
}

pub(super) fn unpaired(
    rules: &impl ElementRules,
    expected: &[Value],
    actual: &[Value],
) -> Leftovers {
    let sides = [expected, actual].map(|values| by_shape(rules, values));
    let mut unpaired = Leftovers::default();
    for group in groups(&sides) {
        unpaired.add(pair_group(rules, group));
    }
    unpaired.expected.sort_unstable();
    unpaired.actual.sort_unstable();
    unpaired
}

impl Leftovers {
    fn add(&mut self, more: Self) {
        self.expected.extend(more.expected);
        self.actual.extend(more.actual);
    }
}

fn by_shape<'a>(rules: &impl ElementRules, values: &'a [Value]) -> Vec<Element<'a>> {
    by_fingerprint(values.iter().enumerate(), |value| rules.fingerprint(value, &|_| 0))
}

fn by_fingerprint<'a>(
    values: impl Iterator<Item = (usize, &'a Value)>,
    fingerprint: impl Fn(&Value) -> u64,
) -> Vec<Element<'a>> {
    let mut elements = Vec::new();
    for (index, value) in values {
        if cancel::is_requested() {
            break;
        }
        elements.push(Element { fingerprint: fingerprint(value), value, index });
    }
    sort_by(&mut elements, Element::cmp);
    elements
}

fn groups<'a>(sides: &'a [Vec<Element<'a>>; 2]) -> Vec<Group<'a>> {
    let mut groups = Vec::new();
    let mut expected = &sides[0][..];
    let mut actual = &sides[1][..];
    while let Some(next) = expected.first().into_iter().chain(actual.first()).min()
        && !cancel::is_requested()
    {
        let fingerprint = next.fingerprint;
        groups.push([take_run(&mut expected, fingerprint), take_run(&mut actual, fingerprint)]);
    }
    groups
}

/// Takes the elements with this fingerprint off the front.
fn take_run<'a>(elements: &mut &'a [Element<'a>], fingerprint: u64) -> &'a [Element<'a>] {
    let length = elements.iter().take_while(|element| element.fingerprint == fingerprint).count();
    let (run, rest) = elements.split_at(length);
    *elements = rest;
    run
}

fn pair_group(rules: &impl ElementRules, group: Group) -> Leftovers {
    let unpaired = pair_in_order(rules, group);
    // On a line, pairing in sorted order is already the best there is.
    let is_line = group.into_iter().flatten().all(|one| matches!(one.value, Value::Number(_)));
    let is_one_pair = group.iter().all(|side| side.len() == 1);
    if unpaired.expected.is_empty() || unpaired.actual.is_empty() || is_line || is_one_pair {
        return unpaired;
    }
    let sides = by_cluster(rules, group);
    let mut unpaired = Leftovers::default();
    for part in groups(&sides) {
        unpaired.add(pair_in_space(rules, part));
    }
    unpaired
}

fn pair_in_order(rules: &impl ElementRules, [mut expected, mut actual]: Group) -> Leftovers {
    let mut unpaired = Leftovers::default();
    while let ([a, later_expected @ ..], [b, later_actual @ ..]) = (expected, actual)
        && !cancel::is_requested()
    {
        if rules.equal(a.value, b.value) {
            expected = later_expected;
            actual = later_actual;
        } else if a.value < b.value {
            unpaired.expected.push(a.index);
            expected = later_expected;
        } else {
            unpaired.actual.push(b.index);
            actual = later_actual;
        }
    }
    unpaired.expected.extend(expected.iter().map(|element| element.index));
    unpaired.actual.extend(actual.iter().map(|element| element.index));
    unpaired
}

/// Fingerprints a group afresh, so that numbers count as far as they can. A *cluster* is a run of
/// the sorted numbers in which each matches the next, so no two from different clusters match.
fn by_cluster<'a>(rules: &impl ElementRules, group: Group<'a>) -> [Vec<Element<'a>>; 2] {
    let mut numbers = Vec::new();
    for element in group.into_iter().flatten().take_while(|_| !cancel::is_requested()) {
        numbers.extend(rules.coordinates(element.value));
    }
    sort_by(&mut numbers, Ord::cmp);
    let either_matches = |a, b| rules.numbers_match(a, b) || rules.numbers_match(b, a);
    let clusters = numbers.chunk_by(|a, b| !cancel::is_requested() && either_matches(a, b));
    let starts: Vec<&Number> = clusters.map(|cluster| cluster[0]).collect();
    let cluster_of = |number: &Number| starts.partition_point(|&start| start <= number);
    group.map(|side| {
        let values = side.iter().map(|element| (element.index, element.value));
        by_fingerprint(values, |value| rules.fingerprint(value, &cluster_of))
    })
}

fn pair_in_space(rules: &impl ElementRules, group: Group) -> Leftovers {
    let [expected, actual] = group;
    if expected.len().max(actual.len()) == 1 || expected.is_empty() || actual.is_empty() {
        return pair_in_order(rules, group);
    }
    let [queries, points] = group.map(|side| {
        let side = side.iter().take_while(|_| !cancel::is_requested());
        side.map(|element| rules.coordinates(element.value)).collect::<Vec<_>>()
    });
    let Some(space) = Space::new(&queries, &points, |a, b| rules.numbers_match(a, b)) else {
        return Leftovers::default();
    };
    // Coordinates only rule pairs out. Whether a pair is equal is for the rules alone to say.
    let fits = |query: usize, point: usize| rules.equal(expected[query].value, actual[point].value);
    let matching = matching::maximum(&space, fits);
    Leftovers {
        expected: without_partner(expected, &matching.point_of),
        actual: without_partner(actual, &matching.query_of),
    }
}

fn without_partner(elements: &[Element], partners: &[Option<usize>]) -> Vec<usize> {
    let alone = elements.iter().zip(partners).filter(|(_, partner)| partner.is_none());
    alone.map(|(element, _)| element.index).collect()
}
