//! Folds the report of `fest --team` into the class's.

use anyhow::{Result, bail};

use super::Part;
use crate::class::marks;
use crate::outcome::{MarkSheet, Report, standing_marks};

/// Takes out the regrades, in their order. At least one part stays.
pub(super) fn take_from(parts: &mut Vec<Part>) -> Vec<Part> {
    let most_teams = parts.iter().map(|part| part.report.teams.len()).max().unwrap_or(0);
    // The first reports of format 1 do not name the teams that they leave out.
    let is_regrade = |report: &Report| {
        let Some(grading) = &report.grading else { return false };
        report.shard.is_none()
            && (!grading.other_teams.is_empty() || report.teams.len() < most_teams)
    };
    let mut regrades: Vec<Part> = parts.extract_if(.., |part| is_regrade(&part.report)).collect();
    if parts.is_empty() {
        parts.push(regrades.remove(0));
    }
    regrades
}

pub(super) fn fold_those_that_stand(class: &mut Part, regrades: Vec<Part>) -> Result<()> {
    let mut parts: Vec<&Part> = regrades.iter().chain([&*class]).collect();
    parts.sort_by_key(|part| part.position);
    let positions: Vec<usize> = parts.iter().map(|part| part.position).collect();
    let sheets: Vec<_> = parts.iter().map(|part| MarkSheet::of(&part.report, &part.name)).collect();
    let standing = standing_marks(&Vec::from_iter(&sheets), &mut class.report.notices);
    for mut regrade in regrades {
        let stands =
            |team: &str| standing.get(team).is_some_and(|&at| positions[at] == regrade.position);
        regrade.report.teams.retain(|team| stands(&team.name));
        regrade.report.results.retain(|result| stands(&result.driver));
        fold(class, regrade)?;
    }
    Ok(())
}

fn fold(class: &mut Part, regrade: Part) -> Result<()> {
    if let Some(reason) = why_foreign(&regrade.report, &class.report) {
        bail!("{} cannot be folded into {}: {reason}", regrade.name, class.name);
    }
    if regrade.report.teams.is_empty() {
        return Ok(());
    }
    let whole = &mut class.report;
    let Report { teams, cases, results, identity, .. } = regrade.report;
    whole.take_handouts(cases);
    let loose_replies = &whole.identity.loose_replies;
    if !loose_replies.is_empty() && *loose_replies != identity.loose_replies {
        whole.notices.push(format!(
            "the oracle gave other replies in {}; if something that it reads was changed, run the whole fest again",
            regrade.name
        ));
    }
    let names: Vec<_> = teams.iter().map(|team| team.name.clone()).collect();
    whole.teams.retain(|team| !names.contains(&team.name));
    whole.teams.extend(teams);
    whole.teams.sort_by_cached_key(|team| (text::natural_key(&team.name), team.name.clone()));
    whole.results.retain(|result| !names.contains(&result.driver));
    whole.results.extend(results);
    whole.restore_order();
    if let Some(grading) = &mut whole.grading {
        grading.other_teams.retain(|name| !names.contains(name));
        grading.reused = None;
    }
    whole.notices.push(format!("the marks of {} come from a regrade", names.join(", ")));
    marks::conclude(whole);
    Ok(())
}

/// Every mark rests on which cases count, so both must agree on those.
pub fn why_foreign(regrade: &Report, class: &Report) -> Option<String> {
    const REMEDY: &str = "that changes every team's marks, so run the whole fest again";
    let (Some(ours), Some(theirs)) = (&class.grading, &regrade.grading) else {
        return Some("only a fest has marks".into());
    };
    if ours.assignment != theirs.assignment {
        return Some("it is for another assignment".into());
    }
    if ours.filter != theirs.filter {
        return Some("they were not run with the same --filter".into());
    }
    if ours.weights != theirs.weights {
        return Some(format!("it has other weights; {REMEDY}"));
    }
    if class.identity.suite != regrade.identity.suite {
        return Some(format!(
            "it was run on other cases, or from another folder; if the cases changed, {REMEDY}"
        ));
    }
    let mut pairs = class.cases.iter().zip(&regrade.cases);
    if let Some((changed, _)) = pairs.find(|(a, b)| a.part_in_marks() != b.part_in_marks()) {
        return Some(format!("{} no longer counts or earns as it did; {REMEDY}", changed.id));
    }
    let reason = class.identity.other_judging(&regrade.identity)?;
    Some(format!("it {reason}; {REMEDY}"))
}
