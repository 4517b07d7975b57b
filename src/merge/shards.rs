//! Joins the reports of shards into the report of one whole run.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Result, bail, ensure};

use super::Part;
use crate::class::marks;
use crate::gates::conclusion;
use crate::outcome::{CaseInfo, Report, Shard};

/// CI systems and job runners name each job in variables that start like this.
const JOB_VARIABLES: [&str; 10] = [
    "ACTIONS_",
    "CI_",
    "GITHUB_",
    "HOSTNAME",
    "INVOCATION_ID",
    "JOURNAL_STREAM",
    "PARALLEL_",
    "RUNNER_",
    "SLURM",
    "SSH_",
];

impl Part {
    fn shard(&self) -> Shard {
        self.report.shard.unwrap_or(Shard { index: 1, count: 1 })
    }
}

/// One report that is no shard comes back as it is.
pub fn join_parts(mut parts: Vec<Part>) -> Result<Part> {
    check_shards(&parts)?;
    parts.sort_by_key(|part| part.shard().index);
    if parts[0].report.shard.is_none() {
        return Ok(parts.remove(0));
    }
    let name = parts[0].name.clone();
    let position = parts.iter().map(|part| part.position).max().unwrap_or(0);
    Ok(Part { report: join(parts.into_iter().map(|part| part.report).collect()), name, position })
}

/// Each shard of one run must be there once.
fn check_shards(parts: &[Part]) -> Result<()> {
    let first = &parts[0];
    let mut seen = HashMap::new();
    for part in parts {
        if let Some(reason) = why_foreign(part, first) {
            bail!("{} does not belong with {}: it {reason}", part.name, first.name);
        }
        if let Some(earlier) = seen.insert(part.shard().index, &part.name) {
            bail!("{} repeats shard {}, which {earlier} holds", part.name, part.shard());
        }
    }
    let count = first.shard().count;
    let missing = (1..=count).filter(|index| !seen.contains_key(index));
    let missing: Vec<String> =
        missing.take(10).map(|index| Shard { index, count }.to_string()).collect();
    ensure!(
        missing.is_empty(),
        "missing shard {}; name the reports of all {count}",
        missing.join(", ")
    );
    Ok(())
}

fn why_foreign(part: &Part, first: &Part) -> Option<String> {
    let (ours, theirs) = (&first.report.identity, &part.report.identity);
    if part.report.command != first.report.command {
        return Some("comes from another command".into());
    }
    if part.shard().count != first.shard().count {
        return Some("was split into another number of shards".into());
    }
    if ours.settings == theirs.settings && part.report.is_by_teams() != first.report.is_by_teams() {
        return Some("was divided otherwise, by another release".into());
    }
    if ours.suite != theirs.suite {
        return Some("was run on other cases".into());
    }
    if ours.settings == theirs.settings {
        return ours.other_judging(theirs).map(String::from);
    }
    let names = differing(&[&ours.setting_parts, &theirs.setting_parts]);
    if names.is_empty() || ours.setting_parts.is_empty() || theirs.setting_parts.is_empty() {
        return Some(
            "was run with another driver, other hand-ins, other settings or another release".into(),
        );
    }
    Some(format!("was run with other settings; they differ in {}", text::some_of(&names, 5)))
}

/// The names that do not have one value in all the maps.
fn differing<'a>(maps: &[&'a BTreeMap<String, String>]) -> Vec<&'a str> {
    let names: BTreeSet<&str> =
        maps.iter().flat_map(|map| map.keys()).map(String::as_str).collect();
    let differs = |name: &&str| maps.iter().any(|map| map.get(*name) != maps[0].get(*name));
    names.into_iter().filter(differs).collect()
}

/// testfest cannot know whether a driver reads these variables, so it only points them out.
fn variables_notice(shards: &[Report]) -> Option<String> {
    let variables: Vec<_> = shards.iter().map(|shard| &shard.identity.variables).collect();
    let mut names = differing(&variables);
    names.retain(|name| !JOB_VARIABLES.iter().any(|start| name.starts_with(start)));
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "the shards were run with different values of {}, which matters if a driver reads that",
        text::some_of(&names, 5)
    ))
}

fn join(mut shards: Vec<Report>) -> Report {
    let notice = variables_notice(&shards);
    // A fest's shards each list all cases and findings; a run's list those dealt to them.
    let is_fest = shards[0].grading.is_some();
    if !is_fest {
        shards[0].cases = undeal(shards.iter_mut().map(|shard| std::mem::take(&mut shard.cases)));
    }
    let mut whole = shards.remove(0);
    for mut shard in shards {
        if !is_fest {
            whole.findings.append(&mut shard.findings);
        }
        absorb(&mut whole, shard);
    }
    whole.notices.extend(notice);
    drop_repeated_lines(&mut whole);
    whole.restore_order();
    whole.shard = None;
    whole.grading.iter_mut().for_each(|grading| grading.by_teams = false);
    whole.identity.setting_parts.clear();
    whole.identity.variables.clear();
    if is_fest {
        marks::conclude(&mut whole);
    } else {
        conclusion::conclude(&mut whole);
    }
    whole
}

/// Takes one case from each hand in turn.
fn undeal(hands: impl Iterator<Item = Vec<CaseInfo>>) -> Vec<CaseInfo> {
    let mut hands: Vec<_> = hands.map(Vec::into_iter).collect();
    let mut cases = Vec::new();
    while hands.iter().any(|hand| hand.len() > 0) {
        cases.extend(hands.iter_mut().filter_map(Iterator::next));
    }
    cases
}

fn absorb(whole: &mut Report, shard: Report) {
    let is_by_teams = whole.is_by_teams();
    whole.seconds = whole.seconds.max(shard.seconds);
    whole.take_handouts(shard.cases);
    whole.results.extend(shard.results);
    whole.notices.extend(shard.notices);
    whole.gates.failed.extend(shard.gates.failed);
    if let (Some(ours), Some(mut theirs)) = (&mut whole.changes, shard.changes) {
        for (ours, theirs) in ours.lists().into_iter().zip(theirs.lists()) {
            ours.append(theirs);
        }
    }
    if let (Some(ours), Some(theirs)) = (&mut whole.grading, shard.grading) {
        if let Some(reused) = theirs.reused {
            *ours.reused.get_or_insert(0) += reused;
        }
        ours.disputes.extend(theirs.disputes);
        ours.doubts.extend(theirs.doubts);
        ours.tallies.extend(theirs.tallies);
        ours.voters.extend(theirs.voters);
        if is_by_teams {
            let others: HashSet<_> = theirs.other_teams.into_iter().collect();
            ours.other_teams.retain(|name| others.contains(name));
            ours.late.extend(theirs.late);
            whole.teams.extend(shard.teams);
            return;
        }
        for (ours, theirs) in ours.late.iter_mut().zip(theirs.late) {
            ours.results.extend(theirs.results);
        }
    }
    for (team, other) in whole.teams.iter_mut().zip(shard.teams) {
        if let (Some(ours), Some(theirs)) = (&mut team.hand_in, other.hand_in) {
            ours.warnings.extend(theirs.warnings);
        }
    }
}

fn drop_repeated_lines(report: &mut Report) {
    let hand_ins = report.teams.iter_mut().filter_map(|team| team.hand_in.as_mut());
    let warnings = hand_ins.map(|hand_in| &mut hand_in.warnings);
    for lines in warnings.chain([&mut report.notices, &mut report.gates.failed]) {
        let mut seen = HashSet::new();
        lines.retain(|line| seen.insert(line.clone()));
    }
}
