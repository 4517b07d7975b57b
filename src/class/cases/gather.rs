//! Gathers the cases of a class: those that teams handed in, and those that staff added.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::class::{Class, ClassSource, HandIn};
use crate::paths;
use crate::settings::{Settings, mistake};
use crate::suite::{self, Case, Origin, Suite};

pub const LEFT_OUT: &str = "are left out:";

/// A case that may come to count.
pub struct OfferedCase {
    pub case: Case,
    /// It comes from `--cases`, not from a hand-in.
    pub is_added: bool,
    /// Whether `cases-per-author` applies to it.
    pub can_be_capped: bool,
    /// Whether drivers may be marked on it.
    pub may_count: bool,
}

/// The hand-ins' cases team by team, then the added ones.
pub fn gather(
    class: &Class,
    source: ClassSource,
    settings: &Settings,
    notices: &mut Vec<String>,
) -> Result<Vec<OfferedCase>> {
    let mut extra = of_staff("cases", source.added, settings)?;
    if settings.suite.are_picked {
        let mut picked = suite::gather_picked(&[], settings)?;
        // A suite with no glob would find the teams' own cases.
        picked.retain(|(view, _)| view.layout.files.is_some());
        extra.append(suite::join(picked));
    }
    add_hidden(&mut extra, source.hidden, settings)?;
    extra.allow_inputs_alone(|case| settings.has_checker(case.suite));
    let found = hand_ins(class, settings, has_usual_pair(&extra.cases));
    let staff = &settings.class.staff;
    let asks_for_tests = staff.weights().pairs_max > 0.0
        || staff.marks.cases_per_author.is_some()
        || extra.cases.is_empty();
    let mut offers = Vec::new();
    for (team, found) in class.teams.iter().zip(found) {
        match found {
            Ok((cases, notice)) => {
                offers.extend(cases.into_iter().map(|case| OfferedCase {
                    case,
                    is_added: false,
                    can_be_capped: true,
                    may_count: asks_for_tests && !team.tests.is_outsider,
                }));
                notices.extend(notice);
            }
            Err(error) => {
                notices.push(format!("the cases of {} {LEFT_OUT} {error:#}", team.tests.name))
            }
        }
    }

    if !asks_for_tests && !offers.is_empty() {
        let cases = text::count(offers.len(), "case");
        notices.push(format!("under pairs-max = 0 no driver is marked on the teams' own {cases}; with cases-per-author they count"));
    }
    notices.extend(mixed_comparisons(&offers, settings));
    notices.extend(extra.notices);
    let mut taken: HashSet<_> = offers.iter().map(|offer| offer.case.id.clone()).collect();
    let new = extra.cases.into_iter().filter(|case| taken.insert(case.id.clone()));
    // With no teams, the added cases are a flat pool of the teams' own.
    let can_be_capped = class.teams.is_empty();
    offers.extend(new.map(|case| OfferedCase {
        case,
        is_added: true,
        can_be_capped,
        may_count: true,
    }));
    for view in settings.named_suites() {
        let has_case = offers.iter().any(|offer| offer.case.suite == view.index);
        ensure!(
            has_case || !settings.suite.are_picked,
            "no cases found for --suite {}",
            view.named.map_or("", |named| &named.name)
        );
    }
    Ok(offers)
}

/// `key` names the setting that has the paths.
fn of_staff(key: &str, paths: &[PathBuf], settings: &Settings) -> Result<Suite> {
    if paths.is_empty() {
        return Ok(Suite::default());
    }
    let found =
        suite::gather(paths, settings).map_err(|error| mistake(&[key], format!("{error:#}")))?;
    let places: Vec<_> = paths.iter().map(text::of_name).collect();
    ensure!(
        !found.cases.is_empty(),
        mistake(&[key], format!("no cases found in {}", text::some_of(&places, 3)))
    );
    Ok(found)
}

/// A file is hidden by whatever other way it was found too.
fn add_hidden(added: &mut Suite, paths: &[PathBuf], settings: &Settings) -> Result<()> {
    let mut hidden = of_staff("hidden", paths, settings)?;
    let files: HashSet<PathBuf> = hidden.cases.iter().filter_map(Case::real_file).collect();
    added.cases.retain(|case| {
        files.is_empty() || case.real_file().is_none_or(|file| !files.contains(&file))
    });
    hidden.cases.iter_mut().for_each(|case| case.is_hidden = true);
    added.append(hidden);
    Ok(())
}

fn mixed_comparisons(of_teams: &[OfferedCase], settings: &Settings) -> Option<String> {
    let as_json = of_teams.iter().filter(|offer| offer.case.compare.is_json()).count();
    let as_text = of_teams.len() - as_json;
    if as_json == 0 || as_text == 0 || settings.suite.is_refereed || settings.suite.are_picked {
        return None;
    }
    Some(format!(
        "by their files, the teams' cases compare in two ways, {} as JSON and {as_text} as plain text; --compare sets one for all",
        text::count(as_json, "case")
    ))
}

/// A team's cases, with a notice of those that were left out.
type HandedIn = Result<(Vec<Case>, Option<String>)>;

fn has_usual_pair(cases: &[Case]) -> bool {
    cases.iter().any(|case| matches!(case.origin, Origin::Pair))
}

/// One team's stray files must neither give the class another kind of case, nor take it away.
fn hand_ins(class: &Class, settings: &Settings, staff_have_pairs: bool) -> Vec<HandedIn> {
    let find = |may_guess| -> Vec<HandedIn> {
        let tests = class.teams.par_iter().map(|team| &team.tests);
        tests.map(|hand_in| handed_in(hand_in, class.is_plain, settings, may_guess)).collect()
    };
    // How many teams of the roster have such cases.
    let count = |found: &[HandedIn], test: fn(&[Case]) -> bool| {
        let enrolled = found.iter().zip(&class.teams).filter(|(_, team)| !team.tests.is_outsider);
        enrolled.filter(|(own, _)| test(own.as_ref().map_or(&[], |(cases, _)| cases))).count()
    };
    let usual = find(false);
    let with_pairs = count(&usual, has_usual_pair);
    if staff_have_pairs || 2 * with_pairs >= count(&usual, |_| true) {
        return usual;
    }
    let guessed = find(true);
    if count(&guessed, |cases| !cases.is_empty()) > 2 * with_pairs { guessed } else { usual }
}

fn handed_in(hand_in: &HandIn, is_plain: bool, settings: &Settings, may_guess: bool) -> HandedIn {
    let Some(folder) = hand_in.path() else { return Ok(Default::default()) };
    let checkout_root: Arc<Path> = paths::or_dot(&hand_in.root).canonicalize()?.into();
    let mut suite = suite::gather_hand_in(&folder, settings, may_guess)?;
    suite.bystanders.clear();
    suite.retain(|case| match case.origin {
        _ if is_plain || paths::folder_of(case.file()) == folder => true,
        Origin::Pair => false,
        Origin::OtherLayout => may_guess,
        _ => true,
    });
    for case in &mut suite.cases {
        if let Some(id) = hand_in.id_in_checkout(&case.id) {
            case.id = id.into();
        }
        case.team = hand_in.name.clone();
        case.checkout_root = Some(checkout_root.clone());
    }
    suite.ensure_read_within_checkout()?;
    let notice = suite.bystanders.first().map(|first| {
        format!(
            "{} of {}, such as {}, lie below the assignment's folder and are left out",
            text::count(suite.bystanders.len(), "case"),
            hand_in.name,
            first.id
        )
    });
    Ok((suite.cases, notice))
}
