//! Runs drivers on a suite, and holds the results to the gates.

use std::path::Path;

use anyhow::Result;

use crate::destinations::Destinations;
use crate::driver::LineUp;
use crate::engine::Engine;
use crate::gates::earlier::{self, Baseline};
use crate::gates::{Expectations, KnownFailureFile, KnownFailureGate};
use crate::outcome::{Report, Shard};
use crate::run::{FailureListener, Run};
use crate::suite::Suite;

pub struct RunJob<'a> {
    pub destinations: &'a Destinations,
    pub failed_in: Option<&'a Path>,
    pub known: Option<KnownFailureFile<'a>>,
    pub baseline: Option<&'a Path>,
    pub shard: Option<Shard>,
    pub fail_fast: bool,
    pub listener: FailureListener<'a>,
}

impl RunJob<'_> {
    pub fn report(self, engine: &Engine, mut suite: Suite) -> Result<Report> {
        let Self { destinations, shard, fail_fast, listener, .. } = self;
        let settings = engine.settings;
        suite.allow_inputs_alone(|case| settings.has_checker(case.suite));
        destinations.spare_suite(&suite)?;
        destinations.spare_inputs(settings, &[])?;
        let line_up =
            LineUp::new(settings, |index| suite.cases.iter().any(|case| case.suite == index))?;
        let drivers = line_up.names();
        if let Some(path) = self.failed_in {
            let notice = earlier::keep_failed(&mut suite, path, &drivers)?;
            suite.notices.extend(notice);
        }
        let known =
            self.known.map(|file| KnownFailureGate::read(file, &suite, &drivers, destinations));
        let baseline = self.baseline.map(|path| Baseline::read(path, &suite, &drivers));
        let expectations =
            &Expectations { known: known.transpose()?, baseline: baseline.transpose()? };

        let rows = line_up.rows();
        let run = Run { engine, suite: &suite, rows, shard, expectations, fail_fast, listener };
        let mut report = run.report()?;
        expectations.enforce(&suite, settings, &mut report)?;
        std::mem::forget(suite); // Freeing 100,000 cases takes longer than exiting.
        Ok(report)
    }
}
