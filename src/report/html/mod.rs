//! Pages that work offline: one to explore a whole report, and one of feedback for each team.

mod blocks;
mod changes;
mod earnings;
mod failures;
mod feedback;
mod model;
mod reruns;
mod script;
mod side_by_side;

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
    let data =
        serde_json::to_string(&model::IndexModel::of(report, folders))?.replace('<', "\\u003c");
    let mut title = format!("testfest {}", report.command);
    if report.is_matrix() {
        title = "testfest conformance report".into();
    }
    if let Some(grading) = &report.grading
        && let Some(assignment) = &grading.assignment
    {
        title += &format!(" {}", text::printable(assignment));
    }
    IndexPage { title, summary: text::printable(&summary::line(report)).into(), data }
        .write_into(out)
}

pub fn index(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    index_with_links(report, &[], out)
}
