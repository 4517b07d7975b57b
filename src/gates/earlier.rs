//! An earlier report, as `--baseline` and `--failed-in` use it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use crate::outcome::{CaseInfo, CaseResult, ChangedResult, Changes, Excuse, Report, Verdict};
use crate::settings::BUILT_IN;
use crate::suite::Suite;

/// By driver, and then by case.
type Verdicts = BTreeMap<Arc<str>, BTreeMap<Arc<str>, Verdict>>;

pub struct Baseline {
    name: String,
    pub verdicts: Verdicts,
    gone: Vec<Arc<str>>,
}

fn read(path: &Path) -> Result<Report> {
    Report::read(path).with_context(|| format!("cannot read {}", text::of_name(path)))
}

/// With no driver named, the built-in games are run.
fn is_among(driver: &Arc<str>, drivers: &[Arc<str>]) -> bool {
    drivers.contains(driver) || (drivers.is_empty() && driver.starts_with(BUILT_IN))
}

fn ensure_same_suite(earlier: &Report, name: &str, ids: &HashSet<&str>) -> Result<()> {
    let Some(first) = earlier.cases.first() else { return Ok(()) };
    ensure!(
        earlier.cases.iter().any(|case| ids.contains(&*case.id)),
        "{name} is of another suite, or was run from another folder: none of its cases, such as {}, is here",
        first.id
    );
    Ok(())
}

impl Baseline {
    /// `drivers` are the names of this run's.
    pub fn read(path: &Path, suite: &Suite, drivers: &[Arc<str>]) -> Result<Self> {
        let name = text::of_name(path).into_owned();
        let earlier = read(path)?;
        let mut verdicts = Verdicts::new();
        for result in &earlier.results {
            verdicts
                .entry(result.driver.clone())
                .or_default()
                .insert(result.case.clone(), result.verdict);
        }
        ensure!(
            !verdicts.is_empty() || earlier.driver.is_some() || earlier.cases.is_empty(),
            "{name} is a report of `{}`, which runs no driver",
            earlier.command
        );
        ensure!(
            verdicts.is_empty() || verdicts.keys().any(|driver| is_among(driver, drivers)),
            "{name} is of other drivers: {}; a name under [drivers] stays the same when a command changes",
            text::some_of(&Vec::from_iter(verdicts.keys()), 4)
        );
        let ids: HashSet<&str> = suite.all_ids().collect();
        ensure_same_suite(&earlier, &name, &ids)?;
        Ok(Self { gone: gone(&earlier.cases, &ids, suite), name, verdicts })
    }

    pub fn verdict_for(&self, result: &CaseResult) -> Option<Verdict> {
        self.verdicts.get(&result.driver)?.get(&result.case).copied()
    }

    /// A failed start, or a broken fixture, has shown nothing about the driver on that case.
    pub fn excuses(&self, result: &CaseResult) -> bool {
        match self.verdict_for(result) {
            None | Some(Verdict::Pass | Verdict::SpawnError) => false,
            Some(Verdict::BadFixture) => result.verdict == Verdict::BadFixture,
            Some(_) => result.verdict != Verdict::SpawnError,
        }
    }

    pub fn apply(&self, report: &mut Report) {
        let mut changes =
            Changes { report: self.name.clone(), gone: self.gone.clone(), ..Changes::default() };
        for result in &mut report.results {
            let was = self.verdict_for(result);
            let list = match was {
                None => Some(&mut changes.new),
                Some(was) if was == result.verdict => None,
                Some(_) if result.passed() => Some(&mut changes.fixes),
                Some(_) if self.excuses(result) => Some(&mut changes.other_failures),
                Some(_) => Some(&mut changes.regressions),
            };
            if let Some(list) = list {
                list.push(ChangedResult {
                    case: result.case.clone(),
                    driver: result.driver.clone(),
                    was,
                    verdict: result.verdict,
                });
            }
            if !result.passed() && self.excuses(result) {
                result.detail_mut().excuse.get_or_insert(Excuse::Baseline);
            }
        }
        report.changes = Some(changes);
    }
}

/// A case that this run only did not look for is not gone.
fn gone(earlier: &[CaseInfo], ids: &HashSet<&str>, suite: &Suite) -> Vec<Arc<str>> {
    let seen = suite.seen_whole();
    let is_gone = |case: &&CaseInfo| {
        let file = Path::new(case.input.as_deref().unwrap_or(&case.id));
        !ids.contains(&*case.id) && (seen.contains(file) || !file.exists())
    };
    earlier.iter().filter(is_gone).map(|case| case.id.clone()).collect()
}

/// Keeps only the cases that failed in a report: with these drivers if it has any of them, and else
/// with any. Gives a notice if that leaves none.
pub fn keep_failed(suite: &mut Suite, path: &Path, drivers: &[Arc<str>]) -> Result<Option<String>> {
    let name = text::of_name(path);
    let earlier = read(path)?;
    let ids: HashSet<&str> = suite.all_ids().collect();
    ensure_same_suite(&earlier, &name, &ids)?;
    let mut lost = gone(&earlier.cases, &ids, suite);
    let has_ours = earlier.results.iter().any(|result| is_among(&result.driver, drivers));
    let failures = earlier.results.iter().filter(|result| !result.passed());
    let failures = failures.filter(|result| !has_ours || is_among(&result.driver, drivers));
    let failed: HashSet<&str> =
        failures.map(|result| &*result.case).chain(earlier.failing_fixtures()).collect();
    suite.retain(|case| failed.contains(&*case.id));
    lost.retain(|id| failed.contains(&**id));
    if suite.cases.is_empty()
        && let Some(first) = lost.first()
    {
        bail!("cases that failed in {name} no longer exist, such as {first}; run the whole suite");
    }
    let stopped = if earlier.complete { "" } else { ", which was stopped early" };
    Ok(match (suite.cases.len(), failed.len()) {
        (1.., _) => None,
        (0, 0) => Some(format!("nothing failed in {name}{stopped}, so there is nothing to run")),
        (0, _) => Some(format!(
            "none of the cases that failed in {name} is among these, so there is nothing to run"
        )),
    })
}
