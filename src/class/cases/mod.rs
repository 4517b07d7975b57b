//! Verifies the class's cases, and settles which ones count.

mod copying;
mod game_vote;
mod gather;
mod groups;
pub mod judging;
pub mod pool_rules;
mod rejections;
pub mod standing;

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};
use exec::interrupt;

use crate::class::{Class, ClassSource};
use crate::driver::Driver;
use crate::engine::{Engine, Examined};
use crate::outcome::{Aside, Finding, FindingKind, Standing, oracle_doubt};
use crate::settings::Settings;
use crate::suite::fixture::{self, Fixture};
use crate::suite::taken::TakenInputs;
use gather::OfferedCase;
use standing::{CaseSelector, Standings};

pub struct Selection {
    pub standings: Standings,
    pub oracle: Option<String>,
    pub suite_digest: String,
}

impl Selection {
    pub fn make(engine: &Engine, class: &Class, source: ClassSource) -> Result<Self> {
        let mut notices = class.notices.clone();
        let hidden = if class.is_trial { source.hidden_present() } else { source.hidden.into() };
        let lacks_hidden = hidden.len() < source.hidden.len();
        if lacks_hidden {
            notices.push(
                "the hidden cases are not here, so the grader's marks can differ from these".into(),
            );
        }
        let source = ClassSource { hidden: &hidden, ..source };
        let mut offers = gather::gather(class, source, engine.settings, &mut notices)?;
        let ids: Vec<&str> = offers.iter().map(|offer| &*offer.case.id).collect();
        let unused_rulings = engine.settings.class.staff.check_rulings(&ids)?;
        notices.extend(unused_rulings.into_iter().filter(|_| !class.is_trial));

        let max_fixture = engine.settings.suite.max_fixture;
        let oracle = match engine.oracle() {
            Some(oracle) => Some(oracle),
            None if engine.settings.suite.is_refereed => None,
            None => game_vote::elect(&offers, max_fixture, &mut notices),
        };
        let is_refereed = engine.settings.suite.is_refereed;
        if oracle.is_none() && !engine.rules_on_cases() && !is_refereed {
            let has_checker =
                offers.iter().any(|offer| engine.settings.has_checker(offer.case.suite));
            let checked = if has_checker {
                "the outputs rest on the checker's word"
            } else {
                "only the files were checked"
            };
            notices.push(format!("no built-in game fits and there is no --oracle, so {checked}"));
        }
        if let Some(filter) = source.filter() {
            narrow(&mut offers, source.filters, max_fixture);
            notices.push(format!(
                "only cases that match --filter {filter} were used, so these are not the final marks"
            ));
        }
        ensure!(!offers.is_empty(), "no cases found; {}", why_no_cases(class, &notices));

        let taken = TakenInputs::read(source.against, source.hidden, engine.settings)?;
        let examined = examine_all(engine, &offers, oracle)?;
        let (mut standings, suite_digest) =
            rank(examined, &taken, engine, oracle.is_some() || is_refereed);
        standings.notices.splice(..0, notices);
        standings.notices.extend(invalid_added_cases(&standings));
        check_pool(&mut standings, class.teams.len() > 1, engine.settings)?;
        let has_all_cases = source.filters.is_empty() && !class.is_trial && !interrupt::happened();
        groups::assign(&mut standings.cases, &engine.settings.class, has_all_cases)?;
        Ok(Self { standings, oracle: oracle.map(|oracle| oracle.name().to_string()), suite_digest })
    }
}

/// A team's copy of a hidden case goes with that case, or it would count in the open.
fn narrow(offers: &mut Vec<OfferedCase>, filters: &[String], max_fixture: u64) {
    let input = |offer: &OfferedCase| Fixture::read(&offer.case, max_fixture).identity(&offer.case);
    let left_out = offers.extract_if(.., |offer| !offer.case.matches_any(filters));
    let hidden: HashSet<_> =
        left_out.filter(|offer| offer.case.is_hidden).map(|offer| input(&offer)).collect();
    offers.retain(|offer| hidden.is_empty() || offer.is_added || !hidden.contains(&input(offer)));
}

fn why_no_cases(class: &Class, notices: &[String]) -> String {
    if let Some(unread) = notices.iter().find(|notice| notice.contains(gather::LEFT_OUT)) {
        return unread.clone();
    }
    if class.teams.iter().all(|team| team.tests.folder.is_err())
        && let Some(first) = class.teams.first().map(|team| &team.tests)
        && let Err(reason) = &first.folder
    {
        return format!("no team has tests, and {} has no hand-in: {reason}", first.name);
    }
    "a team hands in input1.json and output1.json, and so on, in the assignment's folder".into()
}

fn examine_all<'a>(
    engine: &Engine,
    offers: &'a [OfferedCase],
    oracle: Option<&dyn Driver>,
) -> Result<Vec<(&'a OfferedCase, Examined)>> {
    engine.progress.begin("verifying", offers.len());
    let examined = engine.run_row(offers.len(), |worker, index| {
        let offer = &offers[index];
        let fixture = worker.load(&offer.case);
        let mut examined = worker.examine(&offer.case, fixture, oracle);
        if offer.is_added && oracle.is_some() {
            examined.excuse_missing_output();
        }
        (offer, examined)
    })?;
    Ok(examined.into_iter().flatten().collect())
}

