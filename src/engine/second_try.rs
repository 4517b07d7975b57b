//! The one policy for second tries: what may be the fault of a busy machine is tried once more,
//! with nothing else running, and the second try counts.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use exec::interrupt;
use exec::{DialogueOutcome, Ending};

use super::scheduler::Attempt;
use crate::driver::Response;

/// Once this many second tries in a row have failed as the first did, the rest are believed. A
/// driver that always hangs would otherwise cost a whole timeout a case, one after the other.
const CONFIRMATIONS: usize = 3;

/// Whether what else was running may be to blame. A machine that is out of memory kills any
/// process, not only the hog, and a shell reports that as an exit code.
pub fn may_be_load(response: &Response) -> bool {
    const KILLED_IN_SHELL: i32 = 128 + libc::SIGKILL;
    let ending = match response {
        Response::Ran(execution) => &execution.ending,
        Response::Refereed(refereed) => match &refereed.dialogue.outcome {
            DialogueOutcome::DriverFailed(ending) | DialogueOutcome::RefereeFailed(ending) => {
                ending
            }
            DialogueOutcome::Accepted | DialogueOutcome::Rejected => return false,
        },
        Response::Replied { .. } | Response::Objected(_) => return false,
    };
    matches!(
        ending.of_process(),
        Ending::TimedOut | Ending::Signalled(libc::SIGKILL) | Ending::Exited(KILLED_IN_SHELL)
    )
}

/// Gives these columns a second try, whatever their first one showed.
pub fn repeat<T>(
    slots: &mut [OnceLock<Attempt<T>>],
    columns: BTreeSet<usize>,
    mut retry: impl FnMut(usize) -> Attempt<T>,
) {
    for column in columns {
        let mut attempt = retry(column);
        if interrupt::happened() {
            return;
        }
        attempt.signs.deserves_second_try = false;
        slots[column] = OnceLock::from(attempt);
    }
}

/// Gives one row's suspect attempts their second try.
pub fn confirm<T>(slots: &mut [OnceLock<Attempt<T>>], mut retry: impl FnMut(usize) -> Attempt<T>) {
    let mut confirmed_in_a_row = 0;
    for column in take_suspects(slots) {
        if confirmed_in_a_row == CONFIRMATIONS || interrupt::happened() {
            return;
        }
        let mut attempt = retry(column);
        if interrupt::happened() {
            slots[column] = OnceLock::new();
            return;
        }
        let is_confirmed = std::mem::take(&mut attempt.signs.deserves_second_try);
        confirmed_in_a_row = if is_confirmed { confirmed_in_a_row + 1 } else { 0 };
        let stops_run = attempt.signs.stops_run;
        slots[column] = OnceLock::from(attempt);
        if stops_run {
            return;
        }
    }
}

/// The columns to try again, in the order to try them. None is named a second time.
fn take_suspects<T>(slots: &mut [OnceLock<Attempt<T>>]) -> Vec<usize> {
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
