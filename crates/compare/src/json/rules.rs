//! What counts as equal. This alone decides a verdict; the diff only explains it.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::cancel;
use serde::Serialize;

use super::unordered::{self, ElementRules};
use super::{Number, Pattern, Value};

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Rules {
    pub tolerance: Option<Number>,
    /// A share of the expected number. Unordered arrays pair up rightly only if it is at most 1.
    pub relative_tolerance: Option<Number>,
    /// Arrays in each reply whose order does not count.
    pub unordered: Vec<Pattern>,
    /// Keys that an expected object lacks are ignored. It follows from the way of comparing.
    #[serde(skip)]
    pub is_subset: bool,
}

impl Rules {
    /// After a signal this gives up, and its answer means nothing.
    pub fn equal(&self, expected: &[Value], actual: &[Value]) -> bool {
        let scope = self.at_reply();
        expected.len() == actual.len()
            && expected.iter().zip(actual).all(|(a, b)| scope.equal(a, b))
    }

    /// Whether values that are not equal as JSON can pass.
    pub fn is_loose(&self) -> bool {
        self.has_tolerance() || !self.unordered.is_empty() || self.is_subset
    }

    pub fn has_tolerance(&self) -> bool {
        self.tolerance.is_some() || self.relative_tolerance.is_some()
    }

    /// Either tolerance is enough. The relative one makes the order of the arguments matter.
    pub(crate) fn numbers_match(&self, expected: &Number, actual: &Number) -> bool {
        if let Some(tolerance) = &self.tolerance
            && expected.is_within(tolerance, actual)
        {
            return true;
        }
        if let Some(share) = &self.relative_tolerance
            && expected.is_within_share(share, actual)
        {
            return true;
        }
        expected == actual
    }

    pub(super) fn at_reply(&self) -> Scope<'_> {
        let patterns = self.unordered.iter().map(|pattern| &pattern.0[..]).collect();
        let tolerances = if self.has_tolerance() { Some(self) } else { None };
        Scope { tolerances, patterns, is_subset: self.is_subset }
    }
}

/// The rules as they apply at one place in a reply.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    /// `None` where numbers must be equal.
    tolerances: Option<&'a Rules>,
    /// What is left of each pattern that matches the path so far.
    patterns: Vec<&'a [String]>,
    pub is_subset: bool,
}

impl Scope<'_> {
    pub fn is_unordered(&self) -> bool {
        self.patterns.iter().any(|rest| rest.is_empty())
    }

    pub fn exact(self) -> Self {
        Self { tolerances: None, ..self }
    }

    /// Plain `==` is all that applies, here and further in.
    fn is_strict(&self) -> bool {
        self.tolerances.is_none() && self.patterns.is_empty() && !self.is_subset
    }

    fn descend(&self, matches: impl Fn(&str) -> bool) -> Self {
        let mut patterns = Vec::new();
        for pattern in &self.patterns {
            if let [head, rest @ ..] = pattern
                && (head == "*" || matches(head))
            {
                patterns.push(rest);
            }
        }
        Self { patterns, ..*self }
    }

    pub fn at_key(&self, key: &str) -> Self {
        self.descend(|segment| segment == key)
    }

    /// Indexes mean nothing in an unordered array, so only `*` leads into one.
    pub fn at_index(&self, index: usize) -> Self {
        self.descend(|segment| !self.is_unordered() && segment.parse() == Ok(index))
    }

    fn arrays_equal(&self, expected: &[Value], actual: &[Value]) -> bool {
        if expected.len() != actual.len() {
            return false;
        }
        if self.is_unordered() {
            return unordered::all_pair_up(&self.at_index(0), expected, actual);
        }
        let mut pairs = expected.iter().zip(actual).enumerate();
        pairs.all(|(index, (a, b))| self.at_index(index).equal(a, b))
    }

    fn collect_numbers<'v>(&self, value: &'v Value, numbers: &mut Vec<&'v Number>) {
        match value {
            _ if cancel::is_requested() => {}
            Value::Number(number) => numbers.push(number),
            Value::Array(items) if self.is_unordered() => {
                self.at_index(0).collect_columns(items, numbers);
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.at_index(index).collect_numbers(item, numbers);
                }
            }
            Value::Object(members) if !self.is_subset => {
                for (key, member) in members {
                    self.at_key(key).collect_numbers(member, numbers);
                }
            }
            _ => {}
        }
    }

    /// The first number of every item, sorted, then the second, and so on. If two lists of numbers
    /// match in some order, they match when both are sorted.
    fn collect_columns<'v>(&self, items: &'v [Value], numbers: &mut Vec<&'v Number>) {
        let mut cells = Vec::new();
        for item in items {
            cells.extend(self.coordinates(item).into_iter().enumerate());
        }
        unordered::sort_by(&mut cells, Ord::cmp);
        numbers.extend(cells.into_iter().map(|(_, number)| number));
    }
}

impl ElementRules for Scope<'_> {
    fn equal(&self, expected: &Value, actual: &Value) -> bool {
        if self.is_strict() {
            return expected == actual;
        }
        if cancel::is_requested() {
            return false;
        }
        match (expected, actual) {
            (Value::Number(a), Value::Number(b)) => self.numbers_match(a, b),
            (Value::Array(a), Value::Array(b)) => self.arrays_equal(a, b),
            (Value::Object(a), Value::Object(_)) if self.is_subset => a
                .iter()
                .all(|(key, a)| actual.get(key).is_some_and(|b| self.at_key(key).equal(a, b))),
            (Value::Object(a), Value::Object(b)) => {
                a.len() == b.len()
                    && a.iter().zip(b).all(|((key, a), (other_key, b))| {
                        key == other_key && self.at_key(key).equal(a, b)
                    })
            }
            _ => expected == actual,
        }
    }

    fn numbers_match(&self, expected: &Number, actual: &Number) -> bool {
        match self.tolerances {
            Some(rules) => rules.numbers_match(expected, actual),
            None => expected == actual,
        }
    }

    fn fingerprint(&self, value: &Value, label: &impl Fn(&Number) -> usize) -> u64 {
        let mut hasher = DefaultHasher::new();
        match value {
            _ if cancel::is_requested() => {}
            _ if self.is_strict() => value.hash(&mut hasher),
            Value::Number(number) if self.tolerances.is_some() => label(number).hash(&mut hasher),
            Value::Array(items) => {
                let of_item = |(index, item)| self.at_index(index).fingerprint(item, label);
                let mut parts: Vec<u64> = items.iter().enumerate().map(of_item).collect();
                if self.is_unordered() {
                    parts.sort_unstable();
                }
                parts.hash(&mut hasher);
            }
            // Equal objects need share no key.
            Value::Object(_) if self.is_subset => {}
            Value::Object(members) => {
                for (key, member) in members {
                    (key, self.at_key(key).fingerprint(member, label)).hash(&mut hasher);
                }
            }
            _ => value.hash(&mut hasher),
        }
        hasher.finish()
    }

    fn coordinates<'v>(&self, value: &'v Value) -> Vec<&'v Number> {
        let mut numbers = Vec::new();
        self.collect_numbers(value, &mut numbers);
        numbers
    }
}