/// The standings, listed in the cases' own order, and the suite's digest.
fn rank(
    mut examined: Vec<(&OfferedCase, Examined)>,
    taken: &TakenInputs,
    engine: &Engine,
    has_oracle: bool,
) -> (Standings, String) {
    let settings = engine.settings;
    let order: HashMap<&str, usize> =
        examined.iter().map(|(offer, _)| &*offer.case.id).zip(0..).collect();
    let hidden = examined.iter().filter(|(offer, _)| offer.case.is_hidden);
    let hidden: HashSet<_> = hidden.map(|(offer, own)| own.fixture.identity(&offer.case)).collect();
    // Of equal inputs, one that staff have accepted counts, and else one that they added. A team's
    // copy of a hidden case must not, since it would bring that into the open.
    examined.sort_by_cached_key(|(OfferedCase { case, is_added, .. }, own)| {
        let is_preferred = settings.class.staff.accepts(&case.id)
            && (*is_added || !hidden.contains(&own.fixture.identity(case)));
        (!is_preferred, !is_added, case.is_hidden)
    });
    let mut selector = CaseSelector::new(engine, has_oracle, rejections::find(&examined, engine));
    let mut digests = Vec::new();
    for (offer, examined) in examined {
        let of_files = examined.fixture.digests(&offer.case);
        selector.admit(offer, examined, of_files);
        digests.push((&*offer.case.id, of_files));
    }

    let mut standings = selector.standings;
    let inputs = digests.iter().map(|(id, [input, _])| (*id, *input)).collect();
    copying::deny_points(&mut standings, &inputs, taken);
    standings.notices.extend(copying::notice(&standings, &inputs));
    standings.cases.sort_by_key(|case| order[&*case.id]);
    standings.counted.sort_by_key(|counted| order[&*counted.loaded.case.id]);
    standings.findings.sort_by_key(|finding| finding.case.as_ref().map(|case| order[&**case]));
    (standings, fixture::suite_digest(digests.iter().map(|(id, digests)| (*id, digests))))
}

/// No team's feedback tells of these.
fn invalid_added_cases(standings: &Standings) -> Option<String> {
    let invalid = standings
        .cases
        .iter()
        .filter(|case| case.added && case.standing == Some(Standing::Invalid));
    let ids: Vec<&str> = invalid.map(|case| &*case.id).collect();
    let is_about_first =
        |finding: &&Finding| finding.is_error() && finding.case.as_deref() == ids.first().copied();
    let first = standings.findings.iter().find(is_about_first)?;
    Some(format!(
        "of the staff's cases, these are invalid and do not count: {}; in the first, {}",
        text::some_of(&ids, 5),
        first.message
    ))
}

/// Points out a pool that one author fills, or that is empty.
fn check_pool(standings: &mut Standings, is_class: bool, settings: &Settings) -> Result<()> {
    let mut total = 0;
    let mut shares: HashMap<&str, usize> = HashMap::new();
    for case in standings.cases.iter().filter(|case| case.standing == Some(Standing::Counted)) {
        total += 1;
        if !case.added {
            *shares.entry(&case.team).or_default() += 1;
        }
    }
    if is_class && let Some((author, share)) = shares.iter().find(|(_, share)| **share * 2 > total)
    {
        standings.notices.push(format!(
            "{author} supplies most of the pool: {share} of {total} counted cases; cases-per-author under [marks] sets a cap"
        ));
    }
    if total > 0 || interrupt::happened() {
        return Ok(());
    }

    if let Some(failure) = standings.findings.iter().find(|finding| finding.blames_oracle()) {
        bail!("not one case could be judged: {}", failure.summary());
    }
    // A whole class with no valid case would get no marks for the staff's own mistake.
    let has_program = settings.suite.has_external_oracle()
        || settings.comparison.checker.is_some()
        || settings.suite.validator.is_some();
    let refusal = standings.findings.iter().find(|finding| {
        let is_silence =
            finding.kind == FindingKind::Unspecified && settings.suite.has_external_oracle();
        is_silence || matches!(finding.kind, FindingKind::InvalidInput | FindingKind::WrongOutput)
    });
    if is_class
        && has_program
        && let Some(refusal) = refusal
    {
        let cause = oracle_doubt(&standings.findings).unwrap_or_else(|| {
            let said =
                text::cause(refusal.stderr.shown(), 200).map(|line| format!("; it said: {line}"));
            refusal.summary() + &said.unwrap_or_default()
        });
        bail!(
            "not one case of the class is valid, so check the oracle, the validator and the checker: {cause}"
        );
    }
    standings.notices.extend(oracle_doubt(&standings.findings));
    let mut notice = "no case is valid, so no driver was tested".to_owned();
    if let Some(first) = standings.findings.iter().find(|finding| finding.is_error()) {
        notice += &format!("; the first error is {} ({})", first.summary(), first.help);
    }
    standings.notices.push(notice);
    Ok(())
}
