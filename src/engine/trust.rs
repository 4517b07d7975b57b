//! Which responses are the driver's own doing, and would be the same on another day.

use crate::driver::Response;
use crate::json;
use crate::outcome::{CaseResult, Verdict};
use crate::process::Ending;
use crate::suite::fixture::LoadedCase;

/// A full disk or a missing package can look like any crash, and can cut replies short. So of the
/// failures, only a full set of wrong replies, given without a complaint, is the driver's own.
pub fn is_the_drivers_own(response: &Response, loaded: &LoadedCase, result: &CaseResult) -> bool {
    match (result.verdict, response) {
        (Verdict::Pass, _) => true,
        (Verdict::Mismatch, Response::Ran(execution)) => {
            execution.ending == Ending::Exited(0)
                && execution.stderr.is_empty()
                && json::parse_bytes(&execution.stdout)
                    .is_ok_and(|replies| replies.len() == loaded.expected.values.len())
        }
        _ => false,
    }
}
