//! jaq compares decimals as doubles. This settles the ties that it leaves.

use std::cmp::Ordering;

use jaq_json::{Num, Val};

use crate::json::Number;

/// For two values that jaq finds equal, and that therefore have one shape.
pub fn of_ties(left: &Val, right: &Val) -> Ordering {
    match (left, right) {
        (Val::Num(Num::Int(_)), Val::Num(Num::Int(_))) => Ordering::Equal,
        // The other kinds may have been computed in doubles, and then have no more digits to go by.
        (
            Val::Num(left @ (Num::Int(_) | Num::Dec(_))),
            Val::Num(right @ (Num::Int(_) | Num::Dec(_))),
        ) => exact(left).cmp(&exact(right)),
        (Val::Arr(left), Val::Arr(right)) => first_difference(left.iter().zip(right.iter())),
        (Val::Obj(left), Val::Obj(right)) => {
            let mut members: Vec<_> = left.iter().collect();
            members.sort_by_key(|(key, _)| *key);
            first_difference(
                members.into_iter().filter_map(|(key, value)| Some((value, right.get(key)?))),
            )
        }
        _ => Ordering::Equal,
    }
}

fn first_difference<'a>(pairs: impl Iterator<Item = (&'a Val, &'a Val)>) -> Ordering {
    let mut orders = pairs.map(|(left, right)| of_ties(left, right));
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

fn exact(number: &Num) -> Option<Number> {
    number.to_string().parse().ok()
}
