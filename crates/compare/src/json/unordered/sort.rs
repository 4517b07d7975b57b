//! A sort that a signal can end.

use std::cmp::Ordering;

use crate::cancel;

/// Sorting this many items takes milliseconds.
const LONGEST_UNWATCHED: usize = 16 * 1024;

/// After a signal, the items are left in no particular order.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering + Copy) {
    if cancel::is_requested() {
        return;
    }
    if items.len() <= LONGEST_UNWATCHED {
        items.sort_unstable_by(compare);
    } else if !items.is_sorted_by(|a, b| compare(a, b).is_le()) {
        let (lower, _, upper) = items.select_nth_unstable_by(items.len() / 2, compare);
        sort_by(lower, compare);
        sort_by(upper, compare);
    }
}
