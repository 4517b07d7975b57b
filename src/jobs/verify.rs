//! Checks a suite's fixtures, and holds the findings to the known failures.

use std::path::PathBuf;

use anyhow::Result;

use crate::destinations::Destinations;
use crate::engine::Engine;
use crate::gates::{KnownFailureFile, KnownFailureGate};
use crate::outcome::Report;
use crate::suite::Suite;
use crate::suite::taken::TakenInputs;
use crate::verify::Verify;

pub struct VerifyJob<'a> {
    pub destinations: &'a Destinations,
    pub known: Option<KnownFailureFile<'a>>,
    pub against: &'a [PathBuf],
    pub strength: bool,
}

impl VerifyJob<'_> {
    pub fn report(self, engine: &Engine, mut suite: Suite) -> Result<Report> {
        let Self { destinations, known, against, strength } = self;
        let settings = engine.settings;
        suite.allow_inputs_alone(|_| settings.suite.validator.is_some());
        destinations.spare_suite(&suite)?;
        destinations.spare_inputs(settings, against)?;
        let known = known.map(|file| KnownFailureGate::read(file, &suite, &[], destinations));
        let known = known.transpose()?;
        let against = TakenInputs::read(against, &[], settings)?;

        let verify = Verify { engine, suite: &suite, against: &against, strength };
        let mut report = verify.report()?;
        report.notices.extend(engine.warnings());
        if let Some(known) = &known {
            known.enforce(&suite, &mut report)?;
        }
        settings.stamp(&mut report, &[]);
        std::mem::forget(suite); // Freeing 100,000 cases takes longer than exiting.
        Ok(report)
    }
}
