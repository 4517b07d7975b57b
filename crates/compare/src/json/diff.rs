//! Explains how two streams differ: one difference for each changed, missing or extra value.

use std::ops::Range;
use std::time::{Duration, Instant};

use crate::cancel;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, DiffTag};

use super::unordered::{self, ElementRules};
use super::{Rules, Step, Value, path, rules::Scope, value::quoted};

/// For aligning all arrays of one comparison. Past it they are compared index by index.
const ALIGNMENT_TIME: Duration = Duration::from_millis(300);
const KEPT_DIFFERENCES: usize = 20;
const SHOWN_WIDTH: usize = 72;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Changed,
    Missing,
    Extra,
}

#[derive(Debug)]
pub struct Mismatch<'a> {
    /// Counts from 1.
    pub reply: usize,
    /// Leads into the expected reply; the last step of an extra value is its place in the actual.
    pub path: Vec<Step>,
    pub expected: Option<&'a Value>,
    pub actual: Option<&'a Value>,
    /// The neighbours, as text to put before and after the value.
    pub context: [String; 2],
}

impl Mismatch<'_> {
    pub fn change(&self) -> Change {
        match (self.expected, self.actual) {
            (Some(_), Some(_)) => Change::Changed,
            (Some(_), None) => Change::Missing,
            _ => Change::Extra,
        }
    }

    pub fn place(&self) -> String {
        path::readable(&self.path)
    }

    /// Both values on a line each. Long strings and numbers are cut around where they part.
    pub fn shown(&self) -> [String; 2] {
        let (a, b) = match (self.expected, self.actual) {
            (Some(a @ Value::String(_)), Some(b @ Value::String(_)))
            | (Some(a @ Value::Number(_)), Some(b @ Value::Number(_))) => {
                (a.to_string(), b.to_string())
            }
            (a, b) => return [a, b].map(|v| v.map(|v| v.brief(SHOWN_WIDTH)).unwrap_or_default()),
        };
        if a.len().max(b.len()) <= SHOWN_WIDTH {
            return [a, b];
        }
        let same = a.chars().zip(b.chars()).take_while(|(a, b)| a == b);
        let parting: usize = same.map(|(c, _)| c.len_utf8()).sum();
        [a, b]
            .map(|side| text::clip_start(&side[..parting], 24) + &text::clip(&side[parting..], 40))
    }
}

/// The first differences, and how many there are in all: none exactly when [`Rules::equal`].
/// After a signal this gives up, and its answer means nothing.
pub fn diff<'a>(
    rules: &Rules,
    expected: &'a [Value],
    actual: &'a [Value],
) -> (Vec<Mismatch<'a>>, usize) {
    let deadline = Instant::now() + ALIGNMENT_TIME;
    let mut walk = Walk { path: Vec::new(), found: Vec::new(), total: 0, deadline };
    let scope = rules.at_reply();
    walk.visit_sequence(&|_| scope.clone(), expected, actual);
    (walk.found, walk.total)
}

struct Walk<'a> {
    /// Starts with the reply's index.
    path: Vec<Step>,
    found: Vec<Mismatch<'a>>,
    total: usize,
    deadline: Instant,
}

/// The array that an element belongs to, and the part of it that the element takes up.
type Among<'a> = Option<(&'a [Value], Range<usize>)>;

impl<'a> Walk<'a> {
    fn visit(&mut self, step: Step, scope: &Scope, pair: [Option<&'a Value>; 2], among: Among) {
        if cancel::is_requested() {
            return;
        }
        self.path.push(step);
        match pair {
            // Asking first whether they are equal would pair them twice.
            [Some(Value::Array(a)), Some(Value::Array(b))] if scope.is_unordered() => {
                self.visit_set(&scope.at_index(0), a, b);
            }
            [Some(a), Some(b)] if scope.equal(a, b) => {}
            [Some(Value::Array(a)), Some(Value::Array(b))] => {
                self.visit_sequence(&|index| scope.at_index(index), a, b);
            }
            [Some(a @ Value::Object(members)), Some(b @ Value::Object(others))] => {
                let extra =
                    others.iter().filter(|(key, _)| !scope.is_subset && a.get(key).is_none());
                for (key, _) in members.iter().chain(extra) {
                    let pair = [a.get(key), b.get(key)];
                    self.visit(Step::Key(key.clone()), &scope.at_key(key), pair, None);
                }
            }
            [expected, actual] => self.record(expected, actual, among),
        }
        self.path.pop();
    }

    fn visit_set(&mut self, scope: &Scope, expected: &'a [Value], actual: &'a [Value]) {
        let unpaired = unordered::unpaired(scope, expected, actual);
        for index in unpaired.expected {
            self.visit(Step::Index(index), scope, [Some(&expected[index]), None], None);
        }
        for index in unpaired.actual {
            self.visit(Step::Index(index), scope, [None, Some(&actual[index])], None);
        }
    }

    fn visit_sequence<'s>(
        &mut self,
        scope: &dyn Fn(usize) -> Scope<'s>,
        expected: &'a [Value],
        actual: &'a [Value],
    ) {
        for (old, new) in align(scope, expected, actual, self.deadline) {
            for offset in 0..old.len().max(new.len()) {
                let counterpart = actual[new.clone()].get(offset);
                if offset < old.len() {
                    let index = old.start + offset;
                    let pair = [Some(&expected[index]), counterpart];
                    let among = Some((expected, index..index + 1));
                    self.visit(Step::Index(index), &scope(index), pair, among);
                } else {
                    let index = new.start + offset;
                    let among = Some((expected, old.end..old.end));
                    self.visit(Step::Index(index), &scope(index), [None, counterpart], among);
                }
            }
        }
    }

