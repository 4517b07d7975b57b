//! Pages that work offline: one to explore a whole report, and one of feedback for each team.

mod blocks;
mod case_text;
mod changes;
mod commits;
mod drivers;
mod failures;
mod feedback;
mod model;
mod repeat;
mod reruns;
mod script;
mod teams;

use std::io::{self, Write};

use askama::Template;

pub use self::feedback::feedback;
use super::summary;
use crate::outcome::Report;

pub const TEAMS: &str = "teams";

#[derive(Template)]
#[template(path = "index.html")]
struct IndexPage {
    title: String,
    summary: String,
    /// JSON with no `<` in it, so that it cannot end its script element.
    data: String,
}

/// `folders` has each team's folder under [`TEAMS`] to link to, in the report's order, or none.
pub fn index_with_links(
    report: &Report,
    folders: &[String],
    out: &mut dyn Write,
) -> io::Result<()> {
    let model = model::IndexModel::of(report, folders);
    let data = serde_json::to_string(&model)?.replace('<', "\\u003c");
    let title = match (&model.side_by_side, report.assignment()) {
        (Some(_), _) => "testfest conformance report".into(),
        (None, Some(name)) => format!("testfest {} {}", report.command, text::printable(name)),
        (None, None) => format!("testfest {}", report.command),
    };
    IndexPage { title, summary: text::printable(&summary::line(report)).into(), data }
        .write_into(out)
}

pub fn index(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    index_with_links(report, &[], out)
}
