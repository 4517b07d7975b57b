//! Pages that work offline: one to explore a whole report, and one of feedback for each team.

mod feedback;
mod model;

use std::collections::HashSet;
use std::io::{self, Write};

use askama::Template;

pub use self::feedback::feedback;
use super::summary;
use crate::outcome::Report;
use crate::{files, text};

pub const TEAMS: &str = "teams";

#[derive(Template)]
#[template(path = "index.html")]
struct IndexPage {
    title: String,
    summary: String,
    /// JSON with no `<` in it, so that it cannot end its script element.
    data: String,
}

impl IndexPage {
    const SCRIPT: &str = include_str!("../../../templates/index.js");
}

/// Each team's folder under [`TEAMS`], in the report's order.
pub fn team_folders(report: &Report) -> Vec<String> {
    let name = |team: usize| &*report.teams[team].name;
    let needs_change = |name: &str| files::safe_name(name, &mut HashSet::new()) != name;
    // A name that needs no change must not lose its folder to one that does.
    let mut order: Vec<usize> = (0..report.teams.len()).collect();
    order.sort_by_key(|&team| needs_change(name(team)));

    let mut taken = HashSet::new();
    let mut folders = vec![String::new(); report.teams.len()];
    for team in order {
        folders[team] = files::safe_name(name(team), &mut taken);
    }
    folders
}

fn write_index(report: &Report, folders: &[String], out: &mut dyn Write) -> io::Result<()> {
    let data =
        serde_json::to_string(&model::IndexModel::of(report, folders))?.replace('<', "\\u003c");
    let mut title = format!("testfest {}", report.command);
    if let Some(grading) = &report.grading
        && let Some(assignment) = &grading.assignment
    {
        title += &format!(" {}", text::printable(assignment));
    }
    IndexPage { title, summary: text::printable(&summary::line(report)).into(), data }
        .write_into(out)
}

pub fn index(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_index(report, &[], out)
}

/// With links to the feedback pages.
pub fn index_with_links(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_index(report, &team_folders(report), out)
}