    fn record(&mut self, expected: Option<&'a Value>, actual: Option<&'a Value>, among: Among) {
        self.total += 1;
        if self.found.len() < KEPT_DIFFERENCES
            && let [Step::Index(reply), path @ ..] = &self.path[..]
        {
            let context = context(path, among);
            self.found.push(Mismatch {
                reply: reply + 1,
                path: path.to_vec(),
                expected,
                actual,
                context,
            });
        }
    }
}

/// A part of the expected array, and the part of the actual one that stands for it.
type Stretch = (Range<usize>, Range<usize>);

/// Cuts both arrays into stretches to be compared element by element.
fn align<'s>(
    scope: &dyn Fn(usize) -> Scope<'s>,
    expected: &[Value],
    actual: &[Value],
    deadline: Instant,
) -> Vec<Stretch> {
    // There is only one way to align these, and comparing them may be slow.
    if expected.len() == 1 && actual.len() == 1 {
        return vec![(0..1, 0..1)];
    }
    let same = |&(a, b): &(usize, usize)| scope(a).equal(&expected[a], &actual[b]);
    let start = (0..expected.len()).zip(0..actual.len()).take_while(same).count();
    let tail =
        (start..expected.len()).rev().zip((start..actual.len()).rev()).take_while(same).count();
    let old = start..expected.len() - tail;
    let new = start..actual.len() - tail;
    let in_place = vec![(old.clone(), new.clone())];
    if old.is_empty() || new.is_empty() || Instant::now() >= deadline {
        return in_place;
    }

    let [a, b] = [(expected, old.clone()), (actual, new.clone())].map(|(values, range)| {
        let print = |index: usize| scope(index).exact().fingerprint(&values[index], &|_| 0);
        range.map(print).collect::<Vec<u64>>()
    });
    let edits = similar::capture_diff_slices_deadline(Algorithm::Myers, &a, &b, Some(deadline));
    let changes = edits.iter().filter(|edit| edit.tag() != DiffTag::Equal);
    let aligned: usize =
        changes.map(|edit| edit.old_range().len().max(edit.new_range().len())).sum();
    let unaligned = old.clone().zip(new.clone()).filter(|pair| !same(pair)).count();
    // A grid full of zeros aligns in many ways; shifting must earn its keep.
    if unaligned + old.len().abs_diff(new.len()) <= aligned {
        return in_place;
    }
    stretches(&edits, start)
}

/// The stretches that the edits cover, one after another from `start` in both arrays.
fn stretches(edits: &[DiffOp], start: usize) -> Vec<Stretch> {
    let mut stretches = Vec::new();
    let mut old = start..start;
    let mut new = start..start;
    for edit in edits {
        old = old.end..old.end + edit.old_range().len();
        new = new.end..new.end + edit.new_range().len();
        stretches.push((old.clone(), new.clone()));
    }
    stretches
}

fn context(path: &[Step], among: Among) -> [String; 2] {
    let (Some((items, taken)), [parents @ .., _]) = (among, path) else {
        return Default::default();
    };
    let key = match parents.last() {
        Some(Step::Key(key)) => format!("{}: ", quoted(&text::clip(key, 30))),
        _ => String::new(),
    };
    [key + &text_before(&items[..taken.start]), text_after(&items[taken.end..])]
}

/// The opening bracket and the last few of the earlier elements.
fn text_before(earlier: &[Value]) -> String {
    let hidden = earlier.len().saturating_sub(3);
    let mut text = String::from(if hidden > 0 { "[ …" } else { "[" });
    for item in &earlier[hidden..] {
        text += &format!(" {},", item.brief(20));
    }
    text
}

/// The first few of the later elements and the closing bracket.
fn text_after(later: &[Value]) -> String {
    if later.is_empty() {
        return "]".into();
    }
    let mut shown: Vec<String> = later.iter().take(2).map(|item| item.brief(20)).collect();
    if shown.len() < later.len() {
        shown.push("…".into());
    }
    format!("{} ]", shown.join(", "))
}
