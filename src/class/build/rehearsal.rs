//! Lets a driver that compiles itself do so once, and not for every case.
//!
//! What is kept comes from a run that saw no case, and the cases that test it are chosen by their
//! text. So no verdict depends on the order of the cases, or on a shard.

use std::time::{Duration, Instant};

use exec::Ending;
use walkdir::WalkDir;

use super::lane::SharedLane;
use super::workspace::{BUILD_FACTOR, Recipe};
use crate::check::Judge;
use crate::driver::{self, Isolation, Place};
use crate::engine::Engine;
use crate::outcome::Verdict;
use crate::settings::ExecutionSettings;
use crate::suite::Expect;
use crate::suite::fixture::LoadedCase;

const NO_CASE: &[u8] = b"\n";
const MOST_SAMPLES: usize = 8;
/// A smaller saving is not worth keeping any file for.
pub const WORTHWHILE: Duration = Duration::from_millis(200);
/// A compiler gets this long to write something, however short the time for a case is.
const LEAST_PATIENCE: Duration = Duration::from_secs(3);

pub struct Rehearsal<'a> {
    samples: Vec<Sample<'a>>,
}

struct Sample<'a> {
    loaded: &'a LoadedCase,
    judge: &'a Judge,
}

impl<'a> Rehearsal<'a> {
    pub fn new(engine: &'a Engine, cases: impl Iterator<Item = &'a LoadedCase>) -> Self {
        // A broken driver rejects everything, so such a case shows nothing.
        let mut cases: Vec<_> =
            cases.filter(|loaded| loaded.case.expect != Expect::Rejection).collect();
        cases.sort_by_key(|loaded| (loaded.input.bytes().len(), loaded.input.bytes()));
        let sample = |loaded: &'a LoadedCase| Sample { loaded, judge: engine.judge(&loaded.case) };
        Self { samples: cases.into_iter().take(MOST_SAMPLES).map(sample).collect() }
    }

    /// Says whether executions now start from other files. No other lane may be in use.
    pub fn hold(&self, lane: &SharedLane, recipe: &Recipe) -> bool {
        let usual = &recipe.settings;
        let patience = usual.timeout.max(LEAST_PATIENCE);
        let generous = |timeout| ExecutionSettings {
            timeout,
            quota: usual.quota.times(BUILD_FACTOR),
            ..usual.clone()
        };
        let as_built = lane.get().image();
        let Some(compiling) = run_without_a_case(lane, &generous(patience)) else { return false };
        let Some(compiled) = lane.get().keep_changes() else { return false };
        let tries = self.samples.iter().map(|sample| (sample, sample.try_in(lane, recipe, usual)));
        let mut timely = tries.take_while(|(_, (verdict, _))| *verdict != Verdict::Timeout);
        let passed = timely.find(|(_, (verdict, _))| *verdict == Verdict::Pass);
        lane.get().start_from(as_built);
        let Some((sample, (_, quick))) = passed else { return false };

        // The files may save time or memory, but must not be what makes the driver pass.
        let (verdict, slow) = sample.try_in(lane, recipe, &generous(patience + 3 * compiling));
        // A file that it writes every time must not become free by being there already.
        let mut roomy = usual.clone();
        roomy.quota.max_disk = exec::UNLIMITED;
        let is_slow = slow > quick + WORTHWHILE.max(quick / 2);
        let only_save_effort = verdict == Verdict::Pass
            && (is_slow || sample.try_in(lane, recipe, &roomy).0 != Verdict::Pass);
        if only_save_effort {
            lane.get().start_from(compiled);
        }
        only_save_effort
    }
}

impl Sample<'_> {
    /// The time includes a serving driver's start.
    fn try_in(
        &self,
        lane: &SharedLane,
        recipe: &Recipe,
        settings: &ExecutionSettings,
    ) -> (Verdict, Duration) {
        let protocol = recipe.protocol();
        // Or the time for that would count as the driver's.
        let _ = lane.get().restore();
        let started = Instant::now();
        let place = Box::new(lane.with_quota(settings.quota));
        let response =
            driver::open(&protocol, place, settings).run(self.loaded.request(), Isolation::Fresh);
        let time = started.elapsed();
        let judged =
            self.judge.verdict(&recipe.hand_in.name, &settings.limits(), self.loaded, &response);
        (judged.result.verdict, time)
    }
}

/// Gives it an empty line and no network, and as long as a build for so long as it makes new files.
/// `None` if it could not run within a build's limits.
fn run_without_a_case(lane: &SharedLane, settings: &ExecutionSettings) -> Option<Duration> {
    let mut program = lane.with_quota(settings.quota).prepare().ok()?;
    program.sandbox = lane.get().without_network().ok()?.sandbox;
    program.sandbox.iter().for_each(|sandbox| sandbox.share_memory());
    // With no sandbox it could take a port that another team's dialogue needs.
    let _alone = exec::share_network(settings.has_loopback());
    let input = lane.temporary()?.join("no-case");
    if program.takes_input_file() {
        std::fs::write(&input, NO_CASE).ok()?;
        program = program.with_input_file(&lane.path_to(&input)?);
    }
    let count_files = || WalkDir::new(lane.get().root()).into_iter().count();
    let mut known_files = count_files();
    let started = Instant::now();
    let mut is_at_work = || {
        let files = count_files();
        files > std::mem::replace(&mut known_files, files)
            && started.elapsed() < settings.build_timeout
    };
    let ending =
        exec::execute_while(&program, NO_CASE, false, &settings.limits(), &mut is_at_work).ending;
    let _ = std::fs::remove_file(input);
    // A server runs on until it is stopped.
    matches!(ending, Ending::Exited(_) | Ending::Signalled(_) | Ending::TimedOut)
        .then(|| started.elapsed())
}
