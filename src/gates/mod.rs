//! All that a run is told to expect: its known failures, and a baseline.

pub mod conclusion;
pub mod earlier;
mod known_failures;

use anyhow::Result;
use earlier::Baseline;
pub use known_failures::{KnownFailureFile, KnownFailureGate};

use crate::outcome::{CaseResult, Report, Verdict};
use crate::settings::{Settings, digest};
use crate::suite::Suite;

pub struct Expectations<'a> {
    pub known: Option<KnownFailureGate<'a>>,
    pub baseline: Option<Baseline>,
}

impl Expectations<'_> {
    pub fn excuses(&self, result: &CaseResult) -> bool {
        self.known.as_ref().is_some_and(|known| known.excuses(result))
            || self.baseline.as_ref().is_some_and(|baseline| baseline.excuses(result))
    }

    /// Whether a failure is to be shown at once. Regressions come before all others, and a list that
    /// is being rewritten will excuse them all.
    pub fn is_urgent(&self, result: &CaseResult) -> bool {
        let is_first = |baseline: &Baseline| baseline.verdict_for(result) == Some(Verdict::Pass);
        self.known.as_ref().is_none_or(|known| !known.file.update)
            && self.baseline.as_ref().is_none_or(is_first)
    }

    /// Holds the report against them, and stamps it with all that can change its verdicts.
    pub fn enforce(&self, suite: &Suite, settings: &Settings, report: &mut Report) -> Result<()> {
        if let Some(known) = &self.known {
            known.enforce(suite, report)?;
        }
        if let Some(baseline) = &self.baseline {
            baseline.apply(report);
        }
        let listed = self.known.as_ref().map(KnownFailureGate::entries);
        let before = self.baseline.as_ref().map(|baseline| &baseline.verdicts);
        settings.stamp(
            report,
            &[("the known failures", digest(&listed)), ("the baseline", digest(&before))],
        );
        Ok(())
    }
}
