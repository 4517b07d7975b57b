//! Pairs the elements of two arrays whose order does not count.
//!
//! Under a tolerance equality is not transitive, so a greedy pairing can miss a perfect one.
//! Sorting finds most pairs, and augmenting paths find the rest.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::time::Instant;

use super::{Value, rules::Scope};

pub(super) fn all_pair_up(scope: &Scope, expected: &[Value], actual: &[Value]) -> bool {
    let mut pairing = Pairing::greedy(scope, expected, actual);
    pairing.unpaired().into_iter().all(|left| pairing.augment(left))
}

/// The indexes of the expected and of the actual elements that have no partner.
pub(super) fn leftovers(
    scope: &Scope,
    expected: &[Value],
    actual: &[Value],
    deadline: Instant,
) -> [Vec<usize>; 2] {
    let mut pairing = Pairing::greedy(scope, expected, actual);
    for left in pairing.unpaired().into_iter().take_while(|_| Instant::now() < deadline) {
        pairing.augment(left);
    }
    [&pairing.left, &pairing.right].map(|side| {
        let alone = side.iter().filter(|element| element.partner.is_none());
        let mut indexes: Vec<usize> = alone.map(|element| element.index).collect();
        indexes.sort_unstable();
        indexes
    })
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Element<'a> {
    fingerprint: u64,
    value: &'a Value,
    index: usize,
    partner: Option<usize>,
}

struct Pairing<'a> {
    scope: &'a Scope<'a>,
    left: Vec<Element<'a>>,
    right: Vec<Element<'a>>,
}

impl<'a> Pairing<'a> {
    fn greedy(scope: &'a Scope, expected: &'a [Value], actual: &'a [Value]) -> Self {
        let [mut left, mut right] = [expected, actual].map(|values| {
            let element = |(index, value)| Element {
                fingerprint: scope.fingerprint(value),
                value,
                index,
                partner: None,
            };
            let mut side: Vec<Element> = values.iter().enumerate().map(element).collect();
            side.sort_unstable();
            side
        });
        let (mut l, mut r) = (0, 0);
        while let (Some(a), Some(b)) = (left.get_mut(l), right.get_mut(r)) {
            if a.fingerprint == b.fingerprint && scope.equal(a.value, b.value) {
                (a.partner, b.partner) = (Some(r), Some(l));
                (l, r) = (l + 1, r + 1);
            } else if a < b {
                l += 1;
            } else {
                r += 1;
            }
        }
        Self { scope, left, right }
    }

    fn unpaired(&self) -> Vec<usize> {
        (0..self.left.len()).filter(|&left| self.left[left].partner.is_none()).collect()
    }

    fn candidates(&self, fingerprint: u64) -> Range<usize> {
        self.right.partition_point(|element| element.fingerprint < fingerprint)
            ..self.right.partition_point(|element| element.fingerprint <= fingerprint)
    }

    /// Finds `start` a partner, changing other pairs if need be.
    fn augment(&mut self, start: usize) -> bool {
        // On a line, pairing in sorted order is already the best there is.
        if matches!(self.left[start].value, Value::Number(_)) {
            return false;
        }
        let mut unseen: Vec<usize> = self.candidates(self.left[start].fingerprint).collect();
        if unseen.iter().all(|&right| self.right[right].partner.is_some()) {
            return false;
        }
        let mut reached_from = HashMap::new();
        let mut queue = VecDeque::from([start]);
        while let Some(left) = queue.pop_front() {
            let fits = |right: &mut usize| {
                self.scope.equal(self.left[left].value, self.right[*right].value)
            };
            for right in unseen.extract_if(.., fits).collect::<Vec<_>>() {
                reached_from.insert(right, left);
                if let Some(partner) = self.right[right].partner {
                    queue.push_back(partner);
                    continue;
                }
                let mut free = Some(right);
                while let Some(right) = free {
                    let left = reached_from[&right];
                    self.right[right].partner = Some(left);
                    free = self.left[left].partner.replace(right);
                }
                return true;
            }
        }
        false
    }
}
