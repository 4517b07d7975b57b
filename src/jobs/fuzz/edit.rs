//! Changes to inputs of any protocol, as plain JSON: random ones to explore, smaller ones to shrink.

use std::ops::Range;

use fastrand::Rng;

use crate::json::Value;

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
    let (mut nodes, mut next) = (vec![(Route::new(), root)], 0);
    while let Some((route, value)) = nodes.get(next).cloned() {
        nodes.extend(
            children(value)
                .into_iter()
                .enumerate()
                .map(|(index, child)| ([&route[..], &[index]].concat(), child)),
        );
        next += 1;
    }
    nodes
}

fn reach<'a>(root: &'a mut Value, route: &[usize]) -> &'a mut Value {
    route.iter().fold(root, |value, &index| match value {
        Value::Array(items) => &mut items[index],
        Value::Object(members) => &mut members[index].1,
        leaf => leaf,
    })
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
        let (root, mut cuts) = (Value::Array(stream.into()), Vec::new());
        for (route, value) in nodes(&root) {
            let mut add = |cut| cuts.push((route.clone(), cut));
            let inner = children(value);
            let sizes = std::iter::successors(Some(inner.len()), |size| Some(size / 2))
                .take_while(|&size| size > 0);
            for size in sizes.filter(|&size| !route.is_empty() || size < inner.len()) {
                (0..=inner.len() - size)
                    .step_by(size)
                    .for_each(|first| add(Cut::Remove(first..first + size)));
            }
            let is_alike = |child: &Value| {
                !route.is_empty() && std::mem::discriminant(child) == std::mem::discriminant(value)
            };
            (0..inner.len())
                .filter(|&index| is_alike(inner[index]))
                .for_each(|index| add(Cut::Hoist(index)));
            match (value, value.as_plain_integer()) {
                (_, Some(whole)) => {
                    let distances =
                        std::iter::successors(Some(whole), |distance| Some(distance / 2))
                            .take_while(|&distance| distance != 0);
                    distances.for_each(|distance| add(Cut::Replace((whole - distance).into())));
                }
                (Value::Number(_), None) => add(Cut::Replace(0_i64.into())),
                (Value::String(text), _) if !text.is_empty() => {
                    let letters: Vec<char> = text.chars().collect();
                    let (half, last) = (letters.len() / 2, letters.len() - 1);
                    for kept in [0..0, 0..half, half.max(1)..last + 1, 1..last + 1, 0..last] {
                        add(Cut::Replace(String::from_iter(&letters[kept]).as_str().into()));
                    }
                }
                _ => {}
            }
        }
        Self { root, cuts }
    }

    pub fn apply(&self, index: usize) -> Vec<Value> {
        let ((route, cut), mut root) = (&self.cuts[index], self.root.clone());
        let place = reach(&mut root, route);
        *place = match (cut, &*place) {
            (Cut::Remove(range), Value::Array(items)) => Value::Array(without(items, range)),
            (Cut::Remove(range), Value::Object(members)) => Value::Object(without(members, range)),
            (Cut::Hoist(index), outer) => children(outer)[*index].clone(),
            (Cut::Replace(value), _) | (Cut::Remove(_), value) => value.clone(),
        };
        into_stream(root)
    }
}

/// Changes a seed in a few places, borrowing values from another.
pub fn mutate(seeds: &[Vec<Value>], rng: &mut Rng) -> Vec<Value> {
    let [mut root, donor] =
        [(); 2].map(|()| Value::Array(seeds[below(rng, seeds.len())].clone().into()));
    let donors = nodes(&donor);
    for _ in 0..[1, 1, 1, 2, 2, 3, 5][below(rng, 7)] {
        let mut all = nodes(&root);
        let (route, old) = all.swap_remove(below(rng, all.len()));
        // A value from the same depth is the likeliest to fit the protocol.
        let alike = |(other, value): &&(Route, &Value)| {
            other.len() == route.len()
                && std::mem::discriminant(*value) == std::mem::discriminant(old)
        };
        let peers: Vec<&Value> = donors.iter().filter(alike).map(|(_, value)| *value).collect();
        let peer = peers.get(below(rng, peers.len().max(1))).copied().unwrap_or(old);
        let new = if rng.u8(..3) == 0 { peer.clone() } else { changed(old, peer, rng) };
        *reach(&mut root, &route) = new;
    }
    into_stream(root)
}

/// The same on 32-bit and 64-bit machines, so that a seed travels.
fn below(rng: &mut Rng, count: usize) -> usize {
    rng.u64(..count as u64) as usize
}

fn changed(old: &Value, peer: &Value, rng: &mut Rng) -> Value {
    match old {
        Value::Null => peer.clone(),
        Value::Bool(truth) => (!truth).into(),
        Value::Number(_) => {
            let whole = old.as_integer().unwrap_or(0);
            let near = [-1, 1, rng.i64(-10..=10), rng.i64(-1000..=1000)]
                .map(|step| whole.saturating_add(step));
            let far = [
                0,
                1,
                -1,
                whole.saturating_neg(),
                whole.saturating_mul(10),
                1 << 31,
                (1 << 53) + 1,
            ];
            if rng.bool() { near[below(rng, near.len())] } else { far[below(rng, far.len())] }
                .into()
        }
        Value::String(text) => {
            let forms = [
                String::new(),
                text.to_uppercase(),
                text.repeat(2),
                format!("{text} "),
                format!("{text}é😀"),
                format!("\"\\\n{text}"),
            ];
            forms[below(rng, forms.len())].as_str().into()
        }
        Value::Array(items) => {
            let mut items = items.to_vec();
            let (here, there) = (below(rng, items.len().max(1)), below(rng, items.len().max(1)));
            match (rng.u8(..5), peer.as_array().filter(|others| !others.is_empty())) {
                (0 | 1, Some(others)) => {
                    items.insert(here, others[below(rng, others.len())].clone())
                }
                _ if items.is_empty() => {}
                (2, _) => items.swap(here, there),
                (3, _) => items.insert(here, items[there].clone()),
                _ => drop(items.remove(here)),
            }
            Value::Array(items.into())
        }
        Value::Object(members) if !members.is_empty() => {
            let gone = below(rng, members.len());
            Value::Object(without(members, &(gone..gone + 1)))
        }
        Value::Object(_) => peer.clone(),
    }
}
