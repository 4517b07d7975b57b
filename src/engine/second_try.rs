//! The one loop of second tries: what may be the fault of a busy machine, or of another case, is
//! tried once more with nothing else running, and the second try counts.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use exec::interrupt;

use super::scheduler::Attempt;

/// Once this many second tries in a row have failed as the first did, the rest are believed. A
/// driver that always hangs would otherwise cost a whole timeout a case, one after the other.
const CONFIRMATIONS: usize = 3;

/// Gives one row its second tries. The `accused` columns get one whatever their first try showed.
pub fn give<T>(
    slots: &mut [OnceLock<Attempt<T>>],
    accused: &BTreeSet<usize>,
    mut retry: impl FnMut(usize) -> Attempt<T>,
) {
    let doubtful = take_doubtful(slots).into_iter().filter(|column| !accused.contains(column));
    let mut confirmed_in_a_row = 0;
    for column in accused.iter().copied().chain(doubtful) {
        if confirmed_in_a_row == CONFIRMATIONS || interrupt::happened() {
            return;
        }
        let mut attempt = retry(column);
        if interrupt::happened() {
            slots[column] = OnceLock::new();
            return;
        }
        let is_confirmed = std::mem::take(&mut attempt.signs.deserves_second_try);
        let stops_run = attempt.signs.stops_run;
        slots[column] = OnceLock::from(attempt);
        if accused.contains(&column) {
            continue;
        }
        if stops_run {
            return;
        }
        confirmed_in_a_row = if is_confirmed { confirmed_in_a_row + 1 } else { 0 };
    }
}

/// The columns to try again, in the order to try them. None is named a second time.
fn take_doubtful<T>(slots: &mut [OnceLock<Attempt<T>>]) -> Vec<usize> {
    let mut stopping = Vec::new();
    let mut others = Vec::new();
    for (column, slot) in slots.iter_mut().enumerate() {
        let Some(Attempt { signs, .. }) = slot.get_mut() else { continue };
        if !std::mem::take(&mut signs.deserves_second_try) {
            continue;
        }
        if signs.stops_run {
            stopping.push(column);
        } else {
            others.push(column);
        }
    }
    // Neighbours tend to hang for one reason, so sample the whole row early.
    let mut positions: Vec<usize> = (0..others.len()).collect();
    positions.sort_by_key(|position| position.reverse_bits());
    stopping.into_iter().chain(positions.into_iter().map(|position| others[position])).collect()
}
