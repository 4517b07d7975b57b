//! Which responses are the driver's own doing, and would be the same on another day.

use exec::Ending;

use crate::check::Judged;
use crate::driver::Response;
use crate::outcome::Verdict;
use crate::suite::fixture::LoadedCase;
use crate::suite::{Document, Expect, Form};

/// A full disk or a missing package can look like any crash, and can cut replies short. So of the
/// failures, only a full set of wrong replies, given without a complaint, is the driver's own.
pub fn is_the_drivers_own(response: &Response, loaded: &LoadedCase, judged: &Judged) -> bool {
    if judged.result.verdict == Verdict::Pass {
        // A rejection is an exit code, as such a crash is.
        let expects_failure = loaded.case.effects().is_some_and(|wanted| wanted.exit > Some(0));
        return loaded.case.expect != Expect::Rejection && !expects_failure;
    }
    let (Response::Ran(execution), Some(replies)) = (response, &judged.replies) else {
        return false;
    };
    execution.ending == Ending::Exited(0)
        && loaded.case.effects().is_none()
        && execution.stderr.is_empty()
        && count_replies(replies) == count_replies(&loaded.expected)
}

fn count_replies(replies: &Document) -> usize {
    if replies.form == Form::Json { replies.values.len() } else { replies.text().lines().count() }
}
