//! What counts as equal. This alone decides a verdict; the diff only explains it.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Number, Pattern, Value, unordered};

#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub tolerance: Option<Number>,
    /// Arrays in each reply whose order does not count.
    pub unordered: Vec<Pattern>,
}

impl Rules {
    pub fn equal(&self, expected: &[Value], actual: &[Value]) -> bool {
        let scope = self.at_reply();
        expected.len() == actual.len()
            && expected.iter().zip(actual).all(|(a, b)| scope.equal(a, b))
    }

    pub(super) fn at_reply(&self) -> Scope<'_> {
        let patterns = self.unordered.iter().map(|pattern| &pattern.0[..]).collect();
        Scope { tolerance: self.tolerance.as_ref(), patterns }
    }
}

/// The rules as they apply at one place in a reply.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    tolerance: Option<&'a Number>,
    /// What is left of each pattern that matches the path so far.
    patterns: Vec<&'a [String]>,
}

impl Scope<'_> {
    pub fn is_unordered(&self) -> bool {
        self.patterns.iter().any(|rest| rest.is_empty())
    }

    pub fn exact(self) -> Self {
        Self { tolerance: None, ..self }
    }

    fn descend(&self, matches: impl Fn(&str) -> bool) -> Self {
        let heads = self.patterns.iter().filter_map(|rest| rest.split_first());
        let patterns = heads.filter(|(head, _)| *head == "*" || matches(head));
        Self { tolerance: self.tolerance, patterns: patterns.map(|(_, rest)| rest).collect() }
    }

    pub fn at_key(&self, key: &str) -> Self {
        self.descend(|segment| segment == key)
    }

    /// Indexes mean nothing in an unordered array, so only `*` leads into one.
    pub fn at_index(&self, index: usize) -> Self {
        self.descend(|segment| !self.is_unordered() && segment.parse() == Ok(index))
    }

    pub fn equal(&self, expected: &Value, actual: &Value) -> bool {
        if self.tolerance.is_none() && self.patterns.is_empty() {
            return expected == actual;
        }
        match (expected, actual) {
            (Value::Number(a), Value::Number(b)) => {
                a == b || self.tolerance.is_some_and(|tolerance| a.is_within(tolerance, b))
            }
            (Value::Array(a), Value::Array(b)) if a.len() != b.len() => false,
            (Value::Array(a), Value::Array(b)) if self.is_unordered() => {
                unordered::all_pair_up(&self.at_index(0), a, b)
            }
            (Value::Array(a), Value::Array(b)) => {
                a.iter().zip(b).enumerate().all(|(index, (a, b))| self.at_index(index).equal(a, b))
            }
            (Value::Object(a), Value::Object(b)) => {
                a.len() == b.len()
                    && a.iter()
                        .zip(b)
                        .all(|(a, b)| a.0 == b.0 && self.at_key(&a.0).equal(&a.1, &b.1))
            }
            _ => expected == actual,
        }
    }

    /// A hash that all values equal to this one share.
    pub fn fingerprint(&self, value: &Value) -> u64 {
        let mut hasher = DefaultHasher::new();
        match value {
            _ if self.tolerance.is_none() && self.patterns.is_empty() => value.hash(&mut hasher),
            Value::Number(_) if self.tolerance.is_some() => {}
            Value::Array(items) => {
                let each = |(index, item)| self.at_index(index).fingerprint(item);
                let mut parts: Vec<u64> = items.iter().enumerate().map(each).collect();
                if self.is_unordered() {
                    parts.sort_unstable();
                }
                parts.hash(&mut hasher);
            }
            Value::Object(members) => {
                for (key, value) in members {
                    (key, self.at_key(key).fingerprint(value)).hash(&mut hasher);
                }
            }
            _ => value.hash(&mut hasher),
        }
        hasher.finish()
    }
}
