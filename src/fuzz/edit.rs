//! Changes to inputs of any protocol, as plain JSON: random ones to explore, smaller ones to shrink.

use std::ops::Range;

use compare::json::Value;
use fastrand::Rng;

/// Each step is the index of an element or of a member. The root is the stream, as an array.
type Route = Vec<usize>;

fn children(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(members) => members.iter().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    }
}

/// Every value in a tree, outermost first.
fn nodes(root: &Value) -> Vec<(Route, &Value)> {
    let mut nodes = vec![(Route::new(), root)];
    let mut next = 0;
    while let Some((route, value)) = nodes.get(next).cloned() {
        for (index, child) in children(value).into_iter().enumerate() {
            nodes.push(([&route[..], &[index]].concat(), child));
        }
        next += 1;
    }
    nodes
}

fn value_at<'a>(root: &'a mut Value, route: &[usize]) -> &'a mut Value {
    let mut value = root;
    for &index in route {
        value = match value {
            Value::Array(items) => &mut items[index],
            Value::Object(members) => &mut members[index].1,
            leaf => leaf,
        };
    }
    value
}

fn is_same_type(a: &Value, b: &Value) -> bool {
    std::mem::discriminant(a) == std::mem::discriminant(b)
}

fn without<T: Clone>(items: &[T], range: &Range<usize>) -> Box<[T]> {
    [&items[..range.start], &items[range.end..]].concat().into()
}

fn into_stream(root: Value) -> Vec<Value> {
    if let Value::Array(values) = root { values.into() } else { vec![root] }
}

pub enum Cut {
    Remove(Range<usize>),
    /// A value gives way to one that it holds.
    Hoist(usize),
    Replace(Value),
}

/// The ways to make a stream smaller, boldest first. Each takes something away, so shrinking ends.
pub struct Cuts {
    root: Value,
    pub cuts: Vec<(Route, Cut)>,
}

impl Cuts {
    pub fn of(stream: &[Value]) -> Self {
        let root = Value::Array(stream.into());
        let mut cuts = Vec::new();
        for (route, value) in nodes(&root) {
            let is_root = route.is_empty();
            let mut here = removals(value, is_root);
            if !is_root {
                here.extend(hoists(value));
            }
            here.extend(simpler_values(value).into_iter().map(Cut::Replace));
            cuts.extend(here.into_iter().map(|cut| (route.clone(), cut)));
        }
        Self { root, cuts }
    }

    pub fn apply(&self, index: usize) -> Vec<Value> {
        let (route, cut) = &self.cuts[index];
        let mut root = self.root.clone();
        let place = value_at(&mut root, route);
        *place = match (cut, &*place) {
            (Cut::Remove(range), Value::Array(items)) => Value::Array(without(items, range)),
            (Cut::Remove(range), Value::Object(members)) => Value::Object(without(members, range)),
            (Cut::Hoist(index), outer) => children(outer)[*index].clone(),
            (Cut::Replace(value), _) | (Cut::Remove(_), value) => value.clone(),
        };
        into_stream(root)
    }
}

/// All of a value's children, then each half, each quarter and so on. A stream is never emptied.
fn removals(value: &Value, is_stream: bool) -> Vec<Cut> {
    let length = children(value).len();
    let mut cuts = Vec::new();
    let mut size = if is_stream { length / 2 } else { length };
    while size > 0 {
        for first in (0..=length - size).step_by(size) {
            cuts.push(Cut::Remove(first..first + size));
        }
        size /= 2;
    }
    cuts
}

fn hoists(value: &Value) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (index, child) in children(value).into_iter().enumerate() {
        if is_same_type(child, value) {
            cuts.push(Cut::Hoist(index));
        }
    }
    cuts
}

