//! The commits that a fest with deadlines graded.

use crate::outcome::Report;
use crate::report::dates;
use crate::report::page::{Page, Tone, fit, width};

pub fn show(page: &mut Page, report: &Report) {
    let dated: Vec<_> =
        report.teams.iter().filter_map(|team| Some((team, dates::lines(team, 7)?))).collect();
    let Some(name_width) = dated.iter().map(|(team, _)| width(&team.name).min(24)).max() else {
        return;
    };
    page.gap();
    page.line(Tone::Strong, "What was graded");
    for (team, [tests, code]) in dated {
        page.line(Tone::Plain, format!("  {}  {tests}", fit(&team.name, name_width)));
        page.line(Tone::Plain, format!("  {}  {code}", fit("", name_width)));
    }
}
