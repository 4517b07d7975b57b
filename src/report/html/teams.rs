//! What the index page shows of each team.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Serialize;
use text::printable;

use super::blocks::Blocks;
use super::commits::CommitsView;
use crate::outcome::{Report, Team};
use crate::report::page::{Page, Tone};
use crate::report::{dates, earnings, summary};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TeamRow<'a> {
    name: Cow<'a, str>,
    rank: usize,
    score: Option<f64>,
    /// Each part of the score, with its title.
    parts: Vec<(String, f64)>,
    /// What explains the score, beyond its parts.
    notes: Vec<String>,
    passed: usize,
    total: usize,
    valid: usize,
    cases: usize,
    attention: Vec<Cow<'a, str>>,
    commits: Option<CommitsView>,
    about: Blocks,
    feedback: Option<String>,
}

pub fn teams<'a>(report: &'a Report, folders: &[String]) -> Vec<TeamRow<'a>> {
    let folders: HashMap<&str, &String> =
        report.teams.iter().map(|team| &*team.name).zip(folders).collect();
    let mut shortfalls = earnings::shortfalls(report);
    let mut teams = Vec::new();
    for (rank, team) in summary::ranking(report) {
        let folder = folders.get(&*team.name);
        let reason = team.marks.as_ref().map(|marks| printable(&marks.reason).into());
        let notes = [shortfalls.remove(&*team.name), dates::penalty(team), reason];
        teams.push(TeamRow {
            name: printable(&team.name),
            rank,
            score: team.score,
            parts: score_parts(team),
            notes: notes.into_iter().flatten().filter(|note| !note.is_empty()).collect(),
            passed: team.passed,
            total: team.total,
            valid: team.valid_cases,
            cases: team.cases,
            attention: team.attention.iter().map(|note| printable(note)).collect(),
            commits: CommitsView::of(team),
            about: Blocks::of(|page| about_team(page, report, team)),
            feedback: folder.map(|folder| format!("{}/{folder}/feedback.html", super::TEAMS)),
        });
    }
    teams
}

fn score_parts(team: &Team) -> Vec<(String, f64)> {
    let Some(marks) = team.final_marks() else { return Vec::new() };
    let mut parts = vec![("Tests".into(), marks.tests), ("Driver".into(), marks.driver)];
    parts.extend(
        marks.groups.iter().map(|group| (format!("– {}", printable(&group.name)), group.points)),
    );
    if marks.adjustment != 0.0 {
        parts.push(("Adjustment".into(), marks.adjustment));
    }
    parts.extend(marks.set_score.map(|score| ("Set by staff".into(), score)));
    parts
}

fn about_team(page: &mut Page, report: &Report, team: &Team) {
    let Some(hand_in) = &team.hand_in else { return };
    if let Some(grading) = &report.grading {
        page.lines(
            Tone::Plain,
            &summary::marks(team, &grading.weights, report.not_final().as_deref()),
        );
    }
    page.lines(Tone::Warn, &team.attention);
    page.field("folder", hand_in.folder.as_deref().unwrap_or_default());
    page.field("commit", hand_in.version().unwrap_or_default());
    page.field("run as", hand_in.command.as_deref().unwrap_or_default());
    page.quote("build log", &hand_in.build_log, 150);
}