/// Numbers that are nearer to 0, and parts of a string.
fn simpler_values(value: &Value) -> Vec<Value> {
    let mut simpler = Vec::new();
    if let Some(whole) = value.as_plain_integer() {
        let mut distance = whole;
        while distance != 0 {
            simpler.push((whole - distance).into());
            distance /= 2;
        }
    } else if let Value::Number(_) = value {
        simpler.push(0_i64.into());
    } else if let Value::String(text) = value
        && !text.is_empty()
    {
        let letters: Vec<char> = text.chars().collect();
        let end = letters.len();
        let half = end / 2;
        for kept in [0..0, 0..half, half.max(1)..end, 1..end, 0..end - 1] {
            simpler.push(String::from_iter(&letters[kept]).as_str().into());
        }
    }
    simpler
}

/// Changes a seed in a few places, borrowing values from another.
pub fn mutate(seeds: &[Vec<Value>], rng: &mut Rng) -> Vec<Value> {
    let mut root = Value::Array(pick(rng, seeds).clone().into());
    let donor = Value::Array(pick(rng, seeds).clone().into());
    let donors = nodes(&donor);
    let changes = *pick(rng, &[1, 1, 1, 2, 2, 3, 5]);
    for _ in 0..changes {
        let (route, old) = pick(rng, &nodes(&root)).clone();
        // A value from the same depth is the likeliest to fit the protocol.
        let peers: Vec<&Value> = donors
            .iter()
            .filter(|(other, value)| other.len() == route.len() && is_same_type(value, old))
            .map(|(_, value)| *value)
            .collect();
        let peer = peers.get(below(rng, peers.len().max(1))).copied().unwrap_or(old);
        let new = if rng.u8(..3) == 0 { peer.clone() } else { changed(old, peer, rng) };
        *value_at(&mut root, &route) = new;
    }
    into_stream(root)
}

fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[below(rng, choices.len())]
}

/// The same on 32-bit and 64-bit machines, so that a seed travels.
fn below(rng: &mut Rng, count: usize) -> usize {
    rng.u64(..count as u64) as usize
}

fn changed(old: &Value, peer: &Value, rng: &mut Rng) -> Value {
    match old {
        Value::Null => peer.clone(),
        Value::Bool(truth) => (!truth).into(),
        Value::Number(_) => changed_number(old.as_integer().unwrap_or(0), rng).into(),
        Value::String(text) => changed_string(text, rng).as_str().into(),
        Value::Array(items) => Value::Array(changed_array(items, peer, rng).into()),
        Value::Object(members) if !members.is_empty() => {
            let gone = below(rng, members.len());
            Value::Object(without(members, &(gone..gone + 1)))
        }
        Value::Object(_) => peer.clone(),
    }
}

fn changed_number(old: i64, rng: &mut Rng) -> i64 {
    let steps = [-1, 1, rng.i64(-10..=10), rng.i64(-1000..=1000)];
    let far = [0, 1, -1, old.saturating_neg(), old.saturating_mul(10), 1 << 31, (1 << 53) + 1];
    if rng.bool() { old.saturating_add(*pick(rng, &steps)) } else { *pick(rng, &far) }
}

fn changed_string(old: &str, rng: &mut Rng) -> String {
    let forms = [
        String::new(),
        old.to_uppercase(),
        old.repeat(2),
        format!("{old} "),
        format!("{old}é😀"),
        format!("\"\\\n{old}"),
    ];
    pick(rng, &forms).clone()
}

fn changed_array(old: &[Value], peer: &Value, rng: &mut Rng) -> Vec<Value> {
    let mut items = old.to_vec();
    let here = below(rng, items.len().max(1));
    let there = below(rng, items.len().max(1));
    let donated = peer.as_array().unwrap_or_default();
    match rng.u8(..5) {
        0 | 1 if !donated.is_empty() => items.insert(here, pick(rng, donated).clone()),
        _ if items.is_empty() => {}
        2 => items.swap(here, there),
        3 => items.insert(here, items[there].clone()),
        _ => {
            items.remove(here);
        }
    }
    items
}
