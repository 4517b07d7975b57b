//! A broken oracle exits with an error, which is also how a sound one refuses an input.

use super::{Aside, Finding, FindingKind};

/// For the findings of some cases of which none is valid: a warning, if the oracle refused every
/// input that it was given.
pub fn oracle_doubt<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Option<String> {
    let mut first_refusal = None;
    for finding in findings {
        if finding.kind == FindingKind::WrongOutput {
            return None;
        }
        if first_refusal.is_none()
            && let Some(reason) = &finding.refusal
        {
            first_refusal =
                Some(if finding.stderr.shown().is_empty() { reason } else { &finding.stderr });
        }
    }
    let lines: Vec<&str> = first_refusal?.shown().trim().lines().map(str::trim).collect();
    let said = text::clip_start(&lines.join(" | "), 600);
    Some(format!("the oracle refused every input, so it may be broken; on the first: {said}"))
}
