//! Joins the reports of shards into the report of one whole run.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::{fest, run};
use crate::outcome::{Command, FORMAT, Report, Shard};
use crate::text;

fn read(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Header {
        format: u64,
    }
    let text = text::read_file(path)?;
    let explain = |error: serde_json::Error| match error.is_eof() {
        true => anyhow::anyhow!("it is truncated; run that shard again"),
        false => anyhow::anyhow!("it is not a testfest report: {error}"),
    };
    let Header { format } = serde_json::from_str(&text).map_err(explain)?;
    ensure!(
        format <= FORMAT,
        "it has format {format}, and this testfest reads formats up to {FORMAT}; upgrade testfest"
    );
    let report: Report = serde_json::from_str(&text).map_err(explain)?;
    ensure!(
        report.complete,
        "it is incomplete: its run was interrupted or stopped early; run it again"
    );
    ensure!(
        report.shard.is_none_or(|shard| (1..=shard.count).contains(&shard.index)),
        "its shard number is impossible"
    );
    Ok(report)
}

pub fn merge(paths: &[PathBuf]) -> Result<Report> {
    let mut parts = Vec::new();
    for path in paths {
        let name = text::of_name(path);
        parts.push((read(path).with_context(|| format!("cannot merge {name}"))?, name));
    }
    let shard = |report: &Report| report.shard.unwrap_or(Shard { index: 1, count: 1 });
    let ((first, first_name), mut seen) = (&parts[0], HashMap::new());
    let count = shard(first).count;
    for (report, name) in &parts {
        let foreign = [
            (report.command != first.command, "comes from another command"),
            (shard(report).count != count, "was split into another number of shards"),
            (report.identity.suite != first.identity.suite, "was run on other cases"),
            (
                report.identity.settings != first.identity.settings,
                "was run with another driver, other hand-ins or other settings",
            ),
        ];
        if let Some((_, reason)) = foreign.into_iter().find(|(applies, _)| *applies) {
            bail!("{name} does not belong with {first_name}: it {reason}");
        }
        if let Some(earlier) = seen.insert(shard(report).index, name) {
            bail!("{name} repeats shard {}, which {earlier} holds", shard(report));
        }
    }
    let missing = (1..=count).filter(|index| !seen.contains_key(index));
    let missing: Vec<String> =
        missing.take(10).map(|index| Shard { index, count }.to_string()).collect();
    ensure!(
        missing.is_empty(),
        "missing shard {}; name the reports of all {count}",
        missing.join(", ")
    );

    let mut parts: Vec<Report> = parts.into_iter().map(|(report, _)| report).collect();
    parts.sort_by_key(|report| shard(report).index);
    Ok(if parts[0].shard.is_some() { join(parts) } else { parts.remove(0) })
}

fn join(mut parts: Vec<Report>) -> Report {
    let is_fest = parts[0].command == Command::Fest;
    // A fest's shards each list all cases and findings; a run's list those dealt to them.
    let mut hands: Vec<_> = parts
        .iter_mut()
        .take(if is_fest { 1 } else { usize::MAX })
        .map(|part| std::mem::take(&mut part.cases).into_iter())
        .collect();
    let mut whole = parts.remove(0);
    while hands.iter().any(|hand| hand.len() > 0) {
        whole.cases.extend(hands.iter_mut().filter_map(Iterator::next));
    }
    for part in parts {
        whole.seconds = whole.seconds.max(part.seconds);
        whole.results.extend(part.results);
        whole.findings.extend(part.findings.into_iter().filter(|_| !is_fest));
        if let (Some(ours), Some(theirs)) = (&mut whole.grading, part.grading) {
            ours.reused = ours.reused.into_iter().chain(theirs.reused).reduce(|a, b| a + b);
            ours.disputes.extend(theirs.disputes);
            ours.doubts.extend(theirs.doubts);
            ours.voters.extend(theirs.voters);
        }
        whole.notices.extend(part.notices);
        whole.gates.failed.extend(part.gates.failed);
        for (team, other) in whole.teams.iter_mut().zip(part.teams) {
            if let (Some(ours), Some(theirs)) = (&mut team.hand_in, other.hand_in) {
                ours.warnings.extend(theirs.warnings);
            }
        }
    }
    let warnings =
        whole.teams.iter_mut().filter_map(|team| Some(&mut team.hand_in.as_mut()?.warnings));
    for lines in warnings.chain([&mut whole.notices, &mut whole.gates.failed]) {
        let mut seen = HashSet::new();
        lines.retain(|line| seen.insert(line.clone()));
    }

    let cases: HashMap<_, usize> =
        whole.cases.iter().map(|case| case.id.clone()).zip(0..).collect();
    let teams: HashMap<_, usize> =
        whole.teams.iter().map(|team| team.name.clone()).zip(0..).collect();
    whole.results.sort_by_cached_key(|result| {
        (teams.get(&result.driver).filter(|_| is_fest), cases.get(&result.case))
    });
    whole
        .findings
        .sort_by_cached_key(|finding| finding.case.as_ref().and_then(|case| cases.get(case)));

    whole.shard = None;
    if is_fest {
        fest::conclude(&mut whole)
    } else {
        run::conclude(&mut whole)
    }
    whole
}
