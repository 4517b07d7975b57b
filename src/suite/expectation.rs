//! Settles what each case expects: an output, a rejection, or nothing that is written down.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::ids::IdGlob;
use super::name::{FixtureName, Half};
use super::{Case, Expect, Form, Origin, Suite, output_for, pattern};
use crate::paths;
use crate::settings::{Compare, LayoutSettings, Unpaired};

/// `is_whole` says that these are all of the suite's cases, and not those beneath some paths.
pub fn settle(suite: &mut Suite, layout: &LayoutSettings, is_whole: bool) -> Result<()> {
    pair_with_outputs(suite, layout.expect.as_deref());
    mark_rejections(suite, layout)?;
    match layout.unpaired {
        Unpaired::Error => {}
        Unpaired::Skip => skip_unpaired(suite, is_whole)?,
        Unpaired::Run => {
            for case in suite.cases.iter_mut().filter(|case| case.is_unpaired()) {
                case.expect = Expect::Unstated;
            }
        }
    }
    Ok(())
}

/// A mistyped `expect` would leave only the must-reject cases, and the run would be green.
fn skip_unpaired(suite: &mut Suite, is_whole: bool) -> Result<()> {
    let has_answer = |case: &Case| case.expect == Expect::Output && !case.is_unpaired();
    let wanted = suite.cases.iter().find(|case| case.is_unpaired()).map(Case::output_path);
    if let Some(wanted) = wanted
        && !suite.cases.iter().any(|case| has_answer(case) || case.row().is_some())
    {
        let problem = format!(
            "no input has its expected output, such as {}; check --expect",
            text::of_name(&wanted)
        );
        ensure!(!is_whole, problem);
        suite.notices.push(problem);
    }
    suite.retain(|case| !case.is_unpaired());
    Ok(())
}

/// A referee needs no output. What it reads need not be JSON, unless its name or `compare` says so.
pub fn leave_to_referee(suite: &mut Suite, compare: Option<Compare>) {
    for case in &mut suite.cases {
        if case.is_unpaired() {
            case.expect = Expect::Unstated;
        }
        let is_json =
            case.output.as_deref().unwrap_or(case.file()).extension() == Some("json".as_ref());
        if compare.is_none() && !is_json && case.row().is_none() {
            case.compare_as(Compare::Text);
        }
    }
}

fn pair_with_outputs(suite: &mut Suite, template: Option<&str>) {
    let is_open = |case: &Case| match case.origin {
        Origin::Pattern => true,
        Origin::Table(_) => false,
        Origin::Pair | Origin::OtherLayout => template.is_some(),
    };
    if !suite.cases.iter().any(is_open) {
        return;
    }
    suite.cases.retain(|case| case.input.is_some());
    suite.cases.par_iter_mut().for_each(|case| find_output(case, template));

    // A glob such as *.json finds the outputs too.
    let real = |file: &PathBuf| paths::resolve_dots(file);

    let others = suite.cases.iter().filter(|case| !is_own_output(case));
    let outputs: HashSet<PathBuf> =
        others.filter_map(|case| case.output.as_ref()).map(real).collect();
    suite
        .cases
        .retain(|case| !case.input.as_ref().is_some_and(|input| outputs.contains(&real(input))));
}

fn is_own_output(case: &Case) -> bool {
    let (Some(input), Some(output)) = (&case.input, &case.output) else { return false };
    input.file_name() == output.file_name()
        && paths::resolve_dots(input) == paths::resolve_dots(output)
}

/// Such a case would pass with `cat`.
pub fn ensure_distinct_outputs(suite: &Suite) -> Result<()> {
    if let Some(case) = suite.cases.iter().find(|case| is_own_output(case)) {
        bail!("{} would be its own expected output; narrow --files, or change --expect", case.id);
    }
    Ok(())
}

fn find_output(case: &mut Case, template: Option<&str>) {
    let mut places = match template {
        Some(template) => vec![pattern::beside(case.file(), template)],
        None => usual_outputs(case.file()),
    };
    case.output = places.iter().find(|place| place.symlink_metadata().is_ok()).cloned();
    case.rivals.clear();
    case.likely_partner = None;
    if case.output.is_none() {
        case.wanted_output = Some(places.remove(0).into());
    }
}

fn usual_outputs(input: &Path) -> Vec<PathBuf> {
    let mut places = vec![input.with_extension("ans"), input.with_extension("out")];
    let name = text::of_name(input.file_name().unwrap_or_default());
    if FixtureName::read(&name).is_some_and(|name| name.half == Half::Input) {
        places.insert(0, output_for(input));
    }
    places
}

fn mark_rejections(suite: &mut Suite, layout: &LayoutSettings) -> Result<()> {
    for glob in &layout.must_reject {
        let ids = IdGlob::new(glob)?;
        for case in suite.cases.iter_mut().filter(|case| ids.matches(&case.id)) {
            expect_rejection(case);
        }
    }
    if let Some(template) = &layout.must_reject_if {
        let is_marked = |case: &&mut Case| pattern::beside(case.file(), template).exists();
        let marked: Vec<&mut Case> = suite.cases.par_iter_mut().filter(is_marked).collect();
        let is_unused = marked.is_empty();
        for case in marked {
            expect_rejection(case);
        }
        if is_unused && suite.cases.iter().any(Case::is_unpaired) {
            suite.notices.push(format!("no case has the file {template}; check --must-reject-if"));
        }
    }
    Ok(())
}

fn expect_rejection(case: &mut Case) {
    if case.input.is_some() {
        case.expect = Expect::Rejection;
        case.output = None;
        // It may be malformed in any way.
        case.input_form = Form::Bytes;
    }
}
